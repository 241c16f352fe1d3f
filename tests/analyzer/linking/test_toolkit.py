import pytest

NPP = "void f() { NppStatus status; }\n"
BLAS = "void f() { cublasHandle_t handle; }\n"
PTX = r'".version 7.0\n.target sm_70\n.visible .entry k() {\n.reg .b32 r;\n"'


def open_rules(report, path):
    (file,) = (file for file in report.files if file.path == path)
    return [finding.rule for finding in file.findings if finding.is_work]


def under(condition, code):
    return f"#if {condition}\n{code}#endif\n"


@pytest.mark.parametrize(
    ("helper", "included", "rules"),
    [
        (under("defined(NV_NPPIDEFS_H)", NPP), "stdio.h", []),
        (under("defined(NV_NPPIDEFS_H)", NPP), "npp.h", []),
        (under("NPP_VERSION_MAJOR >= 11", NPP), "stdio.h", []),
        (under("NPP_VERSION_MAJOR >= 11", NPP), "npp.h", ["npp"]),
        (under("defined(CUBLAS_API_H_)", BLAS), "stdio.h", []),
        (under("defined(CUBLAS_API_H_)", BLAS), "cublas_v2.h", ["toolkit-guard", "api-rename"]),
        (under("__has_include(<npp.h>)", NPP), "stdio.h", []),
        (under("defined(__has_include) && __has_include(<npp.h>)", NPP), "stdio.h", []),
        (under("__has_include(<cublas_v2.h>)", BLAS), "stdio.h", ["toolkit-guard", "api-rename"]),
        (under("!__has_include(<hip/hip_runtime.h>)", BLAS), "stdio.h", []),
        (under("__has_include(<span>)", BLAS), "stdio.h", ["api-rename"]),
    ],
)
def test_code_that_asks_after_a_header_is_work_only_if_the_port_reaches_it(
    scan, helper, included, rules
):
    report = scan({"helper.h": helper, "a.cu": f'#include <{included}>\n#include "helper.h"\n'})
    assert open_rules(report, "helper.h") == rules


@pytest.mark.parametrize("header", ["mma.h", "cudnn.h", "npp.h"])
def test_an_unused_library_is_a_line_to_delete(scan, header):
    report = scan({"a.cu": f"#include <{header}>\n__global__ void k() {{}}\n"})
    assert open_rules(report, "a.cu") == ["unused-library"]
    assert report.summary.verdict == "port"
    assert not {"hard_lines", "rewrite_lines"} & report.summary.quantities.keys()


def test_a_library_is_used_if_any_code_that_sees_its_header_uses_it(scan):
    opened = "#include <mma.h>\nusing namespace nvcuda;\n"
    use = '#include "common.h"\n__global__ void k() { nvcuda::wmma::fill_fragment(c, 0); }\n'
    report = scan({"common.h": opened, "a.cu": use, "b.cu": opened + "void f() {}"})
    assert set(open_rules(report, "common.h")) == {"wmma"}
    assert set(open_rules(report, "b.cu")) == {"unused-library"}


@pytest.mark.parametrize(
    ("path", "text", "rules"),
    [
        ("jit.cpp", f"void emit() {{ out << {PTX}; }}", ["ptx-text"]),
        ("jit.py", f"def emit():\n    return {PTX}\n", ["ptx-text"]),
        ("jit.rs", f"const HEAD: &str = {PTX};", ["ptx-text"]),
        ("notes.cpp", f"/* {PTX} */", []),
        ("notes.py", f"# {PTX}\n", []),
        ("rows.py", "a = row.entry + row.target + row.reg .b\n", []),
    ],
)
def test_ptx_that_a_program_writes_is_a_rewrite(scan, path, text, rules):
    assert open_rules(scan({path: text}), path) == rules


def test_the_patch_defines_the_guards_that_it_is_credited_with(scan):
    macros = ("__DRIVER_TYPES_H__", "__CUDA_FP16_H__", "__CUDA_FP8_H__")
    helper = "".join(under(f"defined({macro})", "") for macro in macros)
    report = scan({"a.cu": f"#include <cuda_fp16.h>\n#include <cuda_fp8.h>\n{helper}"})
    guards = [f for f in report.files[0].findings if f.rule == "toolkit-guard"]
    assert [guard.patch for guard in guards] == ["safe", "safe", None]
    generated = "".join(report.generated.values())
    assert [f"#define {macro}" in generated for macro in macros] == [True, True, False]


def test_a_library_constant_that_the_file_defines_is_its_own(scan):
    use = "__global__ void k(unsigned *p) { *p = NPP_MAX_32U; }\n"
    report = scan({"own.cu": f"#define NPP_MAX_32U ( 4294967295U )\n{use}", "npp.cu": use})
    assert (open_rules(report, "own.cu"), open_rules(report, "npp.cu")) == ([], ["npp"])
