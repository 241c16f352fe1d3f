"""Credit for what is ported without a guard: alias shims and translation by the build."""

import re
from collections import defaultdict
from fnmatch import fnmatch
from posixpath import commonprefix

from analyzer import kinds
from analyzer.facts import NATIVE_LANGUAGES
from analyzer.knowledge.catalogue import lookup
from analyzer.knowledge.targets import Target
from analyzer.languages.native.preprocessor import NVIDIA_MACRO
from analyzer.linking.includes import backward, closure, forward, included_file, includers
from analyzer.linking.macros import Macros
from analyzer.linking.repository import File, Repository

HEADERS = (".h", ".hh", ".hpp", ".cuh", ".hu", ".hcu", ".inl")
_PATCH_FOLDER = re.compile(r"(?:.*/)?offramp\d*")


def shim_for(repository: Repository, target: Target, file: File, symbol: str) -> str | None:
    """The file that gives a CUDA name a meaning on the target, if this file is built with it."""
    for path in repository.derive(_shims, target).get(symbol, ()):
        covered = repository.derive(_built_with, target, path)
        if covered is None or file.path in covered:
            return path
    return None


def _shims(repository: Repository, target: Target) -> dict[str, list[str]]:
    macros = repository.derive(Macros, target)
    api = "|".join(target.platform.signs.api)

    def is_shim(fact: kinds.Definition) -> bool:
        if api and re.search(rf"\b(?:{api})", fact.body):
            return macros.holds(fact.guard) is not False
        return macros.is_chosen(fact.guard)

    shims = defaultdict(list)
    # The patch credits its own headers, since it knows what each one holds.
    defined = [
        (file, fact)
        for file, fact in (*repository.facts(kinds.Macro), *repository.facts(kinds.CudaDeclaration))
        if not is_from_patch(file)
    ]
    for file, fact in defined:
        if _is_cuda(fact.symbol) and is_shim(fact):
            shims[fact.symbol].append(file.path)
    # A header of aliases also fills the gaps: `#define __shfl_sync(m, v, l) __shfl(v, l)`.
    written = repository.derive(written_for_target, target)
    headers = written.union(*shims.values())
    forced = repository.derive(forced_on, target).keys() & written
    for file, fact in defined:
        is_built = file.path in forced and macros.holds(fact.guard) is not False
        if (is_built or (file.path in headers and not fact.guard)) and _is_cuda(fact.symbol):
            shims[fact.symbol].append(file.path)
    return shims


def is_from_patch(file: File) -> bool:
    return bool(file.of(kinds.Generated) and _PATCH_FOLDER.fullmatch(file.folder))


def _forcings(
    repository: Repository, target: Target
) -> list[tuple[File, kinds.ForcedInclude, str]]:
    """Each `-include` in the target's build, with the header that it names."""
    macros, found = repository.derive(Macros, target), []
    for build, fact in repository.facts(kinds.ForcedInclude):
        if fact.vendor in ("", target.vendor) and macros.holds(fact.guard) is not False:
            named = [path for path in repository.files if f"/{path}".endswith(f"/{fact.symbol}")]
            if near := max(named, key=lambda p: len(commonprefix((p, build.path))), default=None):
                found.append((build, fact, near))
    return found


def forced_on(repository: Repository, target: Target) -> dict[str, set[str]]:
    """By header, the files that `-include` puts it before: those of its build's folder."""
    edges = repository.derive(forward)
    forced: dict[str, set[str]] = defaultdict(set)
    for build, _, header in repository.derive(_forcings, target):
        # A script or a CMake module may build any part of the project.
        is_local = build.language == "make" or build.path.endswith("CMakeLists.txt")
        below = f"{build.folder}/".lstrip("/") if is_local else ""
        files = closure((path for path in repository.files if path.startswith(below)), edges)
        for path in closure([header], edges):
            forced[path] |= files
    return dict(forced)


def written_for_target(repository: Repository, target: Target) -> set[str]:
    """Headers that name the target's own, or that only its build forces in."""
    macros, starts = repository.derive(Macros, target), target.platform.signs.headers
    naming = {
        file.path
        for file, fact in repository.facts(kinds.Include)
        if fact.symbol.startswith(starts) and macros.holds(fact.guard) is not False
        if not is_from_patch(file)
    }
    chosen = (
        header
        for _, fact, header in repository.derive(_forcings, target)
        if fact.vendor or macros.is_chosen(fact.guard)
    )
    return naming | closure(chosen, repository.derive(forward))


def _is_cuda(name: str) -> bool:
    return bool(lookup(name) or NVIDIA_MACRO.fullmatch(name))


def _built_with(repository: Repository, target: Target, path: str) -> set[str] | None:
    """None for a header that nothing is seen to use, since a build must force it on every file."""
    forced = repository.derive(forced_on, target).get(path, set())
    if not forced and path not in repository.derive(backward) and path.endswith(HEADERS):
        return None
    return forced | closure(repository.derive(includers, path), repository.derive(forward))


def unreached_headers(repository: Repository, target: Target, unpatched: bool = False) -> set[str]:
    """Headers that are included only where the target's build never goes.

    With `unpatched`, no test of NVIDIA's macros shuts one out, since the patch edits those.
    """
    macros = repository.derive(Macros, target)

    def is_shut(guard: str) -> bool:
        return macros.holds(guard) is False and not (unpatched and NVIDIA_MACRO.search(guard))

    edges = dict(repository.derive(forward))
    cut = set()
    for file in {f for f, fact in repository.facts(kinds.Include) if is_shut(fact.guard)}:
        taken = (f for f in file.of(kinds.Include) if not is_shut(f.guard))
        edges[file.path] = [h.path for f in taken if (h := included_file(repository, file, f))]
        cut |= set(file.includes) - set(edges[file.path])
    if not cut:
        return set()
    behind = {path for path in closure(cut, edges) if path.endswith(HEADERS)}
    return behind - closure(repository.files.keys() - behind, edges)


def translated_by_build(repository: Repository) -> set[str]:
    """The sources that PyTorch, or a script of the project's, translates as it builds them."""
    native = [path for path, file in repository.files.items() if file.language in NATIVE_LANGUAGES]
    sources: set[str] = set()
    for script in {file for file, _ in repository.facts(kinds.Hipified) if file.scope == "own"}:
        folder = script.folder
        named = {fact.symbol.lstrip("./") for fact in script.of(kinds.ExtensionSource)}
        globs = {name for name in named if "*" in name}
        endings = tuple(f"/{name}" for name in named - globs)
        found = [
            path
            for path in native
            if f"/{path}".endswith(endings)
            or (path.startswith(folder) and any(fnmatch(f"/{path}", f"*/{glob}") for glob in globs))
        ]
        below = f"{folder}/" if folder else ""
        sources.update(found or (path for path in native if path.startswith(below)))
    inline = repository.facts(kinds.TorchExtension)
    return closure(sources, repository.derive(forward)) | {
        file.path for file, fact in inline if fact.symbol.endswith("load_inline")
    }
