"""Points a file's toolkit includes at the generated headers."""

import posixpath
from collections.abc import Callable, Collection

from analyzer import kinds
from analyzer.linking.includes import closure, forward
from analyzer.linking.repository import File, Repository
from analyzer.port import header, layout
from analyzer.port.draft import Draft, end_of, start_of
from analyzer.port.reach import Reach
from analyzer.report import Edit
from analyzer.spans import Span

_HIP = "defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)"
_ON_HIP = f"#if {_HIP}\n"
_RULES = (
    "api-",
    "header-missing",
    "nvcc-only-header",
    "monitoring-api",
    "libcudacxx",
    "thrust-system",
    "unused-library",
)


class Includes:
    def __init__(self, draft: Draft, folder: str, reach: Reach) -> None:
        self._draft, self._folder, self._reach = draft, folder, reach
        self._is_moved = _moved(draft.repository, reach)

    def redirect(self, file: File, fact: kinds.Include) -> None:
        """The line stays one line, so no other moves."""
        name, new = fact.span, self._quoted(file, header.file_for(fact.symbol))
        if name is None or name.line != name.end_line:
            return
        whole = Span(name.line, name.column - 1, name.line, name.end_column + 1)
        edits = [Edit(whole, new)]
        if self._is_moved(file):
            edits = [
                Edit(Span(name.line, 1, name.line, 1), f"{_ON_HIP}#include {new}\n#else\n"),
                Edit(end_of(whole), "\n#endif"),
            ]
        fixes = self._draft.findings_at(file, range(fact.line, fact.line + 1), _RULES)
        self._draft.add(file, edits, fixes)

    def pass_tests(self, file: File) -> None:
        """A `__has_include` of a header that the file now has a stand-in for must hold on HIP."""
        redirected = {fact.symbol for fact in self._reach.redirects(file)}
        for span, name in file.sites.header_tests if file.sites else ():
            if name in redirected:
                edits = [Edit(start_of(span), "("), Edit(end_of(span), f" || {_HIP})")]
                self._draft.add(file, edits)

    def add_at_top(
        self, file: File, needs_header: bool, needs_macros: bool, tests_a_switch: bool
    ) -> None:
        text = self._line(file, header.MAIN) * needs_header
        # nvcc includes its runtime in every .cu file, and elsewhere it must not be added.
        if text and (not file.path.lower().endswith(".cu") or self._is_moved(file)):
            text = f"{_ON_HIP}{text}#endif\n"
        if tests_a_switch and not self._includes(file, layout.SWITCHES):
            line = self._line(file, layout.SWITCHES)
            text += f"{_ON_HIP}{line}#endif\n" if self._is_moved(file) else line
        if needs_macros and not self._has_macros(file):
            # Where the file cannot reach another, it holds the macros itself.
            text += layout.macros() if self._is_moved(file) else self._line(file, layout.MACROS)
        if text and file.sites:
            self._draft.add(file, [Edit(file.sites.top, text)])

    def _has_macros(self, file: File) -> bool:
        holds_them = any(f.symbol == "OFFRAMP_MACROS_H" for f in file.of(kinds.Macro))
        return holds_them or self._includes(file, layout.MACROS)

    def _includes(self, file: File, name: str) -> bool:
        return any(other.path.endswith(name) for other in self._reach.generated_in(file))

    def _line(self, file: File, name: str) -> str:
        return f"#include {self._quoted(file, name)}\n"

    def _quoted(self, file: File, name: str) -> str:
        return f'"{layout.path_from(file, posixpath.join(self._folder, name))}"'


def _moved(repository: Repository, reach: Reach) -> Callable[[File], bool]:
    """Tells a file that NVIDIA's build compiles away from its folder, and so from the headers.

    Those are templates, sources for a run-time compiler, and whatever Bazel copies to its sandbox.
    """
    if any(
        file.language == "bazel" and file.scope == "own" and file.facts
        for file in repository.files.values()
    ):
        return lambda _: True
    loaded: Collection[str] = ()
    if _compiles_at_run_time(repository):
        launching = reach.includers(file for file, _ in repository.facts(kinds.Launch))
        sources = (f.path for f in reach.files if f.language == "cuda" and f.path not in launching)
        loaded = closure(sources, repository.derive(forward))
    return lambda file: file.path in loaded or file.path.endswith(layout.TEMPLATES)


def _compiles_at_run_time(repository: Repository) -> bool:
    return any(
        fact.symbol.startswith(("nvrtc", "jitify", "cupy", "pycuda", "cuda.core"))
        for kind in (kinds.Include, kinds.Import)
        for _, fact in repository.facts(kind)
    )
