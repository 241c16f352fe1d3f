import pytest

from analyzer.errors import InputError

FREE = "void drop(void *p) { cudaFree(p); }\n"
KERNEL = "__global__ void k(int *p) { *p = __shfl_sync(0xffffffff, *p, 0); }\n"


def file_of(report, path):
    return next(file for file in report.files if file.path == path)


def states(report, path, symbol="cudaFree"):
    return [f.state for f in file_of(report, path).findings if f.symbol == symbol]


@pytest.mark.parametrize(
    ("condition", "on_amd", "on_intel"),
    [
        ("0", "dead", "dead"),
        ("defined(WITH_PINNED)", "open", "open"),
        ("!defined(USE_ROCM)", "handled", "open"),
        ("!GGML_USE_HIPBLAS && FAST", "handled", "open"),
        ("!defined(GGML_HIP_UMA)", "open", "open"),
        ("!defined(NO_HIP)", "open", "open"),
        ("!defined(USE_SHIP)", "open", "open"),
        ("defined(__HIPCC__)", "open", "handled"),
        ("!defined(USE_SYCL)", "open", "handled"),
        ("defined(__gfx90a__)", "handled", "handled"),
        ("__CUDA_ARCH__ >= 800", "open", "open"),
    ],
)
def test_a_guard_is_judged_for_each_target(scan, condition, on_amd, on_intel):
    files = {"a.cu": f"#if {condition}\n{FREE}#endif\n"}
    assert states(scan(files), "a.cu") == [on_amd]
    assert states(scan(files, "sycl"), "a.cu") == [on_intel]


def test_assumed_switches_are_listed(scan):
    report = scan({"a.cu": f"#ifndef USE_ROCM\n{FREE}#endif\n"})
    assert report.assumed_switches == ["USE_ROCM"]


def test_only_a_macro_that_the_hip_build_alone_always_defines_is_a_switch(scan):
    makefile = """ifdef USE_CUDA
FLAGS += -DON_GPU
endif
ifdef USE_ROCM
FLAGS += -DON_GPU -DRED_TEAM -DTILE=64
ifdef WANT_UMA
FLAGS += -DUMA
endif
endif
"""
    guards = "".join(f"#ifndef {n}\n{FREE}#endif\n" for n in ("RED_TEAM", "ON_GPU", "TILE", "UMA"))
    report = scan({"Makefile": makefile, "a.cu": guards})
    assert states(report, "a.cu") == ["handled", "open", "open", "open"]


def test_a_switch_is_followed_through_headers(scan):
    config = "#ifdef __HIPCC__\n#define RED_TEAM 1\n#else\n#define RED_TEAM 0\n#endif\n"
    config = f"#ifndef CONFIG_H\n#define CONFIG_H\n{config}#endif\n"
    report = scan({"config.h": config, "a.cu": f'#include "config.h"\n#if !RED_TEAM\n{FREE}#endif'})
    assert states(report, "a.cu") == ["handled"]


@pytest.mark.parametrize(
    ("definition", "state"),
    [("#define TRACE 0\n", "handled"), ("#ifndef TRACE\n#define TRACE 0\n#endif\n", "open")],
)
def test_a_fixed_macro_decides_a_guard_and_a_default_does_not(scan, definition, state):
    report = scan({"config.h": definition, "a.cu": f'#include "config.h"\n#if TRACE\n{FREE}#endif'})
    assert states(report, "a.cu") == [state]


def test_code_hidden_by_cuda_arch_is_work_but_does_not_break_the_build(scan):
    text = (
        "#if __CUDA_ARCH__ >= 900\n__device__ void f() "
        '{ asm("wgmma.fence.sync.aligned;"); }\n#endif'
    )
    [ptx] = [f for f in scan({"a.cu": text}).files[0].findings if f.rule == "ptx-hopper"]
    assert (ptx.state, ptx.breaks_build) == ("open", False)


def test_macro_and_include_cycles_end(scan):
    files = {
        "a.h": '#include "b.h"\n#if B\n#define A B\n#endif\n',
        "b.h": '#include "a.h"\n#if A\n#define B A\n#endif\n',
        "a.cu": f'#include "a.h"\n#if A\n{FREE}#endif\nvoid f() {{ k<<<1, A, B>>>(); }}',
    }
    assert states(scan(files), "a.cu") == ["open"]


def test_a_shim_covers_the_files_built_with_it(scan):
    files = {
        "compat.h": "#ifdef USE_ROCM\n#define cudaFree hipFree\n#endif\n",
        "with.cu": f'#include "compat.h"\n{FREE}',
        "without.cu": FREE,
    }
    report = scan(files)
    assert states(report, "with.cu") == ["handled"]
    assert states(report, "without.cu") == ["open"]
    assert file_of(report, "with.cu").hours.likely == 0
    assert states(scan(files, "sycl"), "with.cu") == ["open"]


def test_a_header_for_each_vendor(scan):
    choice = '#ifdef USE_HIP\n#include "amd.h"\n#else\n#include "nvidia.h"\n#endif\n'
    aliases = "using cudaStream_t = hipStream_t;\n__device__ int __vadd4(int, int) { return 0; }"
    uses = "cudaStream_t stream;\n__device__ int f() { return __vadd4(1, 2); }"
    report = scan({"amd.h": aliases, "nvidia.h": "#include <cuda.h>", "a.cu": choice + uses})
    assert states(report, "nvidia.h", "cuda.h") == ["handled"]
    assert [f.symbol for file in report.files for f in file.findings if f.is_work] == []


@pytest.mark.parametrize(
    ("header", "action"), [("cute/tensor.hpp", "rewrite"), ("cutlass/cutlass.h", "edit")]
)
def test_a_cutlass_macro_means_a_rewrite_only_among_templates(scan, header, action):
    loops = "__global__ void k() {\n" + "CUTLASS_PRAGMA_UNROLL\nfor (;;) {}\n" * 2 + "}"
    report = scan({"a.h": f"#include <{header}>", "a.cu": f'#include "a.h"\n{loops}'})
    assert [f.action for f in file_of(report, "a.cu").findings if f.is_work] == [action]


def test_a_shim_that_defines_cuda_arch_answers_its_guards(scan):
    guard = "#if __CUDA_ARCH__ >= 610\nint fast;\n#endif\n"
    report = scan(
        {"a.cu": f"#ifdef USE_ROCM\n#define __CUDA_ARCH__ 1300\n#endif\n{guard}", "b.cu": guard}
    )
    assert [states(report, path, "__CUDA_ARCH__") for path in ("a.cu", "b.cu")] == [
        ["handled"],
        ["open"],
    ]


def test_a_script_that_runs_hipify_covers_the_renames_in_its_folder(scan):
    scripts = {"gpu/port.sh": "hipify-perl -inplace *.cu", "notes.sh": "# try hipify-perl"}
    report = scan(scripts | {"gpu/a.cu": FREE, "b.cu": FREE})
    assert [states(report, path) for path in ("gpu/a.cu", "b.cu")] == [["handled"], ["open"]]


def test_a_stub_is_no_shim(scan):
    stub = "typedef int cudaError_t;\ncudaError_t cudaFree(void *);\n"
    report = scan({"stubs/cuda_runtime.h": stub, "a.cu": f'#include "cuda_runtime.h"\n{FREE}'})
    assert states(report, "a.cu") == states(report, "a.cu", "cuda_runtime.h") == ["open"]
    assert file_of(report, "stubs/cuda_runtime.h").scope == "vendored"


@pytest.mark.parametrize(
    ("cuda", "twin"),
    [("k.cu", "k.hip"), ("src/cuda/k.cu", "src/hip/k.cpp"), ("CudaSort.cu", "HipSort.cpp")],
)
def test_a_twin_stands_in_and_is_still_scanned(scan, cuda, twin):
    report = scan({cuda: FREE + KERNEL, twin: "#include <hip/hip_runtime.h>\n" + KERNEL})
    assert (file_of(report, cuda).twin, file_of(report, cuda).hours.likely) == (twin, 0)
    assert [f.rule for f in file_of(report, twin).findings if f.is_work] == ["warp-mask-32"]
    assert report.back_ends[0].stands_in_for == [cuda]


def test_a_folder_with_the_same_bindings_stands_in_for_a_folder(scan):
    binding = 'PYBIND11_MODULE(x, m) { m.def("fwd", &fwd); }\n'
    report = scan(
        {
            "attn/api.cpp": FREE + binding,
            "attn/src/k.cu": KERNEL,
            "attn_rocm/bind.cpp": "#include <hip/hip_runtime.h>\n" + binding,
            "norm/k.cu": KERNEL,
        }
    )
    assert report.back_ends[0].stands_in_for == ["attn/api.cpp", "attn/src/k.cu"]
    assert file_of(report, "norm/k.cu").hours.likely > 0


def test_renames_in_a_pytorch_extension_are_free_and_its_hazards_are_not(scan):
    setup = 'from torch.utils.cpp_extension import CUDAExtension\nCUDAExtension("x", ["ext/a.cu"])'
    report = scan({"setup.py": setup, "ext/a.cu": FREE + KERNEL, "other.cu": FREE})
    assert states(report, "ext/a.cu") == ["handled"]
    assert states(report, "ext/a.cu", "__shfl_sync") == ["open"]
    assert states(report, "other.cu") == ["open"]


def test_kernels_declared_through_macros_are_counted(scan):
    files = {
        "m.h": "#define GLOBAL __global__\n#define ENTRY static GLOBAL",
        "a.cu": "ENTRY void k() {}",
    }
    assert file_of(scan(files), "a.cu").kernels == 1


def test_vendored_and_generated_code_is_shown_and_not_charged(scan):
    report = scan({"third_party/x/a.cu": FREE, "b.cu": "// @generated\n" + FREE})
    assert [(f.scope, len(f.findings)) for f in report.files] == [("generated", 1), ("vendored", 1)]
    assert report.summary.hours.likely == 0


def test_a_copy_of_eigen_is_vendored_wherever_it_is_but_not_in_its_own_repository(scan):
    eigen = {"Eigen/src/Core/MatrixBase.h": "", "Eigen/src/Core/Gpu.h": FREE}
    assert file_of(scan(eigen), "Eigen/src/Core/Gpu.h").scope == "own"
    report = scan({f"include/{path}": text for path, text in eigen.items()} | {"include/a.h": FREE})
    assert [f.scope for f in report.files if f.findings] == ["vendored", "own"]


def test_a_julia_packages_deps_folder_is_its_own_code(scan):
    files = {"deps/ops/a.cu": FREE, "deps/ops/vendor/b.cu": FREE, "Project.toml": 'name = "Flow"'}
    report = scan(files)
    assert file_of(report, "deps/ops/a.cu").scope == "own"
    assert file_of(report, "deps/ops/vendor/b.cu").scope == "vendored"


def test_a_library_is_no_dependency_of_its_own_repository(scan):
    use = "#include <cutlass/gemm/gemm.h>\ncutlass::gemm::GemmCoord size;\n"
    assert not file_of(scan({"include/cutlass/gemm/gemm.h": "", "a.cu": use}), "a.cu").findings
    copy = {f"lib/include/cutlass/{name}.h": "" for name in ("cutlass", "gemm/gemm")}
    assert len(file_of(scan(copy | {"a.cu": use}), "a.cu").findings) == 2


def test_settings_exclude_vendor_and_define(scan):
    settings = (
        'exclude = ["old/"]\nvendored = ["lib/*.cu"]\nown = ["extern/"]\n[defines]\nLEGACY = false'
    )
    guarded = f"#ifdef LEGACY\n{FREE}#endif\n"
    report = scan(
        {"offramp.toml": settings, "old/a.cu": FREE, "lib/a.cu": FREE, "extern/a.cu": guarded}
    )
    assert ("old/a.cu", "excluded by offramp.toml") in [(s.path, s.reason) for s in report.skipped]
    assert file_of(report, "lib/a.cu").scope == "vendored"
    assert file_of(report, "extern/a.cu").scope == "own"
    assert states(report, "extern/a.cu") == ["handled"]


def test_a_misspelt_setting_is_named(scan):
    with pytest.raises(InputError, match="exlude"):
        scan({"offramp.toml": 'exlude = ["a"]', "a.cu": FREE})


def test_a_comment_with_a_reason_dismisses_one_line(scan):
    text = (
        "cudaFree(a);  // offramp: ignore NVIDIA-only tool\n"
        "/* offramp: ignore[api-rename] see the design */\n"
        "cudaFree(b);\n"
        "cudaFree(c);  // offramp: ignore\n"
        "cudaFree(d);  // offramp: ignore[texture] another rule\n"
    )
    assert [(f.state, f.reason) for f in scan({"a.cu": text}).files[0].findings] == [
        ("dismissed", "NVIDIA-only tool"),
        ("dismissed", "see the design"),
        ("open", ""),
        ("open", ""),
    ]


def test_fingerprints_survive_shifts_reformatting_guards_and_translation(scan):
    def prints(files):
        [file] = scan(files).files
        return [f.fingerprint for f in file.findings if f.rule == "warp-mask-32"]

    before = (
        "int f(int v) { use(cudaGetLastError(), __shfl_sync(~0u, v, 0));\n__shfl_sync(~0u, v, 1); }"
    )
    after = before.replace("cuda", "hip").replace(", ", ",\n    ").replace("{", "\n{ /* why */")
    assert len(set(prints({"a.cu": before}))) == 2
    assert prints({"a.cu": before}) == prints({"new/a.hip": f"// top\n#ifndef X\n{after}\n#endif"})
