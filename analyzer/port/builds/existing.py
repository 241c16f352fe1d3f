"""Which of a project's CMake and Make files build for HIP already, and which can get the switch."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from analyzer.linking.ported import is_from_patch
from analyzer.linking.repository import File, Repository
from analyzer.linking.twins import twins, written_for
from analyzer.port.builds import cmake, make

_HAS_A_SWITCH = re.compile(
    r"USE_(?:HIP|ROCM)|hipcc|ROCM_(?:PATH|HOME)|LANGUAGE\w* HIP|\(\s*(?:HIP|hip)\b"
)
_MADE_BY_A_TOOL = (".am", ".in")


def text_of(file: File) -> str:
    return file.sites.text if file.sites else ""


def is_editable(file: File) -> bool:
    return bool(text_of(file)) and not (file.path.endswith(_MADE_BY_A_TOOL) or is_from_patch(file))


def is_patched(file: File) -> bool:
    return (cmake.is_patched if file.language == "cmake" else make.is_patched)(text_of(file))


def builds_for_hip(repository: Repository) -> bool:
    """Whether the project had a switch before any patch."""
    builds = repository.derive(_builds)
    if any(is_patched(file) for file in builds if file.language == "cmake"):
        return False
    return any(map(_has_a_switch, builds))


def switchable(repository: Repository, vendor: str) -> list[File]:
    """The files that have the patch's switch or may get it.

    Each Makefile is a build of its own, and all CMake files are one. A build is left where all its
    `.cu` files have a HIP version.
    """
    builds = list(filter(is_editable, repository.derive(_builds)))
    twinned, alone = repository.derive(_source_folders, vendor)
    replaced = twinned - alone
    lists = [file for file in builds if file.language == "cmake"]
    if not any(map(is_patched, lists)) and ("" in replaced or any(map(_has_a_switch, lists))):
        lists = []
    makefiles = (file for file in builds if file.language == "make" and not _has_a_switch(file))
    return [*lists, *(file for file in makefiles if file.folder not in replaced)]


def twins_behind_switch(repository: Repository, vendor: str) -> list[File]:
    """Files that have a HIP version, where the switch builds them beside files that have none."""
    _, alone = repository.derive(_source_folders, vendor)
    builds = repository.derive(switchable, vendor)
    folders = {file.folder for file in builds if file.folder in alone and _compiles_cuda(file)}
    paths = repository.derive(twins, vendor)
    return [repository.files[path] for path in paths if not folders.isdisjoint(_above([path]))]


def _builds(repository: Repository) -> list[File]:
    own = (file for file in repository.files.values() if file.scope == "own")
    return [file for file in own if file.language in ("cmake", "make") and not is_from_patch(file)]


def _has_a_switch(file: File) -> bool:
    return bool(_HAS_A_SWITCH.search(text_of(file))) and not is_patched(file)


def _compiles_cuda(file: File) -> bool:
    if file.language == "cmake":
        return is_patched(file) or cmake.Script(text_of(file)).uses_cuda
    return "nvcc" in text_of(file).lower()


def _source_folders(repository: Repository, vendor: str) -> tuple[set[str], set[str]]:
    """The folders above `.cu` files that have a HIP version, and above those that have none."""
    if not (twinned := repository.derive(twins, vendor)):
        return set(), set()
    sources = {path for path in repository.files if path.endswith(".cu")}
    alone = sources - twinned.keys() - repository.derive(written_for, vendor)
    return set(_above(sources & twinned.keys())), set(_above(alone))


def _above(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        while path:
            yield (path := posixpath.dirname(path))
