"""The generated headers, which give CUDA's spellings their CUDA meaning on AMD GPUs.

`compat.h` stands in for `cuda_runtime.h`, and a small file stands in for each other toolkit
header that a project includes. With NVIDIA's tools each includes its original and nothing else.
"""

from analyzer.knowledge.targets import Target
from analyzer.port.header import instructions, pieces, renames
from analyzer.port.header.includes import (
    MAIN,
    defines_guard,
    file_for,
    has_counterpart,
    is_brought_for,
)
from analyzer.port.header.renames import is_number
from analyzer.port.header.text import generate

__all__ = [
    "MAIN", "defines_guard", "extends", "file_for", "generate", "has_counterpart", "is_number",
    "provides", "ptx", "wants",
]  # fmt: skip


def extends(name: str) -> bool:
    """Whether the header has code of its own for this name, beyond a rename."""
    return not pieces.triggers().isdisjoint(pieces.scopes(name))


def ptx(opcode: str) -> str | None:
    """The helper for a PTX instruction or special register, if there is one."""
    name = instructions.helper_name(opcode)
    return name if name in pieces.defined() or instructions.write(name) else None


def wants(name: str) -> bool:
    """Whether a project's use of this name can change the generated text."""
    checks = (extends, is_brought_for, renames.rename, instructions.write)
    return any(check(name) for check in checks)


def provides(name: str, target: Target) -> bool:
    """Whether the name keeps its meaning on the target, once the header is included."""
    if renames.lacks_hardware(name, target):
        return False
    return name in pieces.defined() or renames.counterpart(name) is not None
