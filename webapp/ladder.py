"""How far a project's files have come: found, patched, compiles, tests pass."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from analyzer.errors import InputError
from analyzer.estimate.prose import count
from analyzer.facts import NATIVE_LANGUAGES
from webapp.accounts.models import User
from webapp.assessment import Assessment
from webapp.assessment.filters import RUNGS, has_record, highest_rung, on_ladder, on_rung
from webapp.evidence.models import FileProof, StoredEvidence
from webapp.scans.bundle import LEFT_OUT, mark
from webapp.scans.models import FileRow, Scan
from webapp.tracking.edits import editing
from webapp.tracking.models import STALE, Status


class Rung(NamedTuple):
    name: str
    label: str
    files: int
    hours: float
    """What remains in these files."""
    fixable: int
    """How many of them the patch has fixes for."""


class Step(NamedTuple):
    name: str
    text: str
    command: str = ""


@dataclass
class Ladder:
    assessment: Assessment
    server: str = "URL"
    """This server's address, for the next step's command."""

    @cached_property
    def rungs(self) -> list[Rung]:
        """Each file stands on the highest that it has reached."""
        records = self.assessment.records()
        rows = on_ladder(self.assessment.rows(), records).values(rung=highest_rung(records))
        totals = rows.annotate(
            files=Count("*"),
            left=Sum("likely"),
            fixable=Count("pk", filter=Q(marks__contains=mark("patch", "safe"))),
        )
        found = {t["rung"]: (t["files"], round(t["left"], 2), t["fixable"]) for t in totals}
        return [Rung(name, label, *found.get(name, (0, 0.0, 0))) for name, label in RUNGS.items()]

    @cached_property
    def evidence(self) -> QuerySet[StoredEvidence]:
        stored = self.assessment.project.evidence.filter(target=self.assessment.target.name)
        return stored.select_related("created_by").defer("data")

    @cached_property
    def test_run(self) -> StoredEvidence | None:
        """The one that holds for the latest scan, or else the newest."""
        return self.evidence.filter(kind="tests").order_by("-current", "-id").first()

    def proofs(self, outcome: str) -> QuerySet[FileProof]:
        """Of the files that are still to be ported."""
        dropped = self.assessment.records().filter(status=Status.WONT_PORT)
        found = self.assessment.result.proofs.filter(outcome=outcome).exclude(has_record(dropped))
        left_out = self.assessment.result.files.filter(marks__contains=LEFT_OUT)
        return found.exclude(row__in=left_out.values("pk"))

    @cached_property
    def guarded(self) -> QuerySet[FileRow]:
        """Files that compile only because the build leaves out code that would not."""
        rows = on_ladder(self.assessment.rows(), self.assessment.records())
        compiled = rows.filter(pk__in=self.proofs("compiles").values("row"), open_findings__gt=0)
        return compiled.exclude(marks__contains=mark("rung", "compiles"))

    @cached_property
    def testable(self) -> QuerySet[FileRow]:
        """The files that wait for tests: they compile, or only hazards are open in them."""
        records = self.assessment.records()
        settled = records.filter(status__in=[Status.VALIDATED, Status.BLOCKED]).exclude(STALE)
        ready = Q(marks__contains=mark("rung", "compiles")) | Q(
            open_findings=F("wrong") + F("slow")
        )
        rows = on_ladder(self.assessment.rows(), records).filter(ready).exclude(has_record(settled))
        return rows.exclude(pk__in=self.proofs("fails").values("row"))

    @cached_property
    def tested(self) -> list[str]:
        """The files that a person may take the test run to validate."""
        run, assessment = self.test_run, self.assessment
        if not (run and run.current and run.run and run.run.passes):
            return []
        if assessment.target.name != assessment.project.target:
            return []  # A file has one status, which is for the project's own target.
        covered = run.read().digests
        paths = self.testable.order_by("id").values_list("path", flat=True)
        return [path for path in paths if path in covered]

    @cached_property
    def next_step(self) -> Step:
        target, records = self.assessment.target, self.assessment.records()
        rows, (found, patched, compiles, tested) = self.assessment.rows(), self.rungs
        waiting = on_rung(rows, records, "found")
        where = f"--server {self.server.rstrip('/')} --project {self.assessment.project.slug}"
        check = f"offramp check . --target {target.name} {where}" if target.is_amd else ""
        run = self.test_run.run if self.test_run and self.test_run.current else None
        if self.tested:
            files = count(len(self.tested), "file")
            return Step("accept", f"Accept the passing tests as validation of {files}.")
        if found.fixable:
            files = count(found.fixable, "file")
            text = f"Apply Offramp's patch, which has fixes for {files}. Scan again."
            return Step("patch", text, f"offramp port . --target {target.name} --write")
        if failing := self.proofs("fails").count():
            return Step(
                "fix", f"Fix the compiler's errors, which stop {count(failing, 'file')}.", check
            )
        unproven = on_rung(rows, records, "patched").filter(language__in=NATIVE_LANGUAGES)
        unproven = unproven.exclude(pk__in=self.assessment.result.proofs.values("row"))
        if unchecked := unproven.filter(hours__gt=0).count():
            text = f"Compile the {count(unchecked, 'patched file')}, or send your build's log."
            return Step("check", text, check)
        if run and run.failed:
            return Step(
                "fix_tests", f"Fix the {count(run.failed, 'test')} that failed on {run.gpu}."
            )
        needs_edits = waiting.exclude(pk__in=self.testable.values("pk")).exists()
        project_hours = self.assessment.report.summary.project_hours
        is_untested = self.testable.exists() or (project_hours and not tested.files)
        if (compiles.files or (is_untested and not needs_edits)) and not (run and run.passes):
            text = f"Run your tests on {target.label}, and send their JUnit files."
            return Step("test", text, f"offramp send junit.xml --gpu NAME {where}")
        if left := found.files or sum(rung.files for rung in (patched, compiles) if rung.hours):
            return Step("port", f"Finish by hand the {count(left, 'file')} with work left.")
        rest = " Mark the project-wide work as done on the Progress page, once it is."
        return Step("done", "No file has work left." + rest * bool(project_hours))


def accept(
    run: StoredEvidence, user: User, seen: Scan | None, paths: Collection[str] | None = None
) -> list[str]:
    """Validate the files that a passing run covers, or those of them in `paths`. Gives them."""
    project = run.project
    with editing(project, user, seen) as editor:
        ladder = Ladder(Assessment.of(editor.latest, run.target))
        if not (run.run and run.run.passes):
            raise InputError("Only a test run in which tests passed and none failed can validate.")
        if run.target != project.target:
            raise InputError("Only tests on the project's own target can validate its files.")
        if editor.seen != editor.latest or ladder.test_run != run or not ladder.test_run.current:
            raise InputError("The code has changed since, or newer tests have come. Look again.")
        chosen = [path for path in ladder.tested if paths is None or path in paths]
        keys = editor.files(chosen)
        editor.set_status(keys, Status.VALIDATED, run.run.gpu)
        editor.add_note(keys, f"Accepted: {run.summary}, on {timezone.localdate(run.made_at)}.")
        return chosen
