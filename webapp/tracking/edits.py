"""Every change that a person makes. Each holds the project's lock, as publishing a scan does.

An edit names only the fields that it changes, so edits to different fields never meet.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache

from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Concat
from django.dispatch import Signal
from django.http import Http404

from analyzer.errors import InputError
from analyzer.estimate.hours import likely_hours
from analyzer.knowledge.targets import TARGETS
from analyzer.report import Choice
from webapp.accounts.models import Role, User
from webapp.changes.comparing import is_small
from webapp.changes.explaining import finished
from webapp.database import OneOf
from webapp.evidence import proofs
from webapp.projects.models import Project
from webapp.rates.models import current_rates
from webapp.scans import blobs, results
from webapp.scans.models import FileRow, Result, Scan
from webapp.tracking import applying, log, parts, records, remainder
from webapp.tracking.log import Kind
from webapp.tracking.models import STALE, Dismissal, PartChoice, ProjectWorkDone, Record, Status
from webapp.tracking.moving import Mover
from webapp.tracking.scans import ScanFiles

MOST_HOURS = 1_000_000
LONGEST_TEXT = 10_000
LONGEST_GPU = 100
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

assigned = Signal()
"""Sent with `project`, `by`, `owner` and the records' `keys`, in the edit's transaction."""


@contextmanager
def editing(project: Project, user: User, seen: Scan | None = None) -> Iterator["Editor"]:
    """All or nothing. `seen` is the scan whose paths the person has, by default the latest."""
    if project.latest_scan is None:
        raise InputError("This project has no finished scan yet, so it has no files to track.")
    with blobs.locked(project):
        if (latest := finished(project).first()) is None:
            raise Http404("This project, or its only scan, has just been deleted.")
        # The scan that was seen may have been deleted during the wait for the lock.
        kept = finished(project).filter(pk=(seen or project.latest_scan).pk).first()
        editor = Editor(project, user, kept or latest, latest)
        yield editor
        editor.finish()


class Editor:
    def __init__(self, project: Project, user: User, seen: Scan, latest: Scan) -> None:
        self.project, self.user, self.seen, self.latest = project, user, seen, latest
        self.logged: Counter[Kind] = Counter()
        self.changed: set[int] = set()
        """The keys of the records that were really changed."""
        self._before: dict[str, records.FileState] = {}
        self._scans = cache(ScanFiles)

    def file(self, path: str) -> Record:
        return Record.objects.select_related("owner").get(pk=self.files([path])[0])

    def files(self, paths: Iterable[str]) -> list[int]:
        """The keys of these files' records, wherever a scan has taken them since they were seen.

        Keys, because building 20,000 records takes longer than editing them.
        """
        wanted = dict.fromkeys(paths)
        then = _digests(self.seen, wanted)
        if missing := [path for path in wanted if path not in then]:
            raise Http404(f"The scan did not read a file named {missing[0]!r}.")
        moved = self._destinations(wanted)
        now = then if self.seen == self.latest else _digests(self.latest, moved.values())
        return self._open(now) + [self._gone(p, then[p]).pk for p in wanted if p not in moved]

    def set_status(self, files: Sequence[int], status: Status, gpu: str = "") -> None:
        """Without `gpu`, a validation keeps the one that it has, or gets the project's target."""
        if status != Status.VALIDATED:
            changes = list(_records(files).exclude(status=status).values_list("id", "status"))
            self._log(Kind.STATUS, changes, status)
            _records(dict(changes)).update(
                status=status, validated_gpu="", validated_scan=None, validated_digest=""
            )
            return
        gpu, target = _text(gpu, "The GPU's name", LONGEST_GPU), TARGETS[self.project.target].label
        done = Q(status=status) & ~STALE & (Q(validated_gpu=gpu) if gpu else Q())
        by_gpu = defaultdict(list)
        for key, was, named in (
            _records(files).exclude(done).values_list("id", "status", "validated_gpu")
        ):
            by_gpu[gpu or named or target].append((key, was))
        # What was validated is the file that the person saw, even if a scan has changed it since.
        digest: Combinable = F("digest")
        if self.seen != self.latest:
            seen = self._scans(self.seen).result().files.values("digest")
            digest = Case(When(digest__in=seen, then=digest), default=Value(""))
        for named, changes in by_gpu.items():
            self._log(Kind.STATUS, changes, status, f"On {named}, with scan {self.seen.pk}.")
            _records(dict(changes)).update(
                status=status,
                validated_gpu=named,
                validated_scan=self.seen,
                validated_digest=digest,
            )

    def set_owner(self, files: Sequence[int], owner: User | None) -> None:
        rows = list(_records(files).exclude(owner=owner).values_list("id", "owner"))
        people = User.objects.in_bulk({was for _, was in rows if was})
        names = {key: str(person) for key, person in people.items()}
        self._log(Kind.OWNER, [(key, names.get(was, "")) for key, was in rows], str(owner or ""))
        _records(dict(rows)).update(owner=owner)
        if owner and (keys := [key for key, _ in rows]):
            assigned.send(Record, project=self.project, by=self.user, owner=owner, keys=keys)

    def set_notes(self, record: Record, notes: str, were: str | None = None) -> None:
        """`were` is what the writer started from. If another has written since, both are kept."""
        notes = _text(notes, "The notes", max(LONGEST_TEXT, len(record.notes)))
        were = record.notes if were is None else _text(were, "The notes", math.inf)
        if notes in (were, record.notes):
            return
        if were != record.notes:
            # Only whole lines are left out, or "ticket 12" changed to "ticket 1234" would add "34".
            added = notes.removeprefix(f"{were}\n").strip()
            if record.notes.endswith(f"\n\n{added}"):
                return
            notes = records.joined(record.notes, added)
        self._log(Kind.NOTES, [(record.pk, record.notes)], reason=notes)
        _records([record.pk]).update(notes=notes)

    def add_note(self, files: Sequence[int], note: str) -> None:
        if not (note := _text(note, "A note")):
            return
        self._log(Kind.NOTE, [(key, "") for key in files], reason=note)
        below = Concat("notes", Value(f"\n\n{note}"), output_field=TextField())
        _records(files).update(
            notes=Case(When(notes="", then=Value(note, TextField())), default=below)
        )

    def override(self, record: Record, hours: float | None, reason: str = "") -> None:
        """State a file's hours, or with None go back to the estimate."""
        if hours is not None and not 0 <= hours <= MOST_HOURS:
            raise InputError(f"An override must be from 0 to {MOST_HOURS:,} hours.")
        if hours is not None and not self._is_charged(record):
            raise InputError("That file is vendored or generated, so it has no hours to override.")
        reason = "" if hours is None else _reason(reason, "An override")
        if (hours, reason) != (record.override_hours, record.override_reason):
            before, after = (
                "" if h is None else f"{h:.12g}" for h in (record.override_hours, hours)
            )
            self._log(Kind.OVERRIDE, [(record.pk, before)], after, reason)
            _records([record.pk]).update(override_hours=hours, override_reason=reason)

    def dismissal(self, path: str, fingerprint: str, target: str) -> Dismissal | None:
        """The one in force for a finding that the person saw."""
        record, fingerprint, _ = self._finding(path, fingerprint, target)
        return record.dismissals.filter(fingerprint=fingerprint).first()

    def dismiss(self, path: str, fingerprint: str, reason: str, target: str) -> Dismissal:
        reason = _reason(reason, "A dismissal")
        record, now, doubt = self._finding(path, fingerprint, target)
        result = self._result(self.seen, target)
        scanned = results.read_files(result, result.files.filter(path=path)).values()
        files = proofs.with_compiler_errors(result, scanned)
        found = [f for file in files for f in file.findings if f.fingerprint == fingerprint]
        if not found:
            raise Http404("That file has no such finding for this target.")
        if not found[0].is_work:
            raise InputError("That finding is not open work, so there is nothing to dismiss.")
        if doubt:
            raise InputError(f"A newer scan differs at line {found[0].line}. {doubt}")
        if same := record.dismissals.filter(fingerprint=now, reason=reason).first():
            return same
        replaced = Q(fingerprint=now, last_scan=None) | Q(reopened=now)
        Dismissal.with_lapsed.filter(replaced, record=record).delete()
        dismissal = record.dismissals.create(
            fingerprint=now,
            target=result.target,
            rule=found[0].rule,
            symbol=found[0].symbol,
            reason=reason,
            created_by=self.user,
        )
        self._log(Kind.DISMISS, [(record.pk, "")], str(dismissal), reason)
        return dismissal

    def reopen(self, dismissal: Dismissal) -> None:
        record = dismissal.record
        self._open({record.path: record.digest})
        self._log(Kind.RESTORE, [(record.pk, dismissal.reason)], str(dismissal))
        dismissal.delete()

    def attach(self, key: int, path: str) -> Record:
        """Give a file of the latest scan a record that had lost its own."""
        if (lost := records.without_file(self.project).filter(pk=key).first()) is None:
            raise InputError("That record has a file again, or was never without one.")
        if path not in _digests(self.latest, [path]):
            raise InputError(f"The latest scan did not read a file named {path!r}.")
        own = records.at(self.project, [path])
        before = records.states(self.project, [path]).get(path, records.UNTRACKED)
        self._before.setdefault(path, before)
        mover = Mover(self._scans(self.latest), [lost, *own.values()])
        mover.placed |= own
        mover.put(lost, path, Kind.ATTACHED)
        mover.retry(mover.placed.values())
        mover.save()
        mover.write_log(self.user)
        return mover.placed[path]

    def set_project_work(self, done: bool) -> None:
        if done == records.project_work_done(self.project):
            return
        if done:
            ProjectWorkDone.objects.create(project=self.project)
        else:
            ProjectWorkDone.objects.filter(project=self.project).delete()
        self._log(Kind.PROJECT_WORK, [], "done" if done else "")

    def choose_part(self, name: str, choice: Choice | None) -> None:
        made, listed = parts.choices(self.project), parts.listed(self.latest)
        if name not in made and name not in listed:
            raise InputError(f"The latest scan has no part named {name!r}.")
        if listed.get(name):
            raise InputError(f"offramp.toml or the command decides {name}, so change it there.")
        if made.get(name) == choice:
            return
        paths = parts.paths(self.project, [name])
        before = dict.fromkeys(paths, records.UNTRACKED) | records.states(self.project, paths)
        self._before = before | self._before
        PartChoice.objects.filter(project=self.project, name=name).delete()
        if choice:
            PartChoice.objects.create(project=self.project, name=name, choice=choice)
        self._log(log.OF_PART[choice], [], name)

    def apply_evidence(self) -> None:
        """Call it after adding or removing the project's evidence."""
        before = records.states(self.project)
        proofs.refresh(self.latest)
        proven = dict.fromkeys(proofs.of_project(self.project, None), records.UNTRACKED)
        self._before = proven | before | self._before

    def hours_left(self, target: str) -> float:
        """The latest scan's likely hours, as of the last `finish`."""
        result = ScanFiles(self.latest).result(target)
        rates = self.project.rates(current_rates(), result.target)
        return likely_hours(remainder.quantities(result, rates), rates)

    def finish(self) -> None:
        """Bring the figures up to date with the edits so far."""
        before, after = self._before, records.states(self.project, self._before)
        self._before = dict.fromkeys(before, records.UNTRACKED) | after
        done = records.project_work_done(self.project)
        if applying.apply(self.latest, before, after, done, by_edit=True):
            applying.record_reduction(self.latest, by_edit=True)
            if is_small(self.latest):
                applying.decide(self.latest)

    def _open(self, digests: Mapping[str, str]) -> list[int]:
        """The records of these files of the latest scan, with their state noted for `finish`."""
        states = records.states(self.project, digests)
        found = records.present(self.project).filter(OneOf("path", digests))
        keys = dict(found.values_list("path", "id"))
        self._before = dict.fromkeys(digests, records.UNTRACKED) | states | self._before
        if new := {path: digest for path, digest in digests.items() if path not in keys}:
            records.start(self.project, new)
            keys = dict(found.values_list("path", "id"))
        return list(keys.values())

    def _destinations(self, paths: Iterable[str]) -> dict[str, str]:
        if self.seen == self.latest:
            return {path: path for path in paths}
        return self._scans(self.seen).destinations(self._scans(self.latest), paths)

    def _finding(self, path: str, fingerprint: str, target: str) -> tuple[Record, str, str]:
        """Where a finding that the person saw is now, or else why that is in doubt."""
        record, fingerprint = self.file(path), _text(fingerprint, "A fingerprint")
        if self.seen == self.latest:
            return record, fingerprint, ""
        seen, latest = self._scans(self.seen), self._scans(self.latest)
        found = seen.follow(latest, target, {path: [fingerprint]}, self._destinations([path]))
        now, (finding, doubt) = found[path, fingerprint]
        if finding is None or doubt:
            return record, "", doubt
        return _records(self._open({now: latest.digests[now]})).get(), finding.fingerprint, ""

    def _gone(self, path: str, digest: str) -> Record:
        gone = self.project.records.filter(present=False, path=path).order_by("id").last()
        return gone or self.project.records.create(present=False, path=path, digest=digest)

    def _is_charged(self, record: Record) -> bool:
        rows = self._scans(self.latest).result().files.filter(path=record.path)
        return not rows.exclude(scope="own").exists()

    def _result(self, scan: Scan, target: str) -> Result:
        if (found := self._scans(scan).results.get(target)) is None:
            raise Http404("This scan has no results for that target.")
        return found

    def _log(
        self, kind: Kind, changes: list[tuple[int, str]], value: str = "", reason: str = ""
    ) -> None:
        self.logged[kind] += len(changes)
        self.changed.update(dict(changes))
        log.write(self.project, self.user, kind, changes, value, reason)


def owners(project: Project) -> QuerySet[User]:
    """Those who can be given a file: whoever can see the project."""
    people = User.objects.filter(is_active=True).order_by("username")
    if project.limited:
        team = User.objects.filter(teams=project.team_id) if project.team_id else people.none()
        return people.filter(Q(role=Role.ADMIN) | Q(pk__in=team.values("pk")))
    return people


def find_owner(project: Project, username: str | None) -> User | None:
    if not username:
        return None
    if not (found := owners(project).filter(username__iexact=_text(username, "A name")).first()):
        raise InputError(f"Nobody named {username!r} can see this project.")
    return found


def _digests(scan: Scan, paths: Iterable[str]) -> dict[str, str]:
    rows = FileRow.objects.filter(result=scan.results.order_by("id").values("pk")[:1])
    storable = (path for path in paths if not _UNSTORABLE.search(path))
    return dict(rows.filter(OneOf("path", storable)).values_list("path", "digest"))


def _records(keys: Iterable[int]) -> QuerySet[Record]:
    return Record.objects.filter(OneOf("id", keys)).order_by("id")


def _text(text: str, what: str, longest: float = LONGEST_TEXT) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > longest:
        raise InputError(f"{what} can have at most {longest:,} characters.")
    if _UNSTORABLE.search(text):
        raise InputError(f"{what} cannot hold a NUL or half of a surrogate pair.")
    return text


def _reason(reason: str, what: str) -> str:
    if not (reason := _text(reason, "A reason")):
        raise InputError(f"{what} needs a reason.")
    return reason
