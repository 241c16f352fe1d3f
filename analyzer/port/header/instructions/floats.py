"""PTX's arithmetic and comparisons on floats of each width, and on pairs of halves."""

import re

from analyzer.port.header.instructions.opcodes import (
    C_TYPES,
    FLOAT_COMPARISONS,
    FLOATS,
    HALVES,
    Helper,
    Opcode,
    declared,
    inputs,
)

# `{f}` is the `f` of `sqrtf`. What PTX only approximates is computed in full.
_EXPRESSIONS = {
    "add": "a + b", "sub": "a - b", "mul": "a * b", "div": "a / b", "rcp": "1 / a", "neg": "-a",
    "fma": "fma{f}(a, b, c)", "mad": "fma{f}(a, b, c)", "abs": "fabs{f}(a)",
    "min": "fmin{f}(a, b)", "max": "fmax{f}(a, b)", "copysign": "copysign{f}(b, a)",
    "sqrt": "__builtin_sqrt{f}(a)", "rsqrt": "rsqrt{f}(a)", "sin": "sin{f}(a)", "cos": "cos{f}(a)",
    "ex2": "exp2{f}(a)", "lg2": "log2{f}(a)", "tanh": "tanh{f}(a)",
}  # fmt: skip
_TESTS = FLOAT_COMPARISONS | {"num": "a == a && b == b", "nan": "a != a || b != b"}
_DIRECTED = {"rz": "rz", "rm": "rd", "rp": "ru"}
_WITH_ROUNDING = ("add", "sub", "mul", "div", "rcp", "sqrt", "fma", "mad")
_FUSED = {
    "f16": "(float)__builtin_fmaf16(a, b, c)", "bf16": "offramp_fuse_to_odd(a, b, c)",
}  # fmt: skip
_NEAREST = ("rn", "approx", "full")
_LIMITS = {"sat": "offramp_to_unit({})", "relu": "offramp_rectify({})"}


def helper(opcode: Opcode) -> Helper | None:
    suffix = opcode.types[0]
    single = suffix.removesuffix("x2")
    if len(opcode.types) > 1 or "f" not in suffix:
        return None
    if opcode.operation == "selp" and suffix in FLOATS:
        return Helper(FLOATS[suffix], declared("a b c", FLOATS[suffix], c="bool"), "c ? a : b")
    if not (one := _for_one(opcode, single)) or suffix == single:
        return one
    return None if one.result == "bool" else _for_pairs(one)


def _for_one(opcode: Opcode, suffix: str) -> Helper | None:
    """Halves are computed as floats, which have digits enough for both roundings."""
    is_test, flushes = opcode.operation == "setp", "ftz" in opcode.modifiers
    value = _test(opcode) if is_test else _arithmetic(opcode, suffix)
    if not value or (flushes and suffix == "f16"):
        return None
    if flushes:
        value = _given(value, "offramp_flush")
    if suffix in HALVES:
        value = _given(value, f"offramp_from_{suffix}")
    type = C_TYPES[suffix]
    if is_test:
        return Helper("bool", declared(value, type), value)
    value = limited(opcode, f"offramp_flush({value})" if flushes else value)
    if suffix in HALVES:
        value = f"offramp_to_{suffix}({value})"
    is_unfused = "rn" in opcode.modifiers and opcode.operation in ("add", "sub", "mul")
    return Helper(type, declared(value, type), value, "OFFRAMP_UNFUSED " * is_unfused)


def limited(opcode: Opcode, value: str) -> str:
    return _LIMITS.get(opcode.one_of(_LIMITS), "{}").format(value)


def _test(opcode: Opcode) -> str | None:
    name = opcode.one_of(_TESTS)
    return _TESTS.get(name) if opcode.has_only(name, "ftz") else None


def _arithmetic(opcode: Opcode, type: str) -> str | None:
    operation, rounding = opcode.operation, opcode.one_of(_DIRECTED)
    keeps_nan = "NaN" if operation in ("min", "max") else ""
    if operation not in _EXPRESSIONS:
        return None
    if not opcode.has_only(*_NEAREST, *_LIMITS, "ftz", rounding, keeps_nan):
        return None
    value = _EXPRESSIONS[operation].format(f="f" * (type != "f64"))
    if rounding:
        is_known = type in FLOATS and operation in _WITH_ROUNDING
        return _directed(operation, type, rounding, inputs(value)) if is_known else None
    if operation == "fma":
        return _FUSED.get(type, value)
    return f"a != a || b != b ? NAN : {value}" if keeps_nan in opcode.modifiers else value


def _directed(operation: str, type: str, rounding: str, names: list[str]) -> str:
    """A call of CUDA's intrinsic, which the header has."""
    if len(names) == 3:
        stem = "fmaf" if type == "f32" else "fma"
    else:
        stem = ("f" if type == "f32" else "d") + operation
    return f"__{stem}_{_DIRECTED[rounding]}({', '.join(names)})"


def _given(expression: str, function: str) -> str:
    return re.sub(r"\b[abc]\b", rf"{function}(\g<0>)", expression)


def _for_pairs(one: Helper) -> Helper:
    names = inputs(one.value)
    high, low = ", ".join(f"{name} >> 16" for name in names), ", ".join(names)
    each = f"auto one = []({one.parameters}) {{ {one.before}return {one.value}; }}; "
    value = f"(unsigned)one({high}) << 16 | one({low})"
    return Helper("unsigned", declared(low, "unsigned"), value, each)
