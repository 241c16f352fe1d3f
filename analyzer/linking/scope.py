"""Tells the project's own code from vendored and generated code."""

import re
from collections.abc import Callable
from functools import lru_cache

from analyzer import kinds
from analyzer.errors import InputError
from analyzer.knowledge.catalogue import lookup_header
from analyzer.linking.repository import File, Repository
from analyzer.linking.vendored import adopt_built

_VENDOR_FOLDER = re.compile(
    r"(?:^|/)(?:(?:third|3rd)[-_]?part(?:y|ies)|externals?|extern|vendor(?:ed)?|_?deps|submodules)/",
    re.IGNORECASE,
)
# A header that only a copy of the library has. At the top, it is the library's own repository.
_LIBRARY_COPY = re.compile(
    r"(.+/)include/(?:cutlass/cutlass\.h|cute/tensor\.hpp|cudnn_frontend\.h)$"
    r"|(.+/(?:cub|thrust)/)(?<!include/cub/)(?:cub\.cuh|device_vector\.h)$"
    r"|(.+/Eigen/)src/Core/MatrixBase\.h$"
)
_NAMES_IN_A_COPY = 40
_TRANSLATOR_OUTPUT = re.compile(r"\.pb\.(?:h|cc)$|_pb2\.py$|\.cudafe1\.")


def matcher(lines: list[str]) -> Callable[[str], bool]:
    """A test of a path against patterns as in `.gitignore`."""
    if not lines:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # Slow to load, and most repositories have no patterns.

    try:
        return GitIgnoreSpec.from_lines(lines).match_file
    except ValueError as error:
        raise InputError(f"offramp.toml has a pattern that cannot be used: {error}") from error


def assign_scopes(repository: Repository) -> None:
    config = repository.config
    own, vendored, generated = map(matcher, (config.own, config.vendored, config.generated))
    copies = tuple(m[1] or m[2] or m[3] for m in map(_LIBRARY_COPY.match, repository.files) if m)
    submodules = tuple(f"{fact.symbol}/" for _, fact in repository.facts(kinds.Submodule))
    # A Julia package keeps its own native code in `deps/`.
    own_deps = "deps" if "Project.toml" in repository.files else ""
    homes = {}
    marked = {file for file, _ in repository.facts(kinds.Generated)}
    for path, file in repository.files.items():
        if own(path):
            continue
        if vendored(path):
            file.scope = "vendored"
        elif generated(path):
            file.scope = "generated"
        elif path.startswith(copies) or _is_toolkit_header(file):
            file.scope = "vendored"
        elif _is_vendors(file.folder.removeprefix(own_deps)) or path.startswith(submodules):
            file.scope = "vendored"
            if file not in marked:
                homes[path] = _home(path, submodules)
        elif file in marked or _TRANSLATOR_OUTPUT.search(path):
            file.scope = "generated"
    adopt_built(repository, homes)


def _home(path: str, submodules: tuple[str, ...]) -> str:
    """The innermost library that holds a vendored file."""
    starts = [match.end() for match in _VENDOR_FOLDER.finditer(path)]
    homes = [path[:start] + path[start:].partition("/")[0] for start in starts]
    return max(homes + [one[:-1] for one in submodules if path.startswith(one)], key=len)


@lru_cache(maxsize=1000)
def _is_vendors(folder: str) -> bool:
    return bool(_VENDOR_FOLDER.search(f"{folder}/"))


def _is_toolkit_header(file: File) -> bool:
    """A copy or stub of one of NVIDIA's headers, and not just a header with the same name."""
    name = file.path.rpartition("/")[2]
    declared = [fact for fact in file.of(kinds.CudaDeclaration) if "hip" not in fact.body]
    if not (declared and name.endswith(".h")):
        return False
    return len(declared) >= (1 if lookup_header(name) else _NAMES_IN_A_COPY)
