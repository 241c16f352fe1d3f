"""Jupyter notebooks. Facts take the lines of the raw file, which is what people are shown."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages import native, python, shell
from analyzer.languages.lines import at, locate, relocate
from analyzer.spans import Excerpt, Lines


class _Row(NamedTuple):
    line: int
    """The line of the raw file."""
    code: str
    end: int
    """Where the row ends in the cells' text. Cutting a magic off its start does not move that."""


_PIECE = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|[^\\]++")
_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}:\n]')
_CUDA_CELL = re.compile(r"%%(?:cuda|cu|nvcc)\b|%%(?:write)?file\b.*\.(?:cuh?|cpp|cc|c|h)\s*$")
_SHELL_CELL = re.compile(r"%%(?:bash|sh|shell|script (?:ba)?sh)\b")
_PYTHON_CELL = re.compile(r"%%(?:time|timeit|capture|prun)\b|%%(?:write)?file\b.*\.py\s*$")
_SHELL_LINE = re.compile(r"(\s*+)(?:\w++\s*+=\s*+)?(?:!(?!=)|%(?=pip|conda|mamba|env))(.*)")
_MAGIC_LINE = re.compile(r"(\s*+)%(?:(?:time|timeit)\s++(.*)|[a-z%].*)")


def read(text: str) -> list[Fact]:
    sources = Excerpt(Lines(text))
    facts: list[Fact] = []
    program: list[_Row] = []
    script: list[_Row] = []
    for cell in list(_code_cells(text, sources)):
        first = cell[0].code
        if _CUDA_CELL.match(first):
            facts += _read_rows(lambda code: native.read(code, "cuda").facts, cell[1:], sources)
        elif _SHELL_CELL.match(first):
            script += cell[1:]
        elif not first.startswith("%%") or _PYTHON_CELL.match(first):
            for row in cell:
                if match := _SHELL_LINE.match(row.code):
                    script.append(row._replace(code=match[2]))
                    row = row._replace(code=f"{match[1]}pass")
                elif match := _MAGIC_LINE.match(row.code):
                    row = row._replace(code=match[1] + (match[2] or "pass"))
                program.append(row)
    facts += _read_rows(lambda code: python.read(code) + native.markers(code), program, sources)
    facts += _read_rows(shell.read, script, sources)
    return [kinds.EntryPoint(*at(1, "notebook")), *facts]


def _read_rows(read: Callable[[str], list[Fact]], rows: list[_Row], sources: Excerpt) -> list[Fact]:
    code = Excerpt(sources.lines)
    for row in rows:
        code.add(f"{row.code}\n", max(0, row.end - len(row.code)), row.end + 1)
    facts = locate(read(code.lines.text.removesuffix("\n")), code.lines)
    return [
        replace(fact, span=fact.span and sources.to_host(fact.span))
        for fact in relocate(facts, [row.line for row in rows] or [1], code)
    ]


def _code_cells(text: str, sources: Excerpt) -> Iterator[list[_Row]]:
    """Each code cell's rows, whose text goes to `sources`. A JSON parser gives no positions."""
    keys: list[str] = []
    line, string, in_value = 1, "", False
    cell: list[_Row] = []
    is_code = False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "[{":
            keys.append("")
            in_value = False
        elif token in "]}" and keys:
            if _in_cell(keys, 1):
                if is_code and cell:
                    yield cell
                cell, is_code = [], False
            keys.pop()
        elif token == ":" and keys:
            keys[-1], in_value = string, True
        else:
            string = token
            if in_value and _in_cell(keys, 1) and keys[-1] == '"cell_type"':
                is_code = token == '"code"'
            depth = 1 if in_value else 2
            if _in_cell(keys, depth) and keys[-depth] in ('"source"', '"input"'):
                cell += _rows(match, line, sources)
            in_value = False


def _rows(string: re.Match[str], line: int, sources: Excerpt) -> Iterator[_Row]:
    end, text = sources.length - 1, _decode(string[0])
    for piece in (
        _PIECE.finditer(string.string, string.start() + 1, string.end() - 1) if text else ()
    ):
        is_escape = piece[0].startswith("\\")
        sources.add(_decode(f'"{piece[0]}"') if is_escape else piece[0], *piece.span())
    for code in text.removesuffix("\n").split("\n"):
        yield _Row(line, code, end := end + 1 + len(code))


def _in_cell(keys: list[str], depth: int) -> bool:
    return len(keys) >= depth + 2 and keys[-depth - 2] == '"cells"'


def _decode(string: str) -> str:
    try:
        return (
            str(json.loads(string, strict=False))
            .encode(errors="replace")
            .decode()
            .replace("\r", "")
        )
    except ValueError:
        return ""
