"""PTX's `cvt`, between any two types of number."""

from analyzer.port.header.instructions.floats import limited
from analyzer.port.header.instructions.opcodes import C_TYPES, HALVES, INTEGERS, Helper, Opcode

_TO_WHOLE = {"rni": "rint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
_WAYS = {"rp": 1, "rm": -1, "rz": 0}


def helper(opcode: Opcode) -> Helper | None:
    if opcode.operation != "cvt" or len(opcode.types) != 2 or opcode.types[1] not in C_TYPES:
        return None
    if not opcode.has_only(opcode.one_of(("rn", *_WAYS, *_TO_WHOLE)), "ftz", "sat", "relu"):
        return None
    wanted, given = opcode.types
    single, type = wanted.removesuffix("x2"), C_TYPES[given]
    if not (value := _converted(opcode, single, given, "a")):
        return None
    if wanted == single:
        return Helper(C_TYPES[wanted], f"{type} a", value)
    pair = f"(unsigned){value} << 16 | {_converted(opcode, single, given, 'b')}"
    return Helper("unsigned", f"{type} a, {type} b", pair)


def _converted(opcode: Opcode, wanted: str, given: str, value: str) -> str | None:
    if given in INTEGERS and wanted in INTEGERS:
        return f"offramp_fit<{INTEGERS[wanted]}>({value})" if "sat" in opcode.modifiers else value
    flushes = "ftz" in opcode.modifiers
    if given in HALVES:
        value = f"offramp_from_{given}({value})"
    elif given == "f32" and flushes:
        value = f"offramp_flush({value})"
    if whole := _TO_WHOLE.get(opcode.one_of(_TO_WHOLE)):
        value = f"{whole}{'f' * (given != 'f64')}({value})"
    if wanted in INTEGERS:
        return f"offramp_saturate<{INTEGERS[wanted]}>({value})"
    way = _WAYS.get(opcode.one_of(_WAYS))
    if wanted in HALVES:
        exact = limited(opcode, _to_odd(given, value))
        return f"offramp_to_{wanted}({exact}{'' if way is None else f', {way}'})"
    if way is None or (wanted == "f64" and not given.endswith("64")):
        value = f"({C_TYPES[wanted]}){value}"
    elif wanted == "f32" and given not in ("s64", "u64"):
        value = f"offramp_narrow({value}, {way})"
    else:
        return None
    return limited(opcode, f"offramp_flush({value})" if flushes and wanted == "f32" else value)


def _to_odd(type: str, value: str) -> str:
    """A float that rounds to a half as the value itself would."""
    if type in INTEGERS:
        return f"offramp_sticky_float({value})"
    return f"offramp_to_odd({value}, {value} - (float){value})" if type == "f64" else value
