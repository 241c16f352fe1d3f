"""What a project's build for HIP needs, and its build for NVIDIA does not name."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from analyzer import kinds
from analyzer.languages.native.preprocessor import NVIDIA_MACRO
from analyzer.linking.includes import closure, included_file
from analyzer.linking.repository import Repository
from analyzer.port.draft import Draft
from analyzer.port.header import file_for
from analyzer.port.switches import own_switches

_CXX_SOURCE = re.compile(r"[\w.+-]+\.(?:cpp|cc|cxx)", re.ASCII)


class Needs(NamedTuple):
    macros: list[str]
    libraries: list[str]
    as_hip: list[str]
    """The names of C++ sources that only HIP's compiler can build."""

    @classmethod
    def of(cls, draft: Draft, headers: Iterable[str]) -> "Needs":
        # NVTX 3 is headers alone, so a build that uses it names no library to translate.
        libraries = ["roctx64"] if any("roctx.h" in text for text in headers) else []
        return cls(own_switches(draft), libraries, draft.repository.derive(_users_of_thrust))

    @property
    def defines(self) -> str:
        return "".join(f" -D{name}" for name in self.macros)


def _users_of_thrust(repository: Repository) -> list[str]:
    """g++ takes NVIDIA's Thrust, and not ROCm's. It never sees an include that is for nvcc."""
    includes = repository.facts(kinds.Include)
    users = [
        file.path
        for file, fact in includes
        if _is_thrust(fact) and (file.scope == "own" or file.path.endswith(file_for(fact.symbol)))
    ]
    if not users:
        return []
    includers = defaultdict(list)
    for file, fact in includes:
        if _is_for_host(fact) and (header := included_file(repository, file, fact)):
            includers[header.path].append(file.path)
    names = map(posixpath.basename, closure(users, includers))
    return sorted(set(filter(_CXX_SOURCE.fullmatch, names)))


def _is_thrust(include: kinds.Include) -> bool:
    return include.symbol.startswith("thrust/") and _is_for_host(include)


def _is_for_host(include: kinds.Include) -> bool:
    return not NVIDIA_MACRO.search(include.guard)
