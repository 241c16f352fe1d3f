"""Declarations and launches that nvcc accepts and Clang takes only in another spelling."""

import re
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native.code import Code

_RESTRICTS_A_VALUE = re.compile(r"\w+[ \t]*(?=(?:\s*[\w:]+){0,4}\s*\*|(?:\s*[\w:]++){2,4}\s*\[)")
_SHARED_AND_DEVICE = re.compile(r"__device__[ \t]+(?=__shared__\b)")
_LASTS = re.compile(r"\b(?:static|extern)\b")
_AFTER_POINTER = re.compile(r"[*&]\s*(?:(?:const|volatile)\s+)*$")
_ALIGNAS = re.compile(r"alignas\s*\((?:[^()\n]|\([^()\n]*\))*\)[ \t]*(?=[A-Za-z_])")
_INDEX_COPY = re.compile(r"uint3[\s&]+\w+\s*[=(]\s*(threadIdx|blockIdx|blockDim|gridDim)\s*[;,)]")
_LAUNCH = re.compile(r"<\s*<\s*<([^;]{0,400}?)>\s*>\s*>")
_STORED = re.compile(r".*\b__(?:shared|constant|device)__\b(?!.*\b(?:struct|union|class)\b).*")


def find(code: Code) -> Iterator[Fact]:
    yield from _qualifiers(code)
    yield from _index_copies(code)
    for launch in _LAUNCH.finditer(code.text):
        for start, end in code.item_ranges(*launch.span(1))[:2]:
            if (item := code.text[start:end].lstrip()).startswith("{"):
                named = code.before_text(end - len(item)), "dim3"
                yield kinds.BracedLaunch(*code.at(end - len(item), "{", until=end), (named,))


def _index_copies(code: Code) -> Iterator[Fact]:
    for offset, _ in code.find(("uint3",)):
        if match := _INDEX_COPY.match(code.text, offset):
            yield kinds.IndexCopy(*code.at(match.start(1), match[1]))


def _qualifiers(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(("__restrict__", "__restrict")):
        match = _RESTRICTS_A_VALUE.match(code.text, offset)
        if match and not _AFTER_POINTER.search(code.text[max(0, offset - 40) : offset]):
            # nvcc ignores it there, so moving it behind the star would change what nvcc emits.
            yield kinds.MisplacedQualifier(*code.at(offset, word), (_removal(code, match),))
    for match in _SHARED_AND_DEVICE.finditer(code.text) if "__shared__" in code.words else ():
        if code.function_at(match.start()) and not _LASTS.search(code.statement(match.start())):
            site = code.at(match.start(), "__device__")
            yield kinds.MisplacedQualifier(*site, (_removal(code, match),))
    for offset, word in code.find(("alignas",)):
        before, match = code.before(offset).lstrip(), _ALIGNAS.match(code.text, offset)
        if match and _STORED.fullmatch(before):
            moved = code.before_text(offset - len(before)), f"{match[0].rstrip()} "
            yield kinds.MisplacedQualifier(*code.at(offset, word), (moved, _removal(code, match)))


def _removal(code: Code, match: re.Match[str]) -> kinds.Change:
    return code.source.span(*map(code.source_offset, match.span())), ""
