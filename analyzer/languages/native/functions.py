"""Finds function bodies by their braces, in macros and across conditionals too."""

import re
from typing import NamedTuple

from analyzer.languages.native.preprocessor import EDGE, ELSE, ENDIF, IF

_STRUCTURE = re.compile(f"[{{}}{IF}{ELSE}{ENDIF}]")
_HEAD_END = re.compile(
    r"\)(?:\s*+(?:const\b|noexcept\b|override\b|final\b|mutable\b|volatile\b|&|->[^)]*))*+\s*+\Z"
)
_CALL = re.compile(
    r"(operator\s*(?:\(\)|[^\s\w(]+)|(?<![\w#~])(?!template\b)[\w#~]++)"
    r"\s*+(?:<[^()]{0,200}>\s*)?\("
)
_NOT_A_NAME = re.compile(r"__\w+__$|__declspec|decltype|alignas|noexcept|requires|sizeof|enable_if")
_MACRO = re.compile(r"\b(?:_*[A-Z][A-Z0-9_]+|__(?!(?:host|device|(?:force|no)?inline)__)\w+)\b")
_TEMPLATE_PARAMETERS = re.compile(r"template\s*<((?:[^<>]|<[^<>]*+>){1,500}+)>")
_PARAMETER_NAME = re.compile(r"\w\s+(\w+)\s*(?:[,=]|$)")
_STATEMENTS = frozenset(("if", "for", "while", "switch", "catch"))
_LONGEST_HEAD = 4000


class Function(NamedTuple):
    start: int
    """The offset of its name."""
    body: int
    end: int
    name: str
    qualifiers: str
    """Everything before its name."""

    @property
    def is_kernel(self) -> bool:
        # Huawei's Ascend C borrows the keyword.
        return "__global__" in self.qualifiers and "__aicore__" not in self.qualifiers

    @property
    def is_device(self) -> bool:
        return self.is_kernel or "__device__" in self.qualifiers


def template_parameters(qualifiers: str) -> set[str]:
    lists = _TEMPLATE_PARAMETERS.findall(qualifiers)
    return {name for each in lists for name in _PARAMETER_NAME.findall(each)}


def macros_in(qualifiers: str) -> set[str]:
    """The words before a function's name that may stand for `__device__`."""
    if macros := set(_MACRO.findall(qualifiers)):
        for parameters in _TEMPLATE_PARAMETERS.findall(qualifiers):
            macros -= set(_MACRO.findall(parameters))
    return macros


def find(text: str) -> list[Function]:
    """The outermost functions, in order. Each branch of an `#if` starts at the same depth."""
    found: dict[int, Function] = {}
    saved: list[tuple[int, Function | None]] = []
    current: Function | None = None
    depth = previous = 0
    for match in _STRUCTURE.finditer(text):
        mark, offset = match[0], match.start()
        if mark == "{":
            if current:
                depth += 1
            else:
                current, depth = _function_opened_at(text, previous, offset), 1
            previous = offset + 1
        elif mark == "}":
            depth -= 1
            if current and not depth:
                found[current.start] = Function(*current[:2], offset + 1, *current[3:])
                current = None
            previous = offset + 1
        elif mark == IF:
            saved.append((depth, current))
        elif saved and mark == ELSE:
            depth, current = saved[-1]
        elif saved:
            saved.pop()
    if current:
        found.setdefault(current.start, current._replace(end=len(text)))
    return sorted(found.values())


def _function_opened_at(text: str, previous: int, brace: int) -> Function | None:
    floor = max(previous, brace - _LONGEST_HEAD)
    start = max(floor, text.rfind(";", floor, brace) + 1, text.rfind(EDGE, floor, brace) + 1)
    last = text.rfind(")", start, brace)
    if last < 0 or not _HEAD_END.match(text, last, brace):
        return None
    named = None
    for call in _CALL.finditer(text, start, brace):
        if not _NOT_A_NAME.match(call[1]):
            named = call
            # A macro call may stand before the name, or be the name.
            if not call[1].isupper():
                break
    if named is None or named[1] in _STATEMENTS:
        return None
    return Function(named.start(), brace, brace, named[1], text[start : named.start()])
