import pytest

from analyzer.port import header, ptx
from analyzer.sites import Assembly
from analyzer.spans import Span
from tests.porting import left

RUNTIME = "#include <cuda_runtime.h>\n"
LANE = 'asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane))'


@pytest.fixture
def translate(monkeypatch):
    """With a helper named for every instruction, so that only the operands are under test."""
    monkeypatch.setattr(header, "ptx", lambda opcode: opcode.lstrip("%").split(".")[0])

    def run(template, *operands):
        span = Span(1, 1, 1, 1)
        pairs = [tuple(operand.split(" ", 1)) for operand in operands]
        new = ptx.translate(Assembly(span, template, pairs, "", "", span))
        return new and new.code

    return run


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        (("bfe.u32 %0, %1, 8, %2;", "=r x", "r a + b", "n N"), "x = bfe((a + b), 8, N)"),
        (("mov.u32 %0, %%laneid;", "=r x"), "x = laneid()"),
        (("mov.b32 %0, %1;", "=r x", "f y"), "x = __float_as_uint(y)"),
        (("ex2.approx.f32 %0, %0;", "+r x"), "x = __float_as_uint(ex2(__uint_as_float(x)))"),
        (
            ("add.f32 %0, %1, 0f3F800000;", "=f x", "f y"),
            "x = add(y, __uint_as_float(0x3F800000u))",
        ),
        (("st.global.f32 [%0+8], %1;", "l p", "f y"), "st((unsigned long long)p + 8, y)"),
        (("ld.shared.u32 %0, [%1+4];", "=r x", "r at"), "x = ld(offramp_shared(at + 4))"),
        (("trap;",), "trap()"),
        (
            ("mul.lo.u32 %0, %1, %1;", "=r x", "r i++"),
            "({ unsigned ptx_0 = 0; unsigned ptx_1 = (i++); "
            "ptx_0 = mul(ptx_1, ptx_1); x = ptx_0; })",
        ),
    ],
)
def test_operands_keep_their_bits_and_are_evaluated_once(translate, statement, code):
    assert translate(*statement) == code


@pytest.mark.parametrize(
    "statement",
    [
        (".reg .pred p; cp.async.ca.shared.global [%0], [%1], 4, p;", "r to", "l from"),
        ("ld.volatile.global.v2.u32 {%0, %1}, [%2];", "=r x", "=r y", "l p"),
        ("again: add.u32 %0, %0, 1; bra again;", "+r x"),
        ("shfl.sync.up.b32 %0|p, %1, 1, 0, -1;", "=r x", "r y"),
        (".reg .u32 kept_for_a_later_statement;",),
        ("mov.u32 %0, from_an_earlier_statement;", "=r x"),
        ("{",),
    ],
)
def test_what_cannot_be_kept_exactly_is_left(translate, statement):
    assert translate(*statement) is None


def test_ptx_stays_for_nvidia_beside_its_replacement(ported):
    result = ported({"a.cu": f"{RUNTIME}__device__ void f(int lane) {{\n  {LANE}; // Why\n}}\n"})
    assert (
        f"#ifdef __HIP__\n  lane = offramp_ptx_laneid();\n#else\n  {LANE}; // Why\n#endif\n"
        in result["a.cu"]
    )
    assert "offramp_ptx_laneid" in result["offramp/compat.h"]
    assert left(result.report) == []


def test_ptx_in_a_macro_is_replaced_on_its_line(ported):
    result = ported({"a.cu": f"{RUNTIME}#define GET(lane) {LANE}\n"})
    assert (
        f"#define GET(lane) OFFRAMP_HIP_OR((lane = offramp_ptx_laneid()), {LANE})\n"
        in result["a.cu"]
    )


def test_a_value_with_another_meaning_needs_unsafe(ported):
    code = RUNTIME + "__device__ void f(int lane) {\n" + LANE.replace("laneid", "smid") + ";\n}\n"
    result = ported({"a.cu": code})
    assert "__smid" not in result["a.cu"]
    findings = result.report.files[0].findings
    assert [f.patch for f in findings if f.rule == "ptx-register"] == ["unsafe"]
    assert "lane = __smid();" in ported({}, unsafe=True)["a.cu"]


def test_only_overloads_that_clash_are_marked(ported):
    clashing = [
        "float2 operator*(float2 a, const float2 &b)",
        "void operator+=(float3 &a, float3 b)",
        "__device__ float atomicMax(float *a, float b)",
        "void check(cudaError_t error, int line)",
    ]
    others = [
        "float3 operator+(float3 a, float3 b)",
        "float3 operator*(float3 a, float b)",
        "__device__ void atomicAdd(float2 *a, float2 b)",
        "void check(CUresult error, int line)",
    ]
    text = ported({"a.cu": RUNTIME + "".join(f"{head};\n" for head in clashing + others)})["a.cu"]
    assert text.split("\n")[2:-1] == [
        *(f"{head} OFFRAMP_PREFERRED;" for head in clashing),
        *(f"{head};" for head in others),
    ]


def test_spaces_leave_launch_brackets(ported):
    result = ported({"a.cu": RUNTIME + "void f() { k<A<int> > << < 1, n >> 1 >> > (a); }\n"})
    assert "k<A<int> > <<< 1, n >> 1 >>> (a);" in result["a.cu"]
    assert left(result.report) == []


@pytest.mark.parametrize(("barrier", "is_replaced"), [("0", True), ("1", False), ("0, 64", False)])
def test_only_the_barrier_of_the_whole_block_is_replaced(ported, barrier, is_replaced):
    source = f'__global__ void k() {{\n  asm volatile("bar.sync {barrier};" ::: "memory");\n}}\n'
    assert ("__syncthreads();" in ported({"a.cu": source})["a.cu"]) == is_replaced


@pytest.mark.parametrize(
    "choice",
    [
        '#ifdef FAST\n"add.s32 %0, %0, 1;"\n#else\n"add.s32 %0, %0, 2;"\n#endif',
        '"add.s32 %0, %0, 1;"\n#if __CUDA_ARCH__ >= 700\n"add.s32 %0, %0, 2;"\n#endif',
    ],
)
def test_ptx_that_an_if_changes_is_left_unless_it_has_a_plain_form_for_older_gpus(ported, choice):
    source = f'__global__ void k(int *a) {{\n  asm(\n{choice}\n: "+r"(*a));\n}}\n'
    assert "offramp_" not in ported({"a.cu": source})["a.cu"]
