"""Writes a piece for each conversion between integers and floats, in each rounding mode.

HIP lacks those for bfloat16. It has those for half, but ignores the mode in their names. Those for
float and double are casts, which Clang takes never to overflow.
"""

from collections.abc import Iterator
from itertools import product

_INTEGERS = {
    "short": "short", "ushort": "unsigned short", "int": "int", "uint": "unsigned",
    "ll": "long long", "ull": "unsigned long long",
}  # fmt: skip
# Each mode's C function, and its `way` in the helpers
_MODES = {"rn": ("rintf", 2), "ru": ("ceilf", 1), "rd": ("floorf", -1), "rz": ("truncf", 0)}


def to_integers() -> Iterator[str]:
    yield "\n//: +*\n"
    for type, short, mode in product(("float", "double"), ("int", "uint", "ll", "ull"), _MODES):
        integer, rounded = _INTEGERS[short], _MODES[mode][0].removesuffix("f" * (type == "double"))
        head = f"OFFRAMP_OVER_HIP OFFRAMP_DEVICE {integer} __{type}2{short}_{mode}({type} x)"
        yield f"{head} {{ return offramp_saturate<{integer}>({rounded}(x)); }}\n"


def half() -> Iterator[str]:
    yield "\n//: +*\n"
    wrong = (line for line in _functions("half", "__half") if "2half_rn(" not in line)
    yield from (f"OFFRAMP_OVER_HIP {line}" for line in wrong)


def bfloat16() -> Iterator[str]:
    yield "\n//: *\n"
    yield from _functions("bfloat16", "__hip_bfloat16")


def _functions(name: str, type: str) -> Iterator[str]:
    for mode, (rounded, way) in _MODES.items():
        from_float = f"offramp_to_{name}({{}}, {way})"
        functions = [(type, f"float2{name}", "float", from_float.format("x"))]
        for short, integer in _INTEGERS.items():
            to_integer = f"offramp_saturate<{integer}>({rounded}(__{name}2float(x)))"
            functions += [
                (type, f"{short}2{name}", integer, from_float.format("offramp_sticky_float(x)")),
                (integer, f"{name}2{short}", type, to_integer),
            ]
        for result, stem, parameter, value in functions:
            yield f"OFFRAMP_BOTH {result} __{stem}_{mode}({parameter} x) {{ return {value}; }}\n"
