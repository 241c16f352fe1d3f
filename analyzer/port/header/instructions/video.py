"""PTX's video instructions, on a whole register or on each of its two or four parts."""

import re

from analyzer.port.header.instructions.opcodes import COMPARISONS, INTEGERS, Helper, Opcode

_NAME = re.compile(r"v([a-z]+)([24]?)")
_EXPRESSIONS = {
    "add": "a + b", "sub": "a - b", "absdiff": "a > b ? a - b : b - a", "min": "a < b ? a : b",
    "max": "a > b ? a : b", "avrg": "(a + b + (a + b >= 0)) >> 1",
}  # fmt: skip
_SHIFTS = {"shl": "(unsigned)((unsigned long long)a << ({}))", "shr": "a >> ({})"}
_COUNTS = {"clamp": "b < 32 ? b : 32", "wrap": "b & 31"}
_SECOND_STEPS = {"add": "first + c", "min": "first < c ? first : c", "max": "first > c ? first : c"}


def helper(opcode: Opcode) -> Helper | None:
    name = _NAME.fullmatch(opcode.operation)
    if not name or not set(opcode.types) <= {"u32", "s32"}:
        return None
    operation, parts = name.groups()
    if operation == "set":  # It names no type for its result.
        opcode = opcode._replace(types=("u32", *opcode.types))
    if len(opcode.types) != 3 or not (value := _first_step(opcode, operation)):
        return None
    bits = 32 // int(parts or 1)
    wanted, left, right = (INTEGERS[f"{type[0]}{bits}"] for type in opcode.types)
    if "sat" in opcode.modifiers:
        value = f"offramp_fit<{wanted}>({value})"
    second = opcode.one_of(_SECOND_STEPS)
    if parts:
        return _on_parts(value, left, second) if left == right else None
    parameters = f"{left} x, {right} y" + f", {wanted} c" * bool(second)
    before = f"long long a = x, b = y, first = {value}; "
    return Helper(wanted, parameters, _SECOND_STEPS.get(second, "first"), before)


def _first_step(opcode: Opcode, operation: str) -> str | None:
    if operation in _SHIFTS:  # PTX does not say what a limit makes of bits that left the register.
        count = opcode.one_of(_COUNTS)
        is_known = count and opcode.has_only(count, "add")
        return _SHIFTS[operation].format(_COUNTS[count]) if is_known else None
    test = opcode.one_of(COMPARISONS) if operation == "set" else ""
    if not opcode.has_only(test, "sat", opcode.one_of(_SECOND_STEPS)):
        return None
    return COMPARISONS.get(test) or _EXPRESSIONS.get(operation)


def _on_parts(value: str, type: str, second: str) -> Helper | None:
    call = f"<{type}>(x, y, [](int a, int b) -> int {{ return {value}; }})"
    whole = {"": f"offramp_each{call}", "add": f"c + offramp_total{call}"}.get(second)
    return Helper("unsigned", "unsigned x, unsigned y, unsigned c", whole) if whole else None
