"""Resolves includes and imports to the repository's own files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from analyzer import kinds
from analyzer.knowledge.catalogue import lookup_header
from analyzer.linking.repository import File, Repository

_STANDARD = re.compile(
    r"(?:assert|complex|ctype|errno|float|limits|locale|math|memory|signal|string|time"
    r"|std(?:arg|def|int|io|lib))\.h"
)
_LONGEST_SUFFIX = 6
_MOST_CANDIDATES = 200


class Resolver:
    def __init__(self, paths: Iterable[str], spellings: Iterable[str] = ()) -> None:
        """`spellings` are the names in the project's includes."""
        self._paths = set(paths)
        self._prefixed = {tuple(name.split("/")[-2:]) for name in set(spellings)}
        self._by_suffix: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            suffix = ""
            for part in path.split("/")[: -_LONGEST_SUFFIX - 1 : -1]:
                suffix = f"{part}/{suffix}" if suffix else part
                self._by_suffix[suffix].append(path)
        self._module, self._header = cache(self._uncached_module), cache(self._uncached_header)

    def link(self, file: File) -> None:
        folder = file.folder
        file.headers = {
            _key(fact.symbol, fact.bracketed): path
            for fact in file.of(kinds.Include)
            if (path := self._header(folder, fact.symbol, fact.bracketed)) and path != file.path
        }
        modules = {self._module(folder, fact.symbol) or file.path for fact in file.of(kinds.Import)}
        file.includes = sorted(modules.union(file.headers.values()) - {file.path})

    def forget(self) -> None:
        """Free the indexes now: the caches refer back to this, which delays its collection."""
        del self._module, self._header

    def _uncached_header(self, folder: str, name: str, bracketed: bool) -> str | None:
        found = self._nearest(folder, name)
        if not found or "/" in name or not (_STANDARD.fullmatch(name) or lookup_header(name)):
            return found
        # `<cuda.h>` is the toolkit's and `<string.h>` is C's, even where the project has a header
        # of that name. So is "cuda.h" in another folder, where the project's goes by "lib/cuda.h".
        home = posixpath.dirname(found)
        has_prefix = home != folder and (posixpath.basename(home), name) in self._prefixed
        return None if bracketed or has_prefix else found

    def _uncached_module(self, folder: str, dotted: str) -> str | None:
        name = dotted.lstrip(".")
        climb = "../" * max(0, len(dotted) - len(name) - 1)
        parts = name.split(".")
        # The last part may be a name inside a module.
        for module in ("/".join(parts), "/".join(parts[:-1])):
            for ending in (".py", "/__init__.py"):
                if name != dotted:
                    found = posixpath.normpath(
                        posixpath.join(folder, climb, module or ".") + ending
                    )
                    if found in self._paths:
                        return found
                elif module and (near := self._nearest(folder, module + ending)):
                    root = near.removesuffix(module + ending)
                    if root == f"{folder}/" or f"{root}__init__.py" not in self._paths:
                        return near
        return None

    def _nearest(self, folder: str, name: str) -> str | None:
        beside = f"{folder}/{name}" if folder else name
        if "./" in name:
            beside, name = posixpath.normpath(beside), posixpath.normpath(name).rpartition("../")[2]
        if beside in self._paths:
            return beside
        if name.count("/") >= _LONGEST_SUFFIX:
            name = "/".join(name.split("/")[-_LONGEST_SUFFIX:])
        candidates = self._by_suffix.get(name, [])
        if not 1 < len(candidates) <= _MOST_CANDIDATES:
            return candidates[0] if len(candidates) == 1 else None
        return max(
            candidates,
            key=lambda path: len(posixpath.commonprefix((path, f"{folder}/"))),
        )


@lru_cache(maxsize=50_000)
def _key(name: str, bracketed: bool) -> tuple[str, bool]:
    """One object for all the files that include a header, to save memory."""
    return name, bracketed


def link_includes(repository: Repository) -> None:
    spellings = (fact.symbol for _, fact in repository.facts(kinds.Include))
    resolver = Resolver(repository.files, spellings)
    for file in repository.files.values():
        resolver.link(file)
    resolver.forget()


def closure(starts: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        for path in edges.get(pending.pop(), ()):
            if path not in reached:
                reached.add(path)
                pending.append(path)
    return reached


def forward(repository: Repository) -> dict[str, list[str]]:
    return {file.path: file.includes for file in repository.files.values()}


def backward(repository: Repository) -> dict[str, list[str]]:
    return reverse(repository.derive(forward))


def reverse(edges: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    sources = defaultdict(list)
    for source, paths in edges.items():
        for path in paths:
            sources[path].append(source)
    return dict(sources)


def includers(repository: Repository, path: str) -> set[str]:
    """The file, and every file that includes it, however indirectly."""
    return closure([path], repository.derive(backward))


def included_file(repository: Repository, file: File, fact: kinds.Include) -> File | None:
    path = file.headers.get((fact.symbol, fact.bracketed))
    return repository.files[path] if path else None
