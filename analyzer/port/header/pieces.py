"""Reads the C++ under `pieces/`, and picks what a project needs.

A file opens with a comment and an `#if` that covers all of it. Lines that start with `//:` then
cut it into pieces:

    //: a b       defines a and b. It is chosen when the project or a chosen piece uses either.
    //: +a        adds to HIP's own `a`, such as an overload. Only the project's use chooses it.
    //: a if b c  is chosen only when the project also uses b or c.
    //: *         makes each line below a piece, named for the macro or function that it defines.
    //: +*        does the same, where each line adds to HIP's own function.

A piece must stand after the pieces that it uses, in the order of `includes.toml`.
"""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from analyzer.port.header import conversions, halves, instructions, legacy_blas

_FOLDER = Path(__file__).with_name("pieces")
_WRITTEN = {
    "bfloat16": halves.bfloat16,
    "blas_legacy": legacy_blas.pieces,
    "corrections": conversions.to_integers,
    "half": halves.half,
}
"""More pieces for these topics, which differ only in their types."""
_MARKER = re.compile(r"^//: (.*)\n", re.MULTILINE)
_COMMENT = re.compile(r"//.*")
_NAME = re.compile(r"\w+")
_DEFINED_ON_LINE = re.compile(r"#define (\w+)|(\w+)\(")


class Piece(NamedTuple):
    defines: tuple[str, ...]
    extends: tuple[str, ...]
    only_with: tuple[str, ...]
    code: str

    @property
    def uses(self) -> set[str]:
        return set(_NAME.findall(_COMMENT.sub("", self.code)))

    @property
    def text(self) -> str:
        """Functions get a name of our own, so that they never clash with one that HIP has."""
        macros = [
            f"#define {name} offramp_{name.lstrip('_')}\n"
            for name in self.defines
            if not name.lower().startswith("offramp")
            and re.search(rf"^(?!#|\s|//).*[ *&]{name}\(", self.code, re.MULTILINE)
        ]
        return "".join(macros) + self.code


class Topic(NamedTuple):
    opening: str
    pieces: tuple[Piece, ...]

    def text(self, chosen: Collection[Piece]) -> str:
        body = "".join(piece.text for piece in self.pieces if piece in chosen)
        return body and f"{self.opening}{body}#endif\n"


@cache
def topics() -> dict[str, Topic]:
    found = {}
    for path in sorted(_FOLDER.glob("*.h")):
        text = path.read_text(encoding="utf-8").removesuffix("#endif\n")
        more = _WRITTEN[path.stem]() if path.stem in _WRITTEN else ()
        opening, *rest = _MARKER.split(text + "".join(more))
        marked = zip(rest[::2], rest[1::2], strict=True)
        found[path.stem] = Topic(
            opening.rstrip() + "\n", tuple(p for marker, code in marked for p in _cut(marker, code))
        )
    return found


@cache
def defined() -> frozenset[str]:
    return frozenset(name for piece in _all() for name in piece.defines)


@cache
def triggers() -> frozenset[str]:
    return defined().union(*(piece.extends + piece.only_with for piece in _all()))


def scopes(name: str) -> set[str]:
    """A use of `cub::WarpScan::TempStorage` is also one of `cub::WarpScan` and of `cub`."""
    return set(accumulate(name.split("::"), "{}::{}".format))


def for_ptx(names: set[str]) -> Topic:
    """The helpers among these names that are written by rule. They go after every other piece."""
    lines = filter(None, map(instructions.write, sorted(names)))
    opening = "// What this project's PTX instructions compute.\n#ifdef __HIP__\n"
    return Topic(opening, tuple(_cut("*", "\n".join(lines))))


def choose(names: set[str], also: Collection[Piece]) -> set[Piece]:
    """The pieces for these names and `also` those, with the pieces that they use."""
    allowed = [p for p in _all() if not p.only_with or names.intersection(p.only_with)]
    chosen: set[Piece] = set()
    new = {*also, *(p for p in allowed if names.intersection(p.defines + p.extends))}
    while new:
        chosen |= new
        used = set().union(*(piece.uses for piece in new))
        new = {piece for piece in allowed if used.intersection(piece.defines)} - chosen
    return chosen


def _all() -> Iterator[Piece]:
    return (piece for topic in topics().values() for piece in topic.pieces)


def _cut(marker: str, code: str) -> Iterator[Piece]:
    if marker in ("*", "+*"):
        for line in code.splitlines():
            if name := _DEFINED_ON_LINE.search(_COMMENT.sub("", line)):
                yield from _cut(marker[:-1] + (name[1] or name[2]), line)
        return
    words, _, condition = marker.partition(" if ")
    yield Piece(
        defines=tuple(word for word in words.split() if word[0] != "+"),
        extends=tuple(word[1:] for word in words.split() if word[0] == "+"),
        only_with=tuple(condition.split()),
        code=code.rstrip() + "\n",
    )
