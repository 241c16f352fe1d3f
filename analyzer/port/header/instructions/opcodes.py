"""An instruction's name in its parts, and the C++ function that stands for it."""

import re
from collections.abc import Collection
from typing import NamedTuple

INTEGERS = {
    "u8": "unsigned char", "s8": "signed char",
    "b16": "unsigned short", "u16": "unsigned short", "s16": "short",
    "b32": "unsigned", "u32": "unsigned", "s32": "int",
    "b64": "unsigned long long", "u64": "unsigned long long", "s64": "long long",
}  # fmt: skip
FLOATS = {"f32": "float", "f64": "double"}
HALVES = ("f16", "bf16")
C_TYPES = INTEGERS | FLOATS | dict.fromkeys(HALVES, "unsigned short")
"""A half is held as its bits."""
COMPARISONS = {
    "eq": "a == b", "ne": "a < b || a > b", "lt": "a < b", "le": "a <= b", "gt": "a > b",
    "ge": "a >= b",
}  # fmt: skip
FLOAT_COMPARISONS = COMPARISONS | {
    "equ": "!(a < b || a > b)", "neu": "a != b", "ltu": "!(a >= b)", "leu": "!(a > b)",
    "gtu": "!(a <= b)", "geu": "!(a < b)",
}  # fmt: skip
"""One whose name ends in `u` also holds where a value is NaN."""
_TYPE = re.compile(r"[us]8|[bsu](?:16|32|64)|f32|f64|b?f16(?:x2)?")
_PART = re.compile(r"acq_rel|[^_]+")


class Opcode(NamedTuple):
    operation: str
    modifiers: frozenset[str]
    types: tuple[str, ...]

    @staticmethod
    def parse(name: str) -> "Opcode | None":
        """From `cvt_rn_f16_f32` or the like. As in PTX, the modifiers may stand anywhere."""
        parts = _PART.findall(name)
        types = tuple(filter(_TYPE.fullmatch, parts[1:]))
        return Opcode(parts[0], frozenset(parts[1:]) - set(types), types) if types else None

    def one_of(self, choices: Collection[str]) -> str:
        """The modifier that is among these, if any."""
        return min(self.modifiers.intersection(choices), default="")

    def has_only(self, *allowed: str) -> bool:
        return self.modifiers.issubset(allowed)


class Helper(NamedTuple):
    result: str
    parameters: str
    value: str
    before: str = ""
    """Statements that come first."""

    def text(self, name: str) -> str:
        last = f"{self.value};" if self.result == "void" else f"return {self.value};"
        return f"OFFRAMP_DEVICE {self.result} {name}({self.parameters}) {{ {self.before}{last} }}"


def inputs(expression: str) -> list[str]:
    """Expressions call an instruction's inputs `a`, `b` and `c`."""
    return sorted(set(re.findall(r"\b[abc]\b", expression)))


def declared(expression: str, type: str, **others: str) -> str:
    """The parameters for an expression's inputs. They have one type, apart from `others`."""
    return ", ".join(f"{others.get(name, type)} {name}" for name in inputs(expression))
