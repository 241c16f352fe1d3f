"""What the patch wrote must not change its next run. The `ported` fixture asserts that."""

RUNTIME = "#include <cuda_runtime.h>\n"
MMA = 'asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0}, {%0}, {%0}, {%0};" : "+d"(x));'


def test_the_same_gpu_is_chosen_once_the_newer_ones_code_is_shut_out(ported):
    newer = "#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800\n"
    older = "#if __CUDA_ARCH__ < 800\n"
    source = f"{newer}__device__ void f(double x) {{ {MMA} }}\n#endif\n{older}int old;\n#endif\n"
    done = ported({"a.cu": source})
    assert newer not in done["a.cu"]
    assert older in done["a.cu"]


def test_a_header_that_the_patch_shut_out_keeps_its_names(ported):
    files = {
        "a.cu": '#if CUDART_VERSION >= 11000\nint a;\n#else\n#include "old.h"\n#endif\n',
        "old.h": "inline void reset() { cudaDeviceReset(); }\n",
    }
    assert "cudaDeviceReset" in ported(files)["offramp/compat.h"]


def test_cxx_files_do_not_become_users_of_thrust_through_the_generated_headers(ported):
    files = {
        "CMakeLists.txt": "project(a CUDA)\n",
        "lib/text/string.h": "#include <thrust/sort.h>\n",
        "a.cu": RUNTIME,
        "main.cpp": RUNTIME,
        "other.cpp": "#include <string.h>\n",
        "user.cpp": "#include <text/string.h>\n",
    }
    assert "set(as_hip user.cpp)" in ported(files)["offramp/hip.cmake"]


def test_an_extensions_other_sources_stay_left_to_pytorch(ported):
    files = {
        "setup.py": "from torch.utils.cpp_extension import CUDAExtension\n"
        'CUDAExtension("a", ["a.cu", "b.cu"])\n',
        "common.h": RUNTIME,
        "a.cu": '#include <mma.h>\n#include "common.h"\n__device__ int f() { __dp4a(1, 2, 3); }\n',
        "b.cu": '#include "common.h"\n#include <cuda_fp16.h>\n',
    }
    assert ported(files)["b.cu"] == files["b.cu"]


def test_a_user_of_thrust_stays_one_behind_a_stand_in(ported):
    files = {
        "CMakeLists.txt": "project(a CUDA)\n",
        "a.cu": RUNTIME,
        "main.cpp": "#include <thrust/system/cuda/execution_policy.h>\n",
    }
    assert "set(as_hip main.cpp)" in ported(files)["offramp/hip.cmake"]


def test_a_host_file_is_still_known_for_gpu_code_by_its_stand_in(ported):
    done = ported({"a.cpp": "#include <vector_types.h>\nuint3 place;\n"})
    assert "operator uint3" in done["offramp/compat.h"]
