"""PTX's helpers against NVIDIA's assembler, which works many out for constant inputs."""

import re
import subprocess
from itertools import product
from pathlib import Path

import pytest

from analyzer.port import header
from tests.compilers.running import run
from tests.services import program

HERE = Path(__file__).parent
INTEGERS = "u16 s16 u32 s32 u64 s64"
NUMBERS = f"u8 s8 {INTEGERS} f16 bf16 f32 f64"
TESTS = "eq ne lt le gt ge"
# Each instruction takes one word from each column. A dash is none.
FAMILIES = [
    f"add sub div rem sad abs neg min max shr selp | - sat | {INTEGERS}",
    f"mul mad mul24 mad24 | lo hi wide | {INTEGERS}",
    "add addc sub subc mad.lo mad.hi madc.lo madc.hi | - cc | u32 s32 u64 s64",
    "and or xor not cnot shl shr selp popc clz bfi | b16 b32 b64",
    "bfe bfind bfind.shiftamt | u32 s32 u64 s64",
    "prmt shf.l.wrap shf.l.clamp shf.r.wrap shf.r.clamp | b32",
    f"setp | {TESTS} equ neu ltu leu gtu geu num nan | - ftz | u32 s64 f16 f32 f64",
    "add sub mul fma div rcp sqrt | - rn rz rm rp | - ftz | - sat relu | f16x2 bf16 bf16x2 f32 f64",
    "abs neg min max copysign | - NaN | - ftz | f16 f16x2 bf16 f32 f64",
    f"cvt | - rn rz rp rni rzi rmi | - sat | {NUMBERS} f16x2 bf16x2 | {NUMBERS}",
    "cvt | - rn rm rpi | ftz relu | s32 f16 bf16x2 f32 f64 | f32 f64",
    "vadd vsub vabsdiff vmin vmax | u32.u32.u32 s32.s32.s32 s32.u32.s32 | - sat | - add min max",
    "vshl vshr | u32.u32.u32 s32.s32.u32 | clamp wrap | - add",
    "vadd2 vsub4 vavrg2 vabsdiff4 vmin2 vmax4 | u32.u32.u32 s32.s32.s32 | - sat add",
    f"vset vset2 vset4 | u32.u32 s32.s32 | {TESTS} | - add",
]
ACCESSES = [
    "ld st | - volatile relaxed.cta relaxed.sys | u8 s32 b64 f32",
    "ld.acquire st.release | gpu sys | b32 s64",
    "atom red | - release.gpu relaxed.sys | add.s32 add.f64 min.u64 max.s32 and.b32 inc.u32",
    "atom | - acq_rel.gpu | exch.b64 cas.b32",
]
CASES = 12
AGREES, DIFFERS = 0x5A100000, 0x5B100000
INFINITIES = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0x7F800000, "f64": 0x7FF << 52}


def helpers(families):
    columns = (product(*map(str.split, family.split("|"))) for family in families)
    opcodes = (
        ".".join(word for word in words if word != "-") for rows in columns for words in rows
    )
    return {opcode: name for opcode in opcodes if (name := header.ptx(opcode))}


def write_header(folder, names):
    (folder / "compat.h").write_text(header.generate({*names, "offramp_carry"}, [])["compat.h"])


def computed(folder, names):
    """Each case as its opcode, its carry flag, and the width and bits of its result and inputs."""
    write_header(folder, names.values())
    calls = "".join(f'cases("{opcode}", {name}, {CASES});\n' for opcode, name in names.items())
    source = f'#include "compat.h"\n#include "cases.h"\nint main() {{\n{calls}}}\n'
    (folder / "a.cpp").write_text(source)
    flags = ["-std=c++17", "-w", "-D__HIP__", "-DWIDTH=64", "-I", HERE / "simulator", "-I", HERE]
    run(folder, program("g++"), *flags, "-fsanitize=undefined", "-fno-sanitize-recover", "a.cpp")
    for line in run(folder, "./a.out").splitlines():
        opcode, flag, *values = line.split()
        yield opcode, flag, [tuple(map(int, value.split(":"))) for value in values]


def is_comparable(opcode, _, values):
    """A NaN may have any payload. The assembler wraps -INT_MIN where the manual saturates."""
    (width, bits), *inputs = values
    if opcode == "sub.sat.s32":
        return inputs[1] != (32, 1 << 31)
    return width == 1 or not is_nan(opcode, bits)


def is_nan(opcode, bits):
    type = next(word for word in opcode.split(".") if re.fullmatch(r"b?[busf]\d+(x2)?", word))
    infinity = INFINITIES.get(type.removesuffix("x2"))
    parts = (bits >> 16, bits & 0xFFFF) if type.endswith("x2") else (bits,)
    return infinity and any(part % (1 << infinity.bit_length()) > infinity for part in parts)


def comparison(number, opcode, flag, values):
    """PTX on one line. Worked out, it leaves one of two constants in the assembler's output."""
    steps = [f".reg .b32 t; .reg .pred p; add.cc.u32 t, {flag}, 0xffffffff"]
    for n, (width, bits) in enumerate(values):
        type = "pred" if width == 1 else f"b{width}"
        steps.append(f".reg .{type} r{n}, ours{n}; mov.{type} {'r' if n else 'ours'}{n}, {bits}")
    steps.append(f"{opcode} {', '.join(f'r{n}' for n in range(len(values)))}")
    width = values[0][0]
    steps.append(f"{'xor.pred' if width == 1 else f'setp.ne.b{width}'} p, r0, ours0")
    steps.append(f"selp.u32 t, {DIFFERS + number}, {AGREES + number}, p; st.volatile.u32 [at], t")
    return f"{{ {'; '.join(steps)}; }}"


def assemble(ptxas, folder, lines):
    """The 32-bit words of the output, and the indexes of the lines that are no valid PTX."""
    head = "(.param .u64 out) { .reg .b64 at; ld.param.u64 at, [out]; "
    starts = range(0, len(lines), 50)
    kernels = (f".entry k{n}{head}" + "\n".join(lines[n : n + 50]) + " }" for n in starts)
    text = ".version 8.0 .target sm_90 .address_size 64 " + "\n".join(kernels)
    (folder / "a.ptx").write_text(text)
    command = [ptxas, "-arch=sm_90", "a.ptx", "-o", "a.cubin"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    refused = {int(line) - 1 for line in re.findall(r"line (\d+); error", done.stderr)}
    assert refused or done.returncode == 0, done.stderr
    output = b"" if refused else (folder / "a.cubin").read_bytes()
    return set(memoryview(output[: len(output) // 4 * 4]).cast("I")), refused


@pytest.fixture(scope="module")
def valid(nvcc, tmp_path_factory):
    """The cases of the instructions that exist."""
    folder = tmp_path_factory.mktemp("instructions")
    cases = list(computed(folder, helpers(FAMILIES)))
    firsts = [comparison(0, *case) for case in cases[::CASES]]
    _, refused = assemble(nvcc.parent / "cuda/bin/ptxas", folder, firsts)
    return [case for n, case in enumerate(cases) if n // CASES not in refused]


def test_helpers_give_what_nvidias_assembler_works_out(nvcc, valid, tmp_path):
    cases = [case for case in valid if is_comparable(*case)]
    lines = [comparison(number, *case) for number, case in enumerate(cases)]
    words, refused = assemble(nvcc.parent / "cuda/bin/ptxas", tmp_path, lines)
    assert not refused
    verdicts = [(AGREES + n in words, DIFFERS + n in words) for n in range(len(cases))]
    assert [case for case, seen in zip(cases, verdicts, strict=True) if seen == (False, True)] == []
    assert verdicts.count((True, False)) > len(cases) / 3


def test_every_helper_builds_for_the_gpu(hipcc, valid, tmp_path):
    names = {header.ptx(opcode) for opcode, _, _ in valid} | {*helpers(ACCESSES).values()}
    write_header(tmp_path, names)
    table = ", ".join(f"(void *){name}" for name in sorted(names))
    (tmp_path / "a.cu").write_text(f'#include "compat.h"\n__device__ void *all[] = {{{table}}};\n')
    run(tmp_path, hipcc, "-O1", "-c", "--cuda-device-only", "a.cu")
