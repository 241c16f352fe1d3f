"""Lists in braces that only CUDA's vectors take.

Those are plain structs: members that a list leaves out are zero, members can be named, and an array
of them needs no inner braces. HIP's are classes, with constructors for all members or none,
and before ROCm 7 one that gives a single value to them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native.code import Code, WordFilter

VECTOR = (
    r"(?:(?:u?(?:char|short|int|long|longlong)|float|double)[1-4]"
    r"|cu(?:fft)?(?:Float|Double)?Complex)"
)
_vectors_among = WordFilter(re.compile(VECTOR).fullmatch)
_DECLARATOR = re.compile(r"[\s,]+\w+\s*(?P<bounds>(?:\[[^][;]*\]\s*){0,8})(?P<equals>=\s*)?\{")
_TEMPORARY = re.compile(r"\s*\)?\s*(?P<bounds>)(?P<equals>)\{")
_TYPE_AND_NAME = re.compile(r"\b(\w+)\s+\w+\s*(?:\[[^][]+\]\s*)*\Z")
_BUILT_IN = re.compile(r"u?int\d+_t|size_t|char|short|int|long|unsigned|float|double|bool")
_NUMBER = re.compile(r"-?\.?\d(?:[\w.]|(?<=[eE])[-+])*")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[fFuUlL]*")
_ZEROED = re.compile(rf"=\s*\{{\s*({_ZERO.pattern})\s*\}}")
_MEMBER = re.compile(r"\.([xyzw])\s*=\s*")
_BITS = "OFFRAMP_HALF_BITS("
_NO_BITS = re.compile(rf"\{{|\.[xy]|{re.escape(_BITS)}")
_LONGEST_LIST = 4000

_Range = tuple[int, int]


def find(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(_vectors_among(code.words)):
        width = int(word[-1]) if word[-1].isdigit() else 2
        found: dict[type[kinds.Respelling], list[kinds.Change]] = defaultdict(list)
        for head, items in _lists(code, offset, offset + len(word)):
            bounds = [size != "]" for size in re.findall(r"\[\s*(.)", head["bounds"])]
            if head["equals"] or bounds or len(items) != 1:
                found[kinds.ShortVectorList] += _changes(code, items, width, bounds)
            elif not _ZERO.fullmatch(code.text, *items[0]):
                found[kinds.LoneVectorValue] += _one_vector(code, items, width)
        for kind, changes in found.items():
            if changes:
                yield kind(*code.at(offset, word), tuple(changes))
    yield from _zeroed(code)
    yield from _half_bits(code)


def _lists(code: Code, start: int, position: int) -> Iterator[tuple[re.Match[str], list[_Range]]]:
    """The list of each variable that the type at `start` declares, or that of a temporary."""
    head = _TEMPORARY.match(code.text, position) or _DECLARATOR.match(code.text, position)
    while head:
        end = code.item_ranges(head.end(), head.end() + _LONGEST_LIST)[-1][1]
        is_body = ";" in code.text[head.end() : end]
        if is_body or code.text[end : end + 1] != "}" or code.directive_names(start, end):
            return
        yield head, _items(code, head.end(), end)
        head = _DECLARATOR.match(code.text, end + 1) if head.re is _DECLARATOR else None


def _zeroed(code: Code) -> Iterator[Fact]:
    """Another file may make the type a name for a vector."""
    for zero in _ZEROED.finditer(code.text):
        before = code.before(zero.start())
        head = _TYPE_AND_NAME.search(before)
        if head and not _BUILT_IN.fullmatch(head[1]) and not _vectors_among({head[1]}):
            site = code.at(zero.start() - len(before) + head.start(), head[1])
            yield kinds.ZeroedObject(*site, ((code.span(*zero.span(1)), ""),))


def _half_bits(code: Code) -> Iterator[Fact]:
    """The first member of CUDA's raw halves is their bits, and that of HIP's is their value."""
    found = list(code.find(("__half_raw", "__half2_raw")))
    if any("struct" in code.before(offset).split()[-2:] for offset, _ in found):
        return  # The file has types of its own by these names.
    for offset, word in found:
        changes: list[kinds.Change] = []
        for head, items in _lists(code, offset, offset + len(word)):
            is_whole = not head["bounds"] and len(items) == (2 if "2" in word else 1)
            for start, end in items if is_whole else ():
                if not _NO_BITS.match(code.text, start) and not _ZERO.fullmatch(
                    code.text, start, end
                ):
                    changes += (code.before_text(start), _BITS), (code.after_text(end), ")")
        if changes:
            yield kinds.HalfBits(*code.at(offset, word), tuple(changes))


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
