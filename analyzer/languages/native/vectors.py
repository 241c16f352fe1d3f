"""Lists in braces that only CUDA's vectors take.

Those are plain structs: members that a list leaves out are zero, members can be named, and an array
of them needs no inner braces. HIP's are classes, with constructors for all members or none.
"""

import re
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native.code import Code, WordFilter

VECTOR = r"(?:u?(?:char|short|int|long|longlong)|float|double)[1-4]"
_vectors_among = WordFilter(re.compile(VECTOR).fullmatch)
_DECLARATOR = re.compile(r"[\s,]+\w+\s*(?P<bounds>(?:\[[^][;]*\]\s*){0,8})(?P<equals>=\s*)?\{")
_NUMBER = re.compile(r"-?\.?\d(?:[\w.]|(?<=[eE])[-+])*")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[fFuUlL]*")
_MEMBER = re.compile(r"\.([xyzw])\s*=\s*")
_LONGEST_LIST = 4000

_Range = tuple[int, int]


def find(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(_vectors_among(code.words)):
        changes: list[kinds.Change] = []
        position = offset + len(word)
        while head := _DECLARATOR.match(code.text, position):
            end = code.item_ranges(head.end(), head.end() + _LONGEST_LIST)[-1][1]
            if code.text[end : end + 1] != "}" or code.directive_names(offset, end):
                break
            items, position = _items(code, head.end(), end), end + 1
            if head["equals"] or head["bounds"] or len(items) > 1:
                bounds = re.findall(r"\[\s*(.)", head["bounds"])
                changes += _changes(code, items, int(word[-1]), [size != "]" for size in bounds])
        if changes:
            yield kinds.ShortVectorList(*code.at(offset, word), tuple(changes))


def _items(code: Code, start: int, end: int) -> list[_Range]:
    """Without the space around them, or the empty one after a last comma."""
    texts = ((first, code.text[first:last]) for first, last in code.item_ranges(start, end))
    return [
        (first + len(text) - len(text.lstrip()), first + len(text.rstrip()))
        for first, text in texts
        if text.strip()
    ]


def _changes(
    code: Code, items: list[_Range], width: int, bounds: list[bool]
) -> Iterator[kinds.Change]:
    """`bounds` tells, for each dimension of an array, whether its size is written."""
    texts = [code.text[start:end] for start, end in items]
    if not items:
        return
    if not bounds:
        yield from _one_vector(code, items, width)
    elif not all(map(_NUMBER.fullmatch, texts)):
        # After an item without braces, the next may belong to any dimension.
        for (start, end), text in zip(items, texts, strict=True):
            if text.startswith("{"):
                yield from _changes(code, _items(code, start + 1, end - 1), width, bounds[1:])
            elif len(bounds) > 1 or _NUMBER.fullmatch(text):
                return
    elif bounds[0] and len(items) == 1 and _ZERO.fullmatch(texts[0]):
        yield code.span(*items[0]), ""
    elif len(bounds) == 1:
        for first in range(0, len(items), width):
            vector = items[first : first + width]
            yield code.before_text(vector[0][0]), "{"
            yield code.after_text(vector[-1][1]), ", 0" * (width - len(vector)) + "}"


def _one_vector(code: Code, items: list[_Range], width: int) -> Iterator[kinds.Change]:
    named = [match for item in items if (match := _MEMBER.match(code.text, *item))]
    if named and [match[1] for match in named] != list("xyzw"[: len(items)]):
        return
    only = code.text[slice(*items[0])] if len(items) == 1 and not named else None
    if only and _ZERO.fullmatch(only):
        yield code.span(*items[0]), ""
    elif not only or _NUMBER.fullmatch(only):  # Anything else alone may be a vector to copy.
        for match in named:
            yield code.source.span(*map(code.source_offset, match.span())), ""
        if absent := max(0, width - len(items)):
            yield code.after_text(items[-1][1]), ", 0" * absent
