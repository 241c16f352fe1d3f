"""Writes the helper that computes what a PTX instruction does, from the instruction's name.

A helper takes the inputs in order, and returns the output. Those that follow no rule are written
by hand, in `pieces/ptx.h`.
"""

import re
from functools import lru_cache

from analyzer.port.header.instructions import accesses, carries, casts, floats, integers, video
from analyzer.port.header.instructions.opcodes import Opcode

_PREFIX = "offramp_ptx_"
_FAMILIES = (accesses, carries, casts, floats, integers, video)
# Cache hints only change speed. A global address is also a generic one.
_HINT = re.compile(r"\.(?:global|weak|nc|ca|cg|cs|lu|wb|wt|L[12](?:::\w+)?)(?=\.|$)")
# These loads pass the nearest cache, and code counts on that to see other blocks' stores.
_FRESH = re.compile(r"^(ld\.(?:global\.)?)c[gv]\.(?!nc)")
_MEMORY = re.compile(r"(?:ldu?|st|atom|red|cp)\.|prefetch")


def helper_name(opcode: str) -> str:
    """For an instruction (`lop3.b32`) or a special register (`%laneid`)."""
    if _MEMORY.match(opcode):
        opcode = _HINT.sub("", _FRESH.sub(r"\1volatile.", opcode)).replace("ldu.", "ld.")
        opcode = re.sub(r"^((?:ld|st)\b.*)\.b(\d+)$", r"\1.u\2", opcode)
    return _PREFIX + opcode.lstrip("%").replace(".", "_")


@lru_cache(maxsize=10_000)
def write(name: str) -> str | None:
    """One line of C++, or None where no rule gives the instruction's result."""
    if not name.startswith(_PREFIX) or not (opcode := Opcode.parse(name.removeprefix(_PREFIX))):
        return None
    helpers = (family.helper(opcode) for family in _FAMILIES)
    return next((helper.text(name) for helper in helpers if helper), None)
