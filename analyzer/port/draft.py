"""A patch while it is being put together: edits, and the findings that they fix."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from msgspec.structs import replace

from analyzer.estimate.pricing import dismiss
from analyzer.linking.repository import File
from analyzer.report import Edit, FileReport, Finding
from analyzer.rules.engine import Engine
from analyzer.spans import Span

APPLIED = "Offramp's patch covers it."

Safety = Literal["safe", "unsafe"]


def start_of(span: Span) -> Span:
    return Span(span.line, span.column, span.line, span.column)


def end_of(span: Span) -> Span:
    return Span(span.end_line, span.end_column, span.end_line, span.end_column)


class Draft:
    def __init__(self, engine: Engine, reports: Sequence[FileReport]) -> None:
        self.engine, self.repository, self.target = engine, engine.repository, engine.target
        self.reports = {report.path: report for report in reports}
        self.notes: list[str] = []
        self._loose: dict[str, list[Edit]] = defaultdict(list)
        self._fixed: dict[str, dict[str, tuple[Edit, ...]]] = defaultdict(dict)
        self._settled: dict[str, set[str]] = defaultdict(set)
        self._by_line: dict[str, dict[int, list[Finding]]] = {}

    def findings_at(self, file: File, lines: range, rules: tuple[str, ...]) -> list[Finding]:
        """Those whose rule starts with one of `rules`."""
        if file.path not in self._by_line:
            self._by_line[file.path] = defaultdict(list)
            for finding in self.reports[file.path].findings:
                self._by_line[file.path][finding.line].append(finding)
        found = (finding for line in lines for finding in self._by_line[file.path].get(line, ()))
        return [finding for finding in found if finding.rule.startswith(rules)]

    def is_open(self, file: File, finding: Finding) -> bool:
        """Or closed only by the file's HIP version, where the patch edits the file all the same."""
        return finding.state == "open" or (
            file.path in self.engine.twins and finding.reason == self.engine.excuse(file)
        )

    def add(self, file: File, edits: Sequence[Edit], fixes: Collection[Finding] = ()) -> None:
        """Edits that fix no open finding belong to the file. A person's dismissal stops them."""
        if any(finding.state == "dismissed" for finding in fixes):
            return
        fixed = self._fixed[file.path]
        if not (open_ones := [finding for finding in fixes if finding.state == "open"]):
            self._loose[file.path] += edits
        for finding in open_ones:
            fixed[finding.fingerprint] = (*fixed.get(finding.fingerprint, ()), *edits)

    def credit(self, file: File, findings: Collection[Finding]) -> None:
        """Marks findings that a generated file fixes, with no edit where they are."""
        for finding in findings:
            self._fixed[file.path].setdefault(finding.fingerprint, ())

    def settle(self, file: File, findings: Iterable[Finding]) -> None:
        """Marks findings that an earlier patch has fixed. They are handled, and cost nothing."""
        for finding in findings:
            self._fixed[file.path].pop(finding.fingerprint, None)
            self._settled[file.path].add(finding.fingerprint)

    def is_fixed(self, file: File, finding: Finding) -> bool:
        name = finding.fingerprint
        return name in self._fixed[file.path] or name in self._settled[file.path]

    def is_edited(self, file: File, finding: Finding) -> bool:
        return bool(self._fixed[file.path].get(finding.fingerprint))

    def finish(self) -> list[FileReport]:
        return [self._finished(report) for report in self.reports.values()]

    def _finished(self, report: FileReport) -> FileReport:
        if settled := self._settled.get(report.path):
            report = dismiss(report, dict.fromkeys(settled, APPLIED), "handled")
        fixed, loose = self._fixed.get(report.path), self._loose.get(report.path, ())
        if not (fixed or loose):
            return report
        findings = [
            _with_edits(finding, fixed[finding.fingerprint])
            if fixed and finding.fingerprint in fixed
            else finding
            for finding in report.findings
        ]
        return replace(report, findings=findings, edits=tuple(loose))


def _with_edits(finding: Finding, edits: tuple[Edit, ...]) -> Finding:
    is_safe = not edits or all(edit.safe for edit in edits)
    return replace(finding, patch="safe" if is_safe else "unsafe", edits=edits)
