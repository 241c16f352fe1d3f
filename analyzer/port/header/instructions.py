"""Names the helper that computes what a PTX instruction does."""

import re

from analyzer.port.header import pieces

# Cache hints only change speed. A global address is also a generic one.
_HINT = re.compile(r"\.(?:global|weak|nc|ca|cg|cs|lu|wb|wt|L[12](?:::\w+)?)(?=\.|$)")
# These loads pass the nearest cache, and code counts on that to see other blocks' stores.
_FRESH = re.compile(r"^(ld\.(?:global\.)?)c[gv]\.(?!nc)")
_MEMORY = re.compile(r"(?:ldu?|st|atom|red|cp)\.|prefetch")


def ptx(opcode: str) -> str | None:
    """The helper for an instruction (`lop3.b32`) or a special register (`%laneid`), if any.

    It takes the instruction's inputs in order, and returns its output.
    """
    if _MEMORY.match(opcode):
        opcode = _HINT.sub("", _FRESH.sub(r"\1volatile.", opcode)).replace("ldu.", "ld.")
        opcode = re.sub(r"^((?:ld|st)\b.*)\.b(\d+)$", r"\1.u\2", opcode)
    name = "offramp_ptx_" + opcode.lstrip("%").replace(".", "_")
    return name if name in pieces.defined() else None
