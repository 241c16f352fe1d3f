"""Translates a simple `asm` statement into calls of the generated header's helpers.

A statement is translated whole or not at all.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.port import header
from analyzer.sites import Assembly

_CONSTRAINTS = {"h": "u16", "r": "u32", "l": "u64", "f": "f32", "d": "f64", "n": "number"}
_C_TYPES = {
    "u16": "unsigned short", "u32": "unsigned", "u64": "unsigned long long", "f32": "float",
    "f64": "double", "pred": "bool", "number": "auto",
}  # fmt: skip
_BIT_CASTS = {
    ("f32", "u32"): "__float_as_uint({})",
    ("u32", "f32"): "__uint_as_float({})",
    ("f64", "u64"): "(unsigned long long)__double_as_longlong({})",
    ("u64", "f64"): "__longlong_as_double({})",
}
_TYPE = re.compile(r"\.([bsuf])(8|16|32|64)(x2)?\b")
_INSTRUCTION = re.compile(r"(?:@(!?)(%?\w+)\s+)?([a-z][\w.:]*)\s*(.*)", re.DOTALL)
_DECLARATION = re.compile(r"\.reg\s*(\.\w+)\s+([%\w\s,]+)")
_OPERAND = re.compile(r"\{[^{}]*\}|[^,]+")
_ADDRESS = re.compile(r"\[\s*(%?\w+)\s*(?:\+\s*(-?\w+)\s*)?\]")
_NUMBER = re.compile(r"-?(?:0[xX][0-9a-fA-F]+|\d+(?:\.\d*)?)U?")
_FLOAT_BITS = re.compile(r"0[fF]([0-9a-fA-F]{8})|0[dD]([0-9a-fA-F]{16})")
_SIMPLE = re.compile(r"[\w.]+(?:\[\w+\])?")
_NO_OUTPUT = ("st.", "red.", "cp.", "prefetch", "bar.warp", "nanosleep")
_COMPARISON = re.compile(r"set(p?)\.(\w{2,3})(?:\.(and|or|xor))?(\.[us]32)?(\.[bsuf]\d\d)")
_UNSIGNED_TESTS = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
_JOINS = {"and": "&", "or": "|", "xor": "^"}
_BARRIER = re.compile(r"bar(?:\.cta)?\.sync|barrier(?:\.cta)?\.sync\.aligned")
_SHARED = re.compile(r"\.shared(?:::cta)?(?=\.|$)")
_ORDERED = re.compile(r"\.(?:volatile|relaxed|acquire|release|cv)\b")
# HIP's values differ: compute unit numbers have gaps, and the wall clock counts no nanoseconds.
_UNSAFE = {"%smid": "__smid()", "%globaltimer": "wall_clock64()"}


class Replacement(NamedTuple):
    code: str
    """One expression."""
    helpers: frozenset[str]
    safe: bool


class _Value(NamedTuple):
    code: str
    type: str


class _UntranslatableError(Exception):
    pass


def translate(statement: Assembly) -> Replacement | None:
    try:
        translator = _Translator(statement)
        code = translator.run()
    except _UntranslatableError:
        return None
    return Replacement(code, frozenset(translator.helpers), translator.is_safe)


class _Translator:
    def __init__(self, statement: Assembly) -> None:
        text = re.sub(r"\\[ntr]|\\\n", "\n", statement.template).replace("%%", "%")
        parts = re.sub(r"//.*|/\*.*?\*/", "", text).split(";")
        self._lines = [line for part in parts if (line := _without_scope(part))]
        self._operands = [
            (constraint or _address_constraint(text, index), expression)
            for index, (constraint, expression) in enumerate(statement.operands)
        ]
        self._registers: dict[str, _Value] = {}
        self._steps: list[str] = []
        self.helpers: set[str] = set()
        self.is_safe = True
        uses = Counter(re.findall(r"%(\d+)", text))
        self._is_one_call = (
            len(self._lines) == 1
            and not {"{", "|"}.intersection(self._lines[0])
            and all(
                uses[str(index)] == 1 or _SIMPLE.fullmatch(expression)
                for index, (_, expression) in enumerate(self._operands)
            )
        )

    def run(self) -> str:
        """Several instructions work on copies, since an output may be one of the inputs."""
        results = [self._bind(index, *operand) for index, operand in enumerate(self._operands)]
        for line in self._lines:
            self._steps += self._translate(line)
        if all(map(_DECLARATION.fullmatch, self._lines)):
            raise _UntranslatableError
        if self._is_one_call:
            return self._steps[0]
        return f"({{ {'; '.join((*self._steps, *filter(None, results)))}; }})"

    def _bind(self, index: int, constraint: str, expression: str) -> str:
        """Gives the step that stores an output."""
        type = _CONSTRAINTS.get(constraint.lstrip("=+&"))
        if type is None or "//" in expression or "\ufffd" in expression:
            raise _UntranslatableError
        code = " ".join(expression.replace("\\\n", " ").split())
        code = code if _SIMPLE.fullmatch(code) else f"({code})"
        read = f"({_C_TYPES[type]}){code}" if type == "u64" else code  # It may be a pointer.
        if self._is_one_call:
            self._registers[f"%{index}"] = _Value(code if constraint[0] in "=+" else read, type)
            return ""
        name = f"ptx_{index}"
        self._registers[f"%{index}"] = _Value(name, type)
        self._steps.append(f"{_C_TYPES[type]} {name} = {'0' if constraint[0] == '=' else read}")
        return f"{code} = {name}" if constraint[0] in "=+" else ""

    def _translate(self, line: str) -> Iterator[str]:
        if declared := _DECLARATION.fullmatch(line):
            type = "pred" if declared[1] == ".pred" else _types(declared[1])[0]
            for name in map(str.strip, declared[2].split(",")):
                if name in self._registers or type not in _C_TYPES:
                    raise _UntranslatableError
                self._registers[name] = _Value(f"ptx_{name.lstrip('%')}", type)
                yield f"{_C_TYPES[type]} {self._registers[name].code} = 0"
            return
        if not (parts := _INSTRUCTION.fullmatch(line)):
            raise _UntranslatableError
        negated, predicate, opcode, rest = parts.groups()
        condition = f"if ({negated}{self._read(predicate, '')}) " if predicate else ""
        operands = [operand.strip() for operand in _OPERAND.findall(rest.replace(", ", ","))]
        for step in self._instruction(opcode, operands):
            yield condition + step

    def _instruction(self, opcode: str, operands: list[str]) -> Iterator[str]:
        types = _types(opcode)
        if re.match(r"shfl\.(?!sync)", opcode):  # The older form is for the whole warp.
            opcode, operands = opcode.replace(".", ".sync.", 1), [*operands, "0xffffffff"]
        if any(operand.startswith("{") for operand in operands):
            yield from self._vector(opcode, operands)
        elif opcode.startswith("mov.") and len(operands) == 2:
            yield self._write(operands[0], self._read(operands[1], types[0]), types[0])
        elif opcode.startswith("shfl.") and operands and "|" in operands[0]:
            value, is_in_range = map(str.strip, operands[0].split("|", 1))
            yield self._write(is_in_range, self._call(f"{opcode}.p", operands[2:], "u32"), "pred")
            yield from self._instruction(opcode, [value, *operands[1:]])
        elif comparison := _COMPARISON.fullmatch(opcode):
            yield self._compare(comparison, operands)
        elif _BARRIER.fullmatch(opcode) and operands == ["0"]:
            yield "__syncthreads()"
        elif not operands or opcode.startswith(_NO_OUTPUT):
            yield self._call(opcode, operands, types[-1])
        else:
            yield self._write(operands[0], self._call(opcode, operands[1:], types[-1]), types[0])

    def _compare(self, opcode: re.Match[str], operands: list[str]) -> str:
        """`set` gives all ones for true. `setp` may give the opposite too, as `p|q`."""
        to_predicate, test, join, result, type = opcode.groups()
        if len(operands) != 3 + bool(join) or bool(to_predicate) == bool(result):
            raise _UntranslatableError
        plain = f"setp.{_UNSIGNED_TESTS.get(test, test)}{type}"
        holds, other = self._call(plain, operands[1:3], _types(type)[0]), ""
        if join:
            negated, name = "!" * operands[3].startswith("!"), operands[3].lstrip("!")
            other = f" {_JOINS[join]} {negated}{self._read(name, '')}"
        if result:
            return self._write(operands[0], f"({holds}{other}) ? ~0u : 0u", "u32")
        first, _, second = map(str.strip, operands[0].partition("|"))
        if not second:
            return self._write(first, holds + other, "pred")
        yes, no = self._write(first, "ptx_yes", "pred"), self._write(second, "ptx_no", "pred")
        return f"{{ bool ptx_yes = {holds}{other}, ptx_no = !{holds}{other}; {yes}; {no}; }}"

    def _vector(self, opcode: str, operands: list[str]) -> Iterator[str]:
        """Packs or unpacks a register, or loads or stores a vector's parts one by one."""
        size = _TYPE.search(opcode)
        if len(operands) != 2 or not size or _ORDERED.search(opcode):
            raise _UntranslatableError
        is_output = operands[0].startswith("{")
        vector, other = operands if is_output else reversed(operands)
        parts = [part.strip() for part in vector.strip("{}").split(",")]
        whole, bits = f"u{size[2]}", int(size[2])
        width = bits // len(parts)
        if opcode.startswith("mov.b") and len(parts) > 1 and (piece := f"u{width}") in _C_TYPES:
            if is_output:
                for index, part in enumerate(parts):
                    shifted = f"{self._read(other, whole)} >> {index * width}"
                    yield self._write(part, f"({_C_TYPES[piece]})({shifted})", piece)
            else:
                low, *higher = (f"({_C_TYPES[piece]}){self._read(part, piece)}" for part in parts)
                moved = (f"({_C_TYPES[whole]}){x} << {n * width}" for n, x in enumerate(higher, 1))
                yield self._write(other, " | ".join((*moved, low)), whole)
        elif opcode.startswith(("ld.", "st.")) and (address := _ADDRESS.fullmatch(other)):
            scalar = re.sub(r"\.v\d", "", opcode)
            for index, part in enumerate(parts):
                at = f"[{address[1]}+{_offset(address[2]) + index * bits // 8}]"
                yield from self._instruction(scalar, [part, at] if is_output else [at, part])
        else:
            raise _UntranslatableError

    def _call(self, opcode: str, inputs: list[str], type: str) -> str:
        if not (helper := header.ptx(_SHARED.sub("", opcode) if "cvta" not in opcode else opcode)):
            raise _UntranslatableError
        self.helpers.add(helper)
        arguments = [self._read(operand, type) for operand in inputs]
        if inputs and inputs[0].startswith("[") and _SHARED.search(opcode):
            self.helpers.add("offramp_shared")
            arguments[0] = f"offramp_shared({arguments[0]})"
        # A predicate in place of the source's size means something else.
        if opcode.startswith("cp.") and any(map(self._is_predicate, inputs)):
            raise _UntranslatableError
        return f"{helper}({', '.join(arguments)})"

    def _is_predicate(self, operand: str) -> bool:
        return operand in self._registers and self._registers[operand].type == "pred"

    def _read(self, operand: str, type: str) -> str:
        if operand in self._registers:
            value = self._registers[operand]
            return _cast(value.code, value.type, type)
        if address := _ADDRESS.fullmatch(operand):
            base, offset = self._registers.get(address[1]), _offset(address[2])
            if base is None:
                raise _UntranslatableError
            return f"{base.code} + {offset}" if offset else base.code
        if bits := _FLOAT_BITS.fullmatch(operand):
            return _cast(f"0x{bits[1] or bits[2]}u", "u32" if bits[1] else "u64", type)
        if operand == "WARP_SZ":
            return "32"
        if _NUMBER.fullmatch(operand):
            return operand
        if operand in _UNSAFE:
            self.is_safe = False
            return _UNSAFE[operand]
        if operand.startswith("%"):
            return self._call(operand, [], "")
        raise _UntranslatableError

    def _write(self, operand: str, code: str, type: str) -> str:
        if operand not in self._registers:
            raise _UntranslatableError
        register = self._registers[operand]
        return f"{register.code} = {_cast(code, type, register.type)}"


def _address_constraint(template: str, index: int) -> str:
    """For an operand whose constraint is a macro. Projects use one to choose a pointer's width."""
    uses = re.findall(rf"(\[\s*)?%{index}\b", template)
    return "l" if uses and all(uses) and ".shared" not in template else ""


def _without_scope(line: str) -> str:
    line = line.strip()
    while line.startswith(("{", "}")):
        line = line[1:].strip()
    return line[:-1].strip() if line.endswith("}") and "{" not in line else line


def _types(opcode: str) -> list[str]:
    """The output's first and the inputs' last. Halves and integers alike are held as bits."""
    found = [
        f"f{bits}" if kind == "f" and bits in ("32", "64") else f"u{32 if pair else bits}"
        for kind, bits, pair in _TYPE.findall(opcode.replace(".bf16", ".f16").replace(".tf", ".b"))
    ]
    return found or [""]


def _cast(code: str, held: str, wanted: str) -> str:
    """PTX reads a register's bits, where C++ would convert its value."""
    return _BIT_CASTS.get((held, wanted), "{}").format(code)


def _offset(text: str | None) -> int:
    try:
        return int(text or "0", 0)
    except ValueError:
        raise _UntranslatableError from None
