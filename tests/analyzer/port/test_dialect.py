import pytest

from tests.porting import left

SHIM = "#ifdef __HIP__\n#define cudaFuncSetAttribute hipFuncSetAttribute\n#endif\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("bins.add<2>(1);", "bins.template add<2>(1);"),
        ("\n#pragma unroll\nx = 1;", "\n\nx = 1;"),
        (
            "cudaFuncSetAttribute(k<1, 2>, a, 1);",
            "cudaFuncSetAttribute((const void *)k<1, 2>, a, 1);",
        ),
    ],
)
def test_code_gets_a_spelling_that_both_compilers_take(ported, before, after):
    source = SHIM + "template <class T> void run(T bins) {{ {} }}\n"
    done = ported({"run.cu": source.format(before)})
    assert f"{{ {after} }}" in done["run.cu"]
    assert left(done.report) == []


@pytest.mark.parametrize(
    "code",
    [
        "register int one = 1;",
        "dim3 grid{n, 1};",
        "float x = max(0.5f, 1.5f);",
        "cudaEventCreate(&event, cudaEventDisableTiming);",
        "thrust::sort(thrust::cuda::par, a, b);",
    ],
)
def test_the_header_fixes_code_with_no_edit(ported, code):
    done = ported({"run.cu": f"void run(int n) {{ {code} }}\n"})
    assert code in done["run.cu"]
    assert {finding.patch for finding in done.report.files[0].findings if finding.is_work} == {
        "safe"
    }


def test_an_overload_behind_the_projects_own_shim_is_left(ported):
    shim = SHIM.replace("FuncSetAttribute", "EventCreate")
    done = ported({"run.cu": shim + "void run() { cudaEventCreate(&event, 2); }\n"})
    assert left(done.report) == ["missing-overload"]


def test_a_member_defined_in_another_header_gets_its_declarations_macro(ported):
    files = {
        "marks.h": "#ifdef __CUDACC__\n#define ON_GPU __host__ __device__\n#else\n"
        "#define ON_GPU\n#endif\n#define GPU_API extern\n",
        "box.h": '#include "marks.h"\ntemplate <class T> struct Box {\n  ON_GPU T get();\n'
        '  GPU_API T put();\n};\n#include "box.tcc"\n',
        "box.tcc": "template <class T> T Box<T>::get() {}\ntemplate <class T> T Box<T>::put() {}\n",
        "a.cu": '#include "box.h"\n',
    }
    assert ported(files)["box.tcc"] == files["box.tcc"].replace("> T", "> ON_GPU T", 1)


@pytest.mark.parametrize(
    ("meaning", "written", "added"),
    [
        ("__host__ __device__", "", "MARK "),
        ("__device__", "", "MARK "),
        ("__host__ __device__ inline", "__device__ ", "__host__ "),
        ("__device__", "__device__ ", ""),
        ("static __device__", "", ""),
        ("inline", "", ""),
    ],
)
def test_a_specialisation_runs_where_its_templates_macro_says(ported, meaning, written, added):
    source = f"#define MARK {meaning}\ntemplate <class TYPE> MARK TYPE same(TYPE a);\n"
    done = ported({"a.cu": f"{source}template <> {written}int same(int a) {{ return a; }}\n"})
    assert f"template <> {added}{written}int same" in done["a.cu"]
    assert left(done.report) == []


@pytest.mark.parametrize(
    ("type", "is_constructed"),
    [("curandState", True), ("thrust::pair<int, int>", True), ("thrust::complex<float>", False)],
)
def test_a_librarys_objects_in_shared_memory_get_no_constructor(ported, type, is_constructed):
    done = ported({"a.cu": f"__global__ void k() {{ __shared__ {type} all[8]; }}\n"})
    assert (f"OFFRAMP_RAW(all, [8], {type});" in done["a.cu"]) == is_constructed


def test_a_device_constructor_with_a_body_is_left_since_nvcc_skips_that_on_the_host(ported):
    source = "struct A { __device__ A(int a) { x = a; } int x; };\ninline void f() { A a(1); }\n"
    done = ported({"a.cu": source})
    assert source in done["a.cu"]
    assert left(done.report) == ["execution-space"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int2 a[] = {1, 2, 3};", "int2 a[] = {{1, 2}, {3, 0}};"),
        ("int2 a[] = {0};", "int2 a[] = {{0, 0}};"),
        ("int2 a[2][2] = {{0}};", "int2 a[2][2] = {{}};"),
        ("int3 a = {.x = 1, .y = b}, c = {0};", "int3 a = {1, b, 0}, c = {};"),
        ("cuComplex a = {1}, b = {0};", "cuComplex a = {1, 0}, b = {};"),
        ("int3 a{1}; g(int3{1, b}, c);", "int3 a{1, 0, 0}; g(int3{1, b, 0}, c);"),
        ("g((int3){1, 2}, int2{1});", "g((int3){1, 2, 0}, int2{1, 0});"),
        ("int3 a{0}, b{c}; int1 d{1};", None),
        ("auto g = []() -> int3 { return h(), i(); };", None),
        ("struct A : int3 { int b, c; };", None),
        ("int2 a[2][2] = {1, 2, 3, 4};", None),
        ("int2 a[2] = {1, 2, {3}};", None),
        ("int3 a = {.y = 1};", None),
        ("int2 a[2] = {b, c};", None),
    ],
)
def test_lists_of_vectors_get_braces_only_where_their_meaning_is_plain(ported, before, after):
    assert (after or before) in ported({"a.cu": f"void f() {{ {before} }}\n"})["a.cu"]


def test_one_value_in_a_vectors_braces_compiles_and_may_run_wrong(ported):
    [file] = ported({"a.cu": "float4 a{1};\n"}).report.files
    [finding] = [each for each in file.findings if each.rule == "vector-list"]
    assert (finding.hazard, finding.breaks_build) == ("wrong", False)


@pytest.mark.parametrize(
    "source",
    [
        "__half_raw a{0}, b = {.x = 0x3c00}, c{};",
        "__half2_raw a{other};",
        "#ifdef __HIP__\n__half_raw a{value};\n#endif",
        "struct __half_raw { float data; };\n__half_raw a{1.5f};",
    ],
)
def test_raw_halves_that_mean_the_same_on_hip_are_left(ported, source):
    done = ported({"a.cu": source + "\n"})
    assert source in done["a.cu"]
    assert "half-bits" not in {each.rule for file in done.report.files for each in file.findings}


def test_a_zero_in_braces_is_dropped_only_where_the_type_names_a_vector(ported):
    source = "Pair a = {0}; Quad b[2] = {0.f}; Own c = {0}; Pair *d = {0};\n"
    done = ported(
        {
            "types.h": "typedef float2 Pair;\n#define Quad float4\nstruct Own { int a; };\n",
            "a.cu": f'#include "types.h"\n{source}',
            "b.cu": "struct Pair { int a, b; };\nPair a = {0};\n",
        }
    )
    assert "Pair a = {}; Quad b[2] = {}; Own c = {0}; Pair *d = {0};" in done["a.cu"]
    assert "Pair a = {0};" in done["b.cu"]


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        ("int f(int);\n__device__ int f(int a) { return a; }\n", []),
        ("int f(int);\n__host__ __device__ int f(float a) { return a; }\n", []),
        ("int f(int);\nstruct A {\n  __host__ __device__ int f(int a) { return a; }\n};\n", []),
        (
            "int f(int);\n#define BOTH __host__ __device__\nBOTH int f(int a) { return a; }\n",
            ["execution-space"],
        ),
        (
            "#define BOTH __host__ __device__ inline\ninline int f(int);\nBOTH int f(int a) {}\n",
            ["execution-space"],
        ),
        ("struct A { int f(int); };\n__host__ __device__ int f(int a) { return a; }\n", []),
        (
            "int f(int);\n#ifdef ON_GPU\n__host__ __device__ int f(int a) { return a; }\n#endif\n",
            ["execution-space"],
        ),
    ],
)
def test_a_bare_declaration_is_marked_only_for_its_own_definition(ported, source, rules):
    done = ported({"a.cu": source})
    assert f"\n{source}" in done["a.cu"]
    assert left(done.report) == rules


@pytest.mark.parametrize("length", range(350, 420, 7))
def test_a_long_declaration_that_has_its_qualifiers_is_left(ported, length):
    head = f"step(int {'x' * length}_)"
    member = f"struct Box {{\n  static __host__ __device__ void {head};\n}};\n"
    source = f"{member}__host__ __device__ void Box::{head} {{}}\n"
    assert ported({"a.cu": source})["a.cu"].endswith(source)
