"""Helpers for the readers that work line by line."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from analyzer.facts import Fact

ANCHOR_LENGTH = 200

_HASH_COMMENT = re.compile(r"""(?<![\w\\])(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|(?<!\S)(#.*)""")


def fact_at(kind: str, line: int, symbol: str, code: str, detail: str = "") -> Fact:
    """A fact on one line, anchored by that line's `code`."""
    return Fact(kind, line, line, symbol[:ANCHOR_LENGTH], detail, anchor=anchor(code))


def anchor(code: str) -> str:
    # White space goes first, so that reformatting cannot move the cut.
    return "".join(code[: ANCHOR_LENGTH * 8].split())[:ANCHOR_LENGTH]


def numbered(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(text.split("\n"), 1)


def without_comments(text: str) -> str:
    """Text without its `#` comments. A `#` inside a word or in quotes starts none."""
    if "#" not in text:
        return text
    return _HASH_COMMENT.sub(lambda match: "" if match[1] else match[0], text)


def blank(match: re.Match[str]) -> str:
    """What replaces a match so that the lines after it keep their numbers."""
    return "\n" * match[0].count("\n")


def relocate(facts: list[Fact], lines: Sequence[int]) -> list[Fact]:
    """Move facts from embedded text to its host, where line n is the host's `lines[n - 1]`."""
    last = len(lines)
    return [
        replace(
            fact,
            line=lines[min(fact.line, last) - 1],
            end_line=lines[min(fact.end_line, last) - 1],
        )
        for fact in facts
    ]


def count_code(lines: Sequence[str], comments: tuple[str, ...] = ("#",)) -> int:
    return len([line for line in map(str.lstrip, lines) if line and not line.startswith(comments)])
