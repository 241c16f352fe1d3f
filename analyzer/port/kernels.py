"""Edits inside code: inline PTX, clashes with HIP, `__CUDA_ARCH__`, status codes and launches."""

from analyzer import kinds
from analyzer.linking.includes import includers
from analyzer.linking.repository import File, Repository
from analyzer.port import dialect, header, ptx
from analyzer.port.draft import Draft, end_of, start_of
from analyzer.port.guards import Guards
from analyzer.report import Edit, Finding
from analyzer.rules.native.dialect import vector_names
from analyzer.sites import Assembly, Overload, Sites
from analyzer.spans import Span


class KernelEdits:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.helpers: dict[File, set[str]] = {}
        """The generated header's functions that each file's edits call."""
        self.need_macros: dict[File, None] = {}

    def replaces(self, file: File, finding: Finding) -> bool:
        """Whether a finding is PTX that has a safe replacement."""
        return finding.rule.startswith("ptx-") and any(
            (new := ptx.translate(statement)) and new.safe
            for statement in (file.sites.assembly if file.sites else ())
            if statement.span.line == finding.line
        )

    def edit(self, file: File, guards: Guards) -> None:
        if dialect.edit(self._draft, file):
            self.need_macros[file] = None
        if not (sites := file.sites):
            return
        for statement in sites.assembly:
            if guards.reaches(file, statement.guard):
                self._replace(file, statement)
        self._mark_functions(file, sites, guards)
        for overload in sites.overloads:
            if overload.is_marked:
                self.need_macros[file] = None
                line = range(overload.line, overload.line + 1)
                self._draft.settle(file, self._draft.findings_at(file, line, ("vector-op",)))
            elif self._clashes(overload) and guards.reaches(file, overload.guard):
                self.need_macros[file] = None
                self._add(
                    file, [Edit(overload.end, " OFFRAMP_PREFERRED")], overload.line, "vector-op"
                )
        for span, guard in sites.arch_values:
            if guards.reaches(file, guard):
                self.need_macros[file] = None
                value = Edit(span, f"OFFRAMP_CUDA_ARCH({guards.arch(file)})")
                self._add(file, [value], span.line, "cuda-arch-guard")
        for span, status in sites.status_scopes:
            if header.is_number(status):
                self._draft.add(file, [Edit(span, "")])
        for span, operator, guard in sites.pragmas:
            if guards.reaches(file, guard):
                self._draft.add(file, [Edit(span, operator)])
        for span, plain in sites.chevrons:
            fixes = [
                finding
                for finding in self._draft.reports[file.path].findings
                if finding.rule == "spaced-chevrons"
                and finding.line <= span.line <= finding.end_line
            ]
            if any(self._draft.is_open(file, finding) for finding in fixes):
                self._draft.add(file, [Edit(span, plain)], fixes)

    def _mark_functions(self, file: File, sites: Sites, guards: Guards) -> None:
        """Lets the other side call them too."""
        marks = dict.fromkeys(self._refused_unused(file, sites, guards), "OFFRAMP_HOST ")
        for function in sites.one_sided:
            if guards.is_only_in_pass(file, function.guard, function.on_device):
                marks[function.qualifiers] = "OFFRAMP_EITHER "
        if marks:
            self.need_macros[file] = None
            self._draft.add(file, [Edit(place, mark) for place, mark in marks.items()])

    def _refused_unused(self, file: File, sites: Sites, guards: Guards) -> list[Span]:
        """Once these are marked, what is left in a shared header fails only those who use it."""
        repository = self._draft.repository
        if not sites.early_errors or not _is_shared(repository, file):
            return []
        replaced = {s.span.line for s in sites.assembly if (new := ptx.translate(s)) and new.safe}
        return [
            error.qualifiers
            for error in sites.early_errors
            if error.line not in replaced
            and error.function not in repository.derive(_declared)
            and guards.reaches(file, error.guard)
        ]

    def _clashes(self, overload: Overload) -> bool:
        return not overload.alias or overload.alias in self._draft.repository.derive(vector_names)

    def _replace(self, file: File, statement: Assembly) -> None:
        if not (new := ptx.translate(statement)):
            return
        span, indent = statement.span, statement.indent
        if indent is None:
            self.need_macros[file] = None
            texts = {start_of(span): f"OFFRAMP_HIP_OR(({new.code}), ", end_of(span): ")"}
        else:
            first = Span(span.line, 1, span.line, 1)
            texts = {
                first: f"#ifdef __HIP__\n{indent}{new.code};\n#else\n",
                statement.after: "\n#endif",
            }
        self.helpers.setdefault(file, set()).update(new.helpers)
        self._add(file, [Edit(at, text, new.safe) for at, text in texts.items()], span.line, "ptx-")

    def _add(self, file: File, edits: list[Edit], line: int, rule: str) -> None:
        self._draft.add(file, edits, self._draft.findings_at(file, range(line, line + 1), (rule,)))


def _is_shared(repository: Repository, file: File) -> bool:
    users = repository.derive(includers, file.path) - {file.path}
    return sum(path.endswith(".cu") for path in users) > 1


def _declared(repository: Repository) -> set[str]:
    return {fact.symbol for _, fact in repository.facts(kinds.Prototype)}
