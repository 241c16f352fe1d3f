"""Inline PTX, told apart from empty barriers and from host or AMD assembly."""

import re
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.knowledge.ptx import hardest_instruction
from analyzer.languages.native.code import Code

_OPENING = re.compile(r"\w+(?:\s+(?:volatile|__volatile__|__volatile|inline))*\s*\(")
_MACRO = re.compile(r"\w")
_AMD = re.compile(r"\b(?:[vs]|ds|buffer|global)_")
_TEMPLATE = re.compile(r"[^:;]{0,20000}")


def is_replaced(code: Code, offset: int) -> bool:
    """Whether the patch has given the statement an alternative for HIP, inside a macro."""
    return "OFFRAMP_HIP_OR" in code.words and code.before(offset).rstrip().endswith("),")


def find(code: Code, is_gpu: bool) -> Iterator[Fact]:
    for offset, _ in code.find(("asm", "__asm__", "__asm")):
        opening = _OPENING.match(code.text, offset)
        template = opening and _TEMPLATE.match(code.text, opening.end())
        if not template or is_replaced(code, offset):
            continue
        text = "".join(code.strings_in(*template.span()))
        function = code.function_at(offset)
        on_device = (
            is_gpu
            and function is not None
            and function.is_device
            and "__host__" not in function.qualifiers
        )
        end = max(template.end(), code.text.find(";", template.end(), template.end() + 20000))
        if found := hardest_instruction(text, on_device or (is_gpu and code.in_macro(offset))):
            family, instruction = found
            yield kinds.Ptx(*code.at(offset, instruction, end=end), family)
        elif on_device and _MACRO.search(template[0]) and not _AMD.search(text):
            yield kinds.Ptx(*code.at(offset, "asm", until=end), "arithmetic")
