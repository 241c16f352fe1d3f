"""What stands in for each of the toolkit's headers."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from analyzer.knowledge.catalogue import lookup_header
from analyzer.port.header import renames

RUNTIME = "cuda_runtime.h"
MAIN = "compat.h"


class StandIn(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`includes.toml` explains the fields."""

    matches: str = ""
    needed_by: str = ""
    settings: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    hip: tuple[str, ...] = ()
    brings: tuple[str, ...] = ()
    guards: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()


def has_counterpart(include: str) -> bool:
    return stand_in(include) is not None


def file_for(include: str) -> str:
    """The generated file to include instead. Without a counterpart, it declares nothing on AMD."""
    if include == RUNTIME:
        return MAIN
    return "compat_" + re.sub(r"\W", "_", re.sub(r"\.(h|cuh)$", "", include)) + ".h"


@lru_cache(maxsize=50_000)
def stand_in(include: str) -> StandIn | None:
    if include in _table():
        return _table()[include]
    for name, listed in _table().items():
        if listed.matches and re.fullmatch(listed.matches, include, re.VERBOSE):
            return StandIn(brings=(name,))
    entry = lookup_header(include)
    if entry and entry.hip and entry.hip != include and renames.is_drop_in(entry):
        return StandIn(hip=(entry.hip,))
    return None


def is_needed(include: str, names: Iterable[str]) -> bool:
    """Whether a header that another one brings along is worth its time in the compiler."""
    pattern = _table()[include].needed_by
    return not pattern or any(re.fullmatch(pattern, name) for name in names)


def defines_guard(macro: str) -> bool:
    return macro in _guards()


def is_brought_for(name: str) -> bool:
    return _any_needed_by().fullmatch(name) is not None


@cache
def _guards() -> set[str]:
    return {macro for row in _table().values() for macro in row.guards}


@cache
def _any_needed_by() -> re.Pattern[str]:
    return re.compile("|".join(row.needed_by for row in _table().values() if row.needed_by))


@cache
def _table() -> dict[str, StandIn]:
    text = Path(__file__).with_name("includes.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, StandIn])
