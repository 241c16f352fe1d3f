"""Which files the patch may edit, and which of them must be given the generated header."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from typing import Literal

from analyzer import kinds
from analyzer.facts import NATIVE_LANGUAGES
from analyzer.knowledge.catalogue import lookup
from analyzer.linking import ported
from analyzer.linking.includes import backward, closure, forward, included_file
from analyzer.linking.repository import File, Repository
from analyzer.linking.twins import written_for
from analyzer.port import header, layout
from analyzer.port.builds.existing import twins_behind_switch
from analyzer.port.draft import Draft
from analyzer.report import FileReport

_GPU_CODE = (
    kinds.Kernel,
    kinds.DeviceFunction,
    kinds.Launch,
    kinds.Name,
    kinds.LookAlike,
    kinds.Ptx,
    kinds.ToolkitGuard,
)
_NEEDS_NO_CUDA = re.compile(r"[\w.]+|(?:sys|GL)/.*")
# nvcc reads its runtime before any macro of the project's. HIP's uses such names itself.
_SHORT = re.compile(r"[A-Z]\w?|[a-z]+")
_FILE_NAME = re.compile(r"(?<![\w.+-])[\w.+-]+\.cu\b")
_SUBFOLDER = re.compile(r"add_subdirectory\s*\(\s*\"?(?:\$\{\w+\}/)?([\w./+-]+)", re.IGNORECASE)
_FOR_THE_HEADER = (
    "api-missing", "intrinsic-missing", "header-missing", "nvcc-only-header", "warp-", "ballot-32",
    "lane-mask-32", "ptx-arithmetic", "ptx-register", "ptx-warp", "ptx-memory",
)  # fmt: skip
_DEEPEST = 50


class Reach:
    def __init__(self, draft: Draft) -> None:
        self._engine, self._repository = draft.engine, draft.repository
        self._generated = self._repository.derive(layout.generated_files)
        self.translated = self._repository.derive(_only_built_by_pytorch) - self._generated.keys()
        missed = (path for path in self.translated if _pytorch_misses(draft.reports[path]))
        self.left_to_pytorch = self.translated - self._linked(missed)
        self._reports = draft.reports
        self.redirects = cache(self._redirects)
        self._starts: dict[File, Literal["header", "gpu code"] | None] = {}
        self.files = self._built()

    def includers(self, files: Iterable[File]) -> set[str]:
        return closure((file.path for file in files), self._repository.derive(backward))

    def compiled_with(self, files: Iterable[File]) -> list[File]:
        """Every file that shares a translation unit with one of these."""
        paths = self._linked(file.path for file in files)
        return [file for file in self.files if file.path in paths]

    def _linked(self, paths: Iterable[str]) -> set[str]:
        units = closure(paths, self._repository.derive(backward))
        return closure(units, self._repository.derive(forward))

    def unbuilt(self) -> Iterator[str]:
        """The vendored files that the patch leaves alone."""
        built = set(self.files)
        files = self._repository.files.values()
        return (file.path for file in files if file.scope == "vendored" and file not in built)

    def lacks_header(self, file: File) -> bool:
        """Whether the compiler starts at this file, and would meet GPU code before the header."""
        if file.path.lower().endswith(".cu"):
            # nvcc gives these its runtime and C's maths without being asked.
            return file.code_lines > 0 and self._first(file) != "header"
        if file.path in self._repository.derive(backward) or self._first(file) != "gpu code":
            return False
        if file.language == "cuda" or any((file.of(kinds.Kernel), file.of(kinds.Launch))):
            return True
        return bool(file.of(kinds.Name)) and file.path not in self._sees_toolkit

    @cached_property
    def _sees_toolkit(self) -> set[str]:
        return self.includers(filter(self.has_header, self.files))

    def has_header(self, file: File) -> bool:
        """Whether it includes a stand-in for a toolkit header, or is about to."""
        earlier = map(layout.is_compatibility_header, self.generated_in(file))
        return bool(self.redirects(file)) or any(earlier)

    def generated_in(self, file: File) -> list[File]:
        """The generated headers that an earlier patch made this file include."""
        included = file.includes if self._generated else ()
        return [self._generated[path] for path in included if path in self._generated]

    def _redirects(self, file: File) -> list[kinds.Include]:
        """The file's includes of toolkit headers that a generated header can stand in for."""
        if file.path in self.left_to_pytorch:
            return []
        findings = self._reports[file.path].findings
        unused = {finding.symbol for finding in findings if finding.rule == "unused-library"}
        return [
            fact
            for fact in file.of(kinds.Include)
            if (header.has_counterpart(fact.symbol) or fact.symbol in unused)
            and self._engine.macros.holds(fact.guard) is not False
            and fact.line not in (file.sites.in_strings if file.sites else ())
            and not self._finds_own_header(file, fact)
        ]

    def _finds_own_header(self, file: File, fact: kinds.Include) -> bool:
        found = included_file(self._repository, file, fact)
        beside = posixpath.join(file.folder, fact.symbol)
        return found is not None and (
            (found.scope == "own" and not _is_a_stub(found))
            or (not fact.bracketed and found.path == beside)
        )

    def _followed(self, file: File) -> Iterator[str]:
        redirects = self.redirects(file)
        for fact in file.of(kinds.Include):
            found = included_file(self._repository, file, fact)
            if found and fact not in redirects:
                yield found.path

    def _may_edit(self, file: File) -> bool:
        return (
            file.language in NATIVE_LANGUAGES
            and file.path not in self._generated
            and (not self._engine.excuse(file) or self._was_patched(file))
            and file.path not in self._repository.derive(written_for, "intel")
        )

    def _was_patched(self, file: File) -> bool:
        """What an earlier patch edited, or shut out, keeps its names in the generated headers."""
        return bool(self.generated_in(file)) or file.path in self._shut_out

    @cached_property
    def _shut_out(self) -> set[str]:
        if not self._generated:
            return set()
        unreached = partial(ported.unreached_headers, self._repository, self._engine.target)
        headers = unreached() - unreached(unpatched=True) - self._engine.twins.keys()
        return {path for path in headers if not self._engine.upstream(self._repository.files[path])}

    def _twins_in_use(self, files: list[File]) -> list[File]:
        """Headers that have a HIP version, where these files include the CUDA one all the same."""
        twins, holds = self._engine.twins, self._engine.macros.holds
        included = (
            included_file(self._repository, file, fact)
            for file in (files if twins else ())
            for fact in file.of(kinds.Include)
            if holds(fact.guard) is not False
        )
        return [file for file in included if file and file.path in twins]

    def _built(self) -> list[File]:
        """The project's own sources, and the vendored ones that they include or its build names."""
        files = self._repository.files
        native = [file for file in files.values() if self._may_edit(file)]
        native += twins_behind_switch(self._repository, self._engine.target.vendor)
        native = list(dict.fromkeys(native + self._twins_in_use(native)))
        is_named = self._repository.derive(_named_by_builds)
        roots = (file.path for file in native if file.scope != "vendored" or is_named(file))
        if all(file.scope != "vendored" for file in native):
            return native
        reached = closure(roots, {file.path: self._followed(file) for file in native})
        return [file for file in native if file.path in reached]

    def _first(self, file: File, depth: int = 0) -> Literal["header", "gpu code"] | None:
        """Which of the two the compiler meets first, from the top of this file."""
        if file not in self._starts:
            self._starts[file] = None  # Headers can include each other.
            self._starts[file] = self._find_first(file, depth) if depth < _DEEPEST else "gpu code"
        return self._starts[file]

    def _find_first(self, file: File, depth: int) -> Literal["header", "gpu code"] | None:
        lines = {fact.line for kind in _GPU_CODE for fact in file.of(kind)}
        lines.update(f.line for f in file.of(kinds.NvidiaGuard) if "CUDART_VERSION" in f.condition)
        lines.update(
            fact.line
            for fact in file.of(kinds.Macro)
            # A copy of a toolkit header is skipped once the generated one has defined its guard.
            if (_SHORT.fullmatch(fact.symbol) if fact.body else header.defines_guard(fact.symbol))
        )
        lines -= file.sites.in_strings if file.sites else set()
        first_use = min(lines, default=None)
        for fact in file.of(kinds.Include):
            if first_use is not None and fact.line > first_use:
                break
            is_reached = self._engine.macros.holds(fact.guard)
            found = included_file(self._repository, file, fact)
            if fact in self.redirects(file) or (
                found and found.path in self._generated and layout.is_compatibility_header(found)
            ):
                met: str | None = "header"
            elif found:
                met = self._first(found, depth + 1)
            else:
                is_plain = fact.bracketed and _NEEDS_NO_CUDA.fullmatch(fact.symbol)
                met = None if is_plain else "gpu code"
            if met == "header" and is_reached:
                return "header"
            if met == "gpu code" and is_reached is not False:
                return "gpu code"
        return "gpu code" if lines else None


def _is_a_stub(file: File) -> bool:
    """Whether it gives CUDA's names a meaning for builds with no GPU."""
    bodies = [fact.body for fact in file.of(kinds.Macro) if lookup(fact.symbol)]
    return bool(bodies) and not any("hip" in body for body in bodies)


def _pytorch_misses(report: FileReport) -> bool:
    """What PyTorch renames is handled already, so it is not open."""
    return any(f.is_work and f.rule.startswith(_FOR_THE_HEADER) for f in report.findings)


def _build_texts(repository: Repository) -> Iterator[tuple[File, str]]:
    """CMake's and Make's files that compile CUDA as it is."""
    for file in repository.files.values():
        if file.scope == "own" and file.sites and file.sites.text and not file.of(kinds.Hipified):
            yield file, file.sites.text


def _named_by_builds(repository: Repository) -> Callable[[File], bool]:
    names: set[str] = set()
    folders: set[str] = set()
    for file, text in _build_texts(repository):
        names.update(_FILE_NAME.findall(text))
        below = (posixpath.join(file.folder, folder) for folder in _SUBFOLDER.findall(text))
        folders.update(f"{posixpath.normpath(folder)}/" for folder in below)
    vendored = tuple(
        folder
        for folder in folders
        if (build := repository.files.get(f"{folder}CMakeLists.txt")) and build.scope == "vendored"
    )
    return lambda file: (
        file.path.endswith(".cu")
        and (posixpath.basename(file.path) in names or file.path.startswith(vendored))
    )


def _only_built_by_pytorch(repository: Repository) -> set[str]:
    translated = repository.derive(ported.translated_by_build)
    is_named = repository.derive(_named_by_builds)
    also = (
        path
        for path, file in (repository.files.items() if translated else ())
        if is_named(file) or (path.endswith(".cu") and path not in translated)
    )
    return translated - closure(also, repository.derive(forward))
