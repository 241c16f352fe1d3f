import pytest

from tests.porting import left

KERNEL = "__global__ void k(int *a) { a[threadIdx.x] = 1; }\n"
RUNTIME = "#include <cuda_runtime.h>\n"
ONLY_ON_HIP = "#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)\n"


def test_a_small_project_gets_one_header_and_keeps_its_spellings(ported):
    code = KERNEL + "void drop(void *p) { cudaFree(p); }\n"
    result = ported({"src/a.cu": RUNTIME + code, "plain.c": "int a;\n"})
    assert result["src/a.cu"] == '#include "offramp/compat.h"\n' + code
    assert result.files.keys() == {"src/a.cu", "plain.c", "src/offramp/compat.h"}
    assert "cudaFree" in result["src/offramp/compat.h"]
    assert "cudaMalloc" not in result["src/offramp/compat.h"]
    assert left(result.report) == []


def test_the_header_is_added_only_where_gpu_code_would_come_first(ported):
    files = {"common.h": RUNTIME, "k.cuh": KERNEL}
    files |= {"a.cu": '#include <stdio.h>\n#include "common.h"\n#include "k.cuh"\n'}
    files |= {"b.cu": '// Licence\n#include "k.cuh"\n#include "common.h"\n'}
    result = ported(files)
    assert (result["a.cu"], result["k.cuh"]) == (files["a.cu"], KERNEL)
    assert result["b.cu"].startswith('// Licence\n#include "offramp/compat.h"\n#include "k.cuh"')


@pytest.mark.parametrize(
    ("opening", "closing"), [("#ifndef A\n#define A\n", "#endif\n"), ("#pragma once\n", "")]
)
def test_an_added_include_goes_inside_the_include_guard(ported, opening, closing):
    text = ported({"a.cuh": opening + KERNEL + closing})["a.cuh"]
    assert text.startswith(f'{opening}{ONLY_ON_HIP}#include "offramp/compat.h"')


def test_names_under_a_toolkit_headers_guard_are_kept_on_the_next_run(ported):
    code = "#include <cublas_v2.h>\n#ifdef CUBLAS_API_H_\nint a = CUBLAS_OP_T;\n#endif\n"
    assert "CUBLAS_OP_T" in ported({"a.cu": code})["offramp/compat.h"]


def test_an_assertion_keeps_its_line_number(ported):
    result = ported({"a.cu": "// Licence\n\n__global__ void k(int a) { assert(a); }\n"})
    assert result["a.cu"].split("\n")[2].startswith("__global__")


def test_the_header_grows_with_the_code(ported):
    ported({"src/a.cu": RUNTIME + KERNEL})
    result = ported({"b.cu": "#include <cublas_v2.h>\nvoid f() { cudaDeviceReset(); }\n"})
    assert result["b.cu"].startswith('#include "src/offramp/')
    assert "cudaDeviceReset" in result["src/offramp/compat.h"]


def test_the_header_is_installed_with_public_headers(ported):
    result = ported({"include/lib/a.h": RUNTIME, "src/a.cu": KERNEL})
    assert "include/lib/offramp/compat.h" in result.files


def test_a_folder_of_the_same_name_is_left_alone(ported):
    result = ported({"a.cu": KERNEL, "offramp/compat.h": "int mine;\n"})
    assert result["offramp/compat.h"] == "int mine;\n"
    assert result["a.cu"].startswith('#include "offramp2/compat.h"')


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("a.cu", {"run.py": "import cupy\n"}),
        ("a.cu", {"run.cpp": "#include <nvrtc.h>\n"}),
        ("a.cu", {"BUILD": 'cuda_library(name = "a")\n'}),
        ("a.cu.in", {}),
    ],
)
def test_a_file_that_is_compiled_elsewhere_needs_no_new_file_on_nvidia(ported, path, others):
    text = ported({path: RUNTIME + KERNEL, **others})[path]
    assert text == f'{ONLY_ON_HIP}#include "offramp/compat.h"\n#else\n{RUNTIME}#endif\n{KERNEL}'


def test_source_in_a_string_is_left_and_listed(ported):
    code = f'const char *source = R"(\n#include <cuda_fp16.h>\n{KERNEL})";\n'
    result = ported({"a.cpp": RUNTIME + code})
    assert result["a.cpp"].endswith(code)
    assert left(result.report) == ["api-rename"]


def test_vendored_files_are_patched_only_if_they_are_built(ported):
    files = {
        f"third_party/{name}": RUNTIME for name in ("used.h", "unused.h", "unused.cu", "named.cu")
    }
    files |= {
        "a.cu": '#include "third_party/used.h"\n',
        "Makefile": "SOURCES = third_party/named.cu\n",
    }
    result = ported(files)
    changed = {path for path in files if result[path] != files[path]}
    assert changed == {"third_party/used.h", "third_party/named.cu"}
    assert "no build names were left (1)" in result.report.patch_notes[0]


def test_ported_and_plain_projects_get_no_patch(ported):
    shim = "#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#define cudaFree hipFree\n#else\n"
    files = {"gpu.h": f"{shim}{RUNTIME}#endif\n", "plain.cpp": "struct float3 { float x; };\n"}
    files |= {"a.cu": f'#include "gpu.h"\n{KERNEL}void drop(void *p) {{ cudaFree(p); }}\n'}
    assert ported(files).files == {path: text.encode() for path, text in files.items()}


@pytest.mark.parametrize(("code", "rules"), [("", []), ("wmma::mma_sync(a, a, a, a);", ["wmma"])])
def test_tensor_cores_are_left_only_where_they_are_used(ported, code, rules):
    source = f"#include <mma.h>\nusing namespace nvcuda;\n__global__ void k() {{ {code} }}\n"
    assert left(ported({"a.cu": source}).report) == rules


@pytest.mark.parametrize("use", ["", "cudnnHandle_t handle;\n"])
def test_a_library_with_no_counterpart_gets_a_stand_in_only_where_it_is_not_used(ported, use):
    result = ported({"a.cu": f"#include <cudnn.h>\n{use}__global__ void k() {{}}\n"})
    assert ("<cudnn.h>" in result["a.cu"]) == bool(left(result.report)) == bool(use)


def test_a_port_by_hand_gets_the_header_for_a_branch_that_the_patch_turns_on(ported):
    source = """#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#endif
__device__ int next(int x) {
#if __CUDACC_VER_MAJOR__ >= 9
  return __shfl_down_sync(0xffffffff, x, 1);
#else
  return x;
#endif
}
"""
    assert ported({"a.cu": source})["a.cu"].startswith('#include "offramp/compat.h"')


@pytest.mark.parametrize("build", ["", "if(USE_HIP)\n  enable_language(HIP)\nendif()\n"])
def test_guards_stay_in_code_that_the_project_builds_for_hip(ported, build):
    newer = "#if CUDART_VERSION >= 11020\nvoid drop(void *p) { cudaFreeAsync(p, 0); }\n#endif\n"
    files = {
        "gpu.h": f"#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#else\n{RUNTIME}#endif\n{newer}",
        "a.cu": f'#include "gpu.h"\n{KERNEL}',
        "CMakeLists.txt": f"project(app CXX)\n{build}",
    }
    done = ported(files)
    assert all(done[path] == text for path, text in files.items()) == bool(build)


def test_another_vendors_back_end_gets_no_header(ported):
    sycl = "#include <sycl/sycl.hpp>\nint dot(sycl::queue q, int a) { return __dp4a(a, a, 0); }\n"
    assert ported({"a.cu": KERNEL, "intel/dot.cpp": sycl})["intel/dot.cpp"] == sycl


def test_the_projects_own_switch_follows_the_compiler_in_each_file_that_tests_it(ported):
    files = {
        "gpu.h": f"#ifdef USE_HIP\n#include <hip/hip_runtime.h>\n#else\n{RUNTIME}#endif\n",
        "lanes.h": "#pragma once\n#if USE_HIP\nint lanes = 64;\n#endif\n",
        "other.h": "#ifdef USE_HIPPO\nint hippo;\n#endif\n",
        "a.cu": '#include "lanes.h"\n#include "gpu.h"\nvoid wait() { cudaDeviceSynchronize(); }\n',
        "CMakeLists.txt": "project(app CUDA)\n",
    }
    done = ported(files)
    following = {path for path in files if '#include "offramp/switches.h"' in done[path]}
    assert following == {"gpu.h", "lanes.h"}
    assert "#ifndef USE_HIP\n#define USE_HIP 1\n" in done["offramp/switches.h"]
    rescan = ported({}).report
    assert [f.rule for file in rescan.files for f in file.findings if f.is_work] == []


def test_a_switch_may_reach_hip_through_a_header_of_the_projects(ported):
    files = {
        "amd.h": "#include <hip/hip_runtime.h>\n"
        "static __device__ unsigned __vcmpeq4(unsigned a, unsigned b) { return a == b; }\n",
        "gpu.h": f'#ifdef APP_USE_HIP\n#include "amd.h"\n#else\n{RUNTIME}#endif\n',
        "a.cu": '#include "gpu.h"\nvoid wait() { cudaDeviceSynchronize(); }\n',
    }
    done = ported(files)
    assert "#define APP_USE_HIP 1" in done["offramp/switches.h"]
    assert "__vcmpeq4" not in done["offramp/compat.h"]


@pytest.mark.parametrize(
    ("spelling", "is_own"),
    [("<lib/cuda.h>", False), ('"../src/lib/cuda.h"', False), ('"cuda.h"', True)],
)
def test_a_toolkit_headers_name_is_the_projects_unless_that_has_a_prefix(ported, spelling, is_own):
    files = {
        "src/lib/cuda.h": "int devices();\n",
        "src/main.c": f"#include {spelling}\n",
        "src/a.cu": f'#include "cuda.h"\n{KERNEL}',
    }
    done = ported(files)
    assert ('#include "cuda.h"' in done["src/a.cu"]) is is_own
    assert done["src/main.c"] == files["src/main.c"]


@pytest.mark.parametrize(("meaning", "is_kept"), [("free", False), ("hipFree", True)])
def test_a_stub_of_the_runtime_is_passed_over_and_a_shim_for_hip_is_not(ported, meaning, is_kept):
    include = '#include "cuda_runtime.h"\n'
    done = ported(
        {"other/cuda_runtime.h": f"#define cudaFree {meaning}\n", "a.cu": include + KERNEL}
    )
    assert (include in done["a.cu"]) is is_kept


def test_a_file_with_a_hip_version_is_left_and_the_notes_say_so(ported):
    source = "#include <{}>\n__global__ void k(int *a) {{ *a = threadIdx.x; }}\n"
    files = {
        "cuda/sum.cu": source.format("cuda_runtime.h"),
        "hip/sum.hip": source.format("hip/hip_runtime.h"),
    }
    result = ported(files)
    assert result["cuda/sum.cu"] == files["cuda/sum.cu"]
    assert "already have a HIP version in the project were left (1)" in result.report.patch_notes[0]


@pytest.mark.parametrize(("included", "is_added"), [("sort", True), ("sequence", False)])
def test_a_thrust_header_that_only_nvidias_brings_along_is_added(ported, included, is_added):
    source = (
        f"#include <thrust/{included}.h>\nvoid fill(int *a) {{ thrust::sequence(a, a + 4); }}\n"
    )
    header = ported({"a.cu": source})["offramp/compat.h"]
    assert ("#include <thrust/sequence.h>" in header) == is_added


def test_hips_header_under_an_unknown_macro_does_not_spare_a_file_the_header(ported):
    maybe = "#ifdef OTHER_GPU\n#include <hip/hip_runtime.h>\n#endif\n"
    done = ported({"a.cu": maybe + "__global__ void k(int *a) { *a = threadIdx.x; }\n"})
    assert '#include "offramp/compat.h"' in done["a.cu"]


def test_a_header_with_a_hip_version_is_patched_where_a_patched_file_includes_it(ported):
    helper = "#include <{}>\ninline __device__ int lane() {{ return threadIdx.x; }}\n"
    files = {
        "cuda_utils.h": helper.format("cuda_runtime.h"),
        "hip_utils.h": helper.format("hip/hip_runtime.h"),
        "a.cu": '#include "cuda_utils.h"\n__global__ void k(int *a) { *a = lane(); }\n',
    }
    done = ported(files)
    assert [file.twin for file in done.report.files if file.twin] == ["hip_utils.h"]
    assert done["cuda_utils.h"].startswith('#include "offramp/compat.h"')


@pytest.mark.parametrize("other", ["", "#elif __has_include(<hip/hip_fp16.h>)\n"])
def test_a_test_for_a_toolkit_header_holds_on_hip_unless_hip_has_its_own(ported, other):
    test = "__has_include(<cuda_fp16.h>)"
    done = ported({"a.cu": f"#if {test}\n#include <cuda_fp16.h>\n{other}#endif\n{KERNEL}"})
    wanted = test if other else f"({test} || {ONLY_ON_HIP[4:-1]})"
    assert f"#if {wanted}\n" in done["a.cu"]
    assert ported({}).files == done.files


@pytest.mark.parametrize(("how", "is_replaced"), [("WARP_TRANSPOSE", True), ("DIRECT", False)])
def test_only_a_load_that_needs_whole_wavefronts_gets_its_own_type(ported, how, is_replaced):
    source = f"#include <cub/cub.cuh>\ncub::BlockLoad<int, 32, 4, cub::BLOCK_LOAD_{how}> *load;\n"
    assert (
        "offramp_BlockLoad" in ported({"a.cu": source})["offramp/compat_cub_cub.h"]
    ) is is_replaced


def test_the_header_is_not_put_among_another_librarys_public_headers(ported):
    files = {
        "third_party/fast/include/fast.cuh": RUNTIME + KERNEL,
        "src/a.cu": '#include "../third_party/fast/include/fast.cuh"\n' + RUNTIME,
    }
    assert "offramp/compat.h" in ported(files).files
