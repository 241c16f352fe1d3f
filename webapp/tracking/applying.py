"""Keeps a scan's remainders and file rows in step with tracking.

Totals are sums over files, so an edit takes off what its files gave and adds what they give now,
without reading the rest. Call these with the project locked.
"""

import zlib
from collections.abc import Iterable, Mapping

import msgspec
from django.db.models import F
from django.utils import timezone
from msgspec.structs import replace

from analyzer.estimate import hours, inference, verdict
from analyzer.estimate.pricing import project_quantities
from analyzer.estimate.rates import DEFAULT_RATES, MANUAL_LINES
from analyzer.estimate.rounding import rounded
from analyzer.export.work import open_files
from analyzer.facts import NATIVE_LANGUAGES
from analyzer.report import FileReport, Quantities, Range, Rates, Report, RuleCount, Status, Summary
from webapp.rates.models import current_rates
from webapp.scans import blobs, results
from webapp.scans.models import Result, Scan
from webapp.tracking import bulk, records
from webapp.tracking import remainder as reading
from webapp.tracking.models import Backlog, Reduction, Remainder
from webapp.tracking.records import UNTRACKED, FileState
from webapp.tracking.remainder import Override

States = Mapping[str, FileState]
Changes = dict[str, tuple[Status, Status]]
"""By path: a status, and the one that replaces it."""

_MANY = 200
"""Above this many changes of status, the files' findings are not read."""
_TOO_MANY = 3000
"""Above this many, an edit updates the project's own target, and leaves the others a backlog."""


def apply(
    scan: Scan, before: States, after: States, project_work_done: bool, by_edit: bool = False
) -> bool:
    """Move the scan's figures from one state of some files to another. False if none moved."""
    paths, statuses = _changes(before, after)
    was_done = Remainder.objects.filter(result__scan=scan, project_work_done=True).exists()
    if not paths and not statuses and was_done == project_work_done:
        return False
    for result in scan.results.select_related("remainder", "backlog"):
        backlog = _take_backlog(result)
        counted = _with_statuses(before, {p: backlog.pop(p)[0] for p in paths if p in backlog})
        again = {p: (old, statuses[p][1]) for p, (old, _) in backlog.items() if p in statuses}
        changes = statuses | backlog | again
        if by_edit and len(changes) > _TOO_MANY and result.target != scan.project.target:
            packed = zlib.compress(msgspec.json.encode(changes), level=1)
            Backlog.objects.create(result=result, statuses=packed)
            changes = {}
        _apply_to_result(result, paths, changes, counted, after, project_work_done)
    return True


def catch_up(only: Result | None = None) -> None:
    """Work off backlogs, locking the project for each in turn, so that others' edits get in."""
    waiting = Result.objects.filter(pk__in=Backlog.objects.values("pk"))
    for each in [only] if only else waiting.select_related("scan__project").defer(*Result.BULKY):
        with blobs.locked(each.scan.project):
            for result in waiting.filter(pk=each.pk).select_related("remainder", "backlog"):
                done = result.remainder.project_work_done
                _apply_to_result(result, set(), _take_backlog(result), {}, {}, done)
                record_reduction(result.scan, by_edit=True)


def reset(scan: Scan, states: States) -> None:
    """Put a scan that is no longer the latest back as it was scanned."""
    paths, statuses = _changes(states, {})
    for result in scan.results.filter(remainder__isnull=False):
        undone: Changes = {path: (old, "todo") for path, (old, _) in _take_backlog(result).items()}
        left_out = bulk.change_statuses(result, statuses | undone).left_out
        found = results.read_paths(result, paths | left_out)
        results.rewrite_rows(result, found)
        _rewrite_findings(result, found, states, {})
    Remainder.objects.filter(result__scan=scan).delete()


def record_reduction(scan: Scan, by_edit: bool) -> None:
    """Record for the burn-down how much tracking now takes off the latest scan."""
    earlier = Reduction.objects.filter(project=scan.project)
    at = max(timezone.now(), scan.as_of) if by_edit else scan.as_of
    last = earlier.order_by("at", "id").last()
    if last is None and not Remainder.objects.filter(result__scan=scan).exists():
        return
    rates, at = current_rates(), max(at, last.at) if last else at
    amounts = {
        result.target: hours.total([result.quantities, _minus(left)])
        for result in scan.results.select_related("remainder").defer(*Result.BULKY)
        for left in [reading.quantities(result, scan.project.rates(rates, result.target))]
    }
    if by_edit and last:
        stored = earlier.filter(at=last.at).order_by("id").values_list("target", "quantities")
        if dict(stored) == amounts:
            return
        earlier.filter(scan=scan, by_edit=True, at__date=timezone.localdate(at)).delete()
    Reduction.objects.bulk_create(
        Reduction(
            project=scan.project,
            scan=scan,
            target=target,
            at=at,
            by_edit=by_edit,
            quantities=amount,
        )
        for target, amount in amounts.items()
    )


def decide(scan: Scan | None = None) -> None:
    """Bring verdicts and counts by rule up to date. A large scan leaves this to a chore."""
    waiting = Remainder.objects.filter(decided__lt=F("revision"))
    if scan:
        waiting = waiting.filter(result__scan=scan)
    for key, revision in list(waiting.values_list("pk", "revision")):
        unchanged = waiting.filter(pk=key, revision=revision)
        for remainder in unchanged.select_related("result__scan__project"):
            result = remainder.result
            report = records.track(results.read_report(result), result.scan.project)
            name, headline = verdict.decide(report, project_quantities(report))
            rules = msgspec.to_builtins(_rules([], replace(report, files=[]), report))
            summary = remainder.summary | {"rules": rules}
            unchanged.update(verdict=name, headline=headline, summary=summary, decided=revision)


def reprice() -> None:
    """Store latest scans' hours at today's rates, which spares their pages the arithmetic."""
    shared = current_rates()
    latest = Result.objects.filter(scan=F("scan__project__latest_scan"))
    needed = (
        "target",
        "quantities",
        "priced_with",
        "scan__project__route",
        "scan__project__target",
    )
    for each in latest.select_related("scan__project").only(*needed):
        rates = each.scan.project.rates(shared, each.target)
        if results.is_priced(each, rates):
            continue
        for result in latest.filter(pk=each.pk).select_related("scan__project"):
            with blobs.locked(result.scan.project):
                results.reprice(result, rates)
                if remainder := Remainder.objects.filter(result=result).first():
                    states = records.states(result.scan.project, remainder.overrides)
                    _rewrite(result, results.read_paths(result, states), states)


def _changes(before: States, after: States) -> tuple[set[str], Changes]:
    """The paths that must be read in full, and the changes of status that `bulk` can make."""
    paths, statuses = set(), {}
    for path in before.keys() | after.keys():
        old, new = before.get(path, UNTRACKED), after.get(path, UNTRACKED)
        was, now = old.effect, new.effect
        if was[1:] == now[1:] and was != now and old.tracking.override_hours is None:
            statuses[path] = old.tracking.status, new.tracking.status
        elif was != now:
            paths.add(path)
    return (paths, statuses) if len(statuses) > _MANY else (paths | statuses.keys(), {})


def _take_backlog(result: Result) -> Changes:
    if (backlog := getattr(result, "backlog", None)) is None:
        return {}
    Backlog.objects.filter(result=result).delete()
    return msgspec.json.decode(zlib.decompress(backlog.statuses), type=Changes)


def _with_statuses(states: States, statuses: Mapping[str, Status]) -> States:
    changed = {
        path: state._replace(tracking=replace(state.tracking, status=status))
        for path, status in statuses.items()
        for state in [states.get(path, UNTRACKED)]
    }
    return {**states, **changed} if changed else states


def _apply_to_result(
    result: Result, paths: set[str], changes: Changes, before: States, after: States, done: bool
) -> None:
    """`paths` are read in full, and go from `before` to `after`. `changes` need only the rows."""
    totals = bulk.change_statuses(result, changes)
    if totals.left_out:
        paths, states = (
            paths | totals.left_out,
            records.states(result.scan.project, totals.left_out),
        )
        before, after = (
            _with_statuses({**states, **given}, {p: changes[p][end] for p in totals.left_out})
            for end, given in enumerate((before, after))
        )
    outline = result.read_outline()
    remainder = reading.remainder_of(result) or _as_scanned(result, outline)
    found = results.read_paths(result, paths)
    old = [
        *(before.get(f.path, UNTRACKED).apply_to(f, result.target) for _, f in found),
        *totals.before,
    ]
    new = [*_rewrite(result, found, after), *totals.after]
    _rewrite_findings(result, found, before, after)
    terms = outline.project_terms
    was = replace(outline, files=old, project_terms=[] if remainder.project_work_done else terms)
    now = replace(outline, files=new, project_terms=[] if done else terms)

    taken, given = project_quantities(was), project_quantities(now)
    had, has = _left(old), _left(new)
    remainder.quantities = _replaced(
        remainder.quantities, hours.total([taken, *had.values()]), [given, *has.values()]
    )
    if remainder.inference is not None:
        needed = outline.inference.quantities or {}
        lost, won = ({k: v for k, v in q.items() if k in needed} for q in (taken, given))
        remainder.inference = _replaced(
            remainder.inference,
            hours.total([lost, _for_inference(was, had)]),
            [won, _for_inference(now, has)],
        )
    remainder.overrides = {k: v for k, v in remainder.overrides.items() if k not in paths}
    for file in new:
        if file.tracking and file.tracking.override_hours is not None:
            counts = bool(_for_inference(replace(outline, files=[file]), {file.path: {"any": 1}}))
            override = Override(file.quantities, file.tracking, counts)
            remainder.overrides[file.path] = msgspec.to_builtins(override)

    summary = _summary(result, msgspec.convert(remainder.summary, Summary), was, now)
    remainder.summary = msgspec.to_builtins(summary)
    # A `decide` that is under way has not seen this edit, and must not store its counts.
    is_behind = bool(totals.after) or remainder.decided < remainder.revision
    if (
        is_behind
        or done != remainder.project_work_done
        or _verdict_inputs(old) != _verdict_inputs(new)
        or any(before.get(p, UNTRACKED).parts != after.get(p, UNTRACKED).parts for p in paths)
    ):
        remainder.revision += 1
    remainder.project_work_done = done
    remainder.save()


def _as_scanned(result: Result, outline: Report) -> Remainder:
    return Remainder(
        result=result,
        quantities=result.quantities,
        overrides={},
        verdict=result.verdict,
        headline=outline.summary.headline,
        summary=msgspec.to_builtins(outline.summary),
        inference=outline.inference.quantities,
    )


def _rewrite(result: Result, found: list[results.Stored], states: States) -> list[FileReport]:
    """Give these files' rows what remains. Returns the files with their tracking."""
    rates = Rates(result.priced_with, DEFAULT_RATES.currency)
    files = [(at, states.get(f.path, UNTRACKED).apply_to(f, result.target)) for at, f in found]
    rows = []
    for place, file in files:
        left = hours.remaining(file.quantities, file.tracking, rates)
        lines = sum(left.get(name, 0.0) for name in MANUAL_LINES)
        rows.append((place, replace(file, quantities=left, manual_lines=round(lines, 2))))
    results.rewrite_rows(result, rows, {file.path: file.quantities for _, file in files})
    return [file for _, file in files]


def _rewrite_findings(
    result: Result, found: list[results.Stored], before: States, after: States
) -> None:
    """Evidence and parts change the findings. Pages leave out dismissed ones as they query."""
    changed = []
    for place, file in found:
        was, now = (states.get(file.path, UNTRACKED) for states in (before, after))
        if was.parts != now.parts or was.proofs.get(result.target) != now.proofs.get(result.target):
            closing = UNTRACKED._replace(proofs=now.proofs, parts=now.parts)
            changed.append((place, closing.apply_to(file, result.target)))
    if changed:
        results.rewrite_findings(result, changed)


def _summary(result: Result, summary: Summary, was: Report, now: Report) -> Summary:
    native = result.files.exclude(quantities={}).filter(language__in=NATIVE_LANGUAGES)
    had, has = (
        hours.manual_lines(
            hours.total([project_quantities(report), *(f.quantities for f in report.files)]),
            report.spreads,
        )
        for report in (was, now)
    )
    ends = zip(*map(msgspec.structs.astuple, (summary.manual_lines, had, has)), strict=True)
    return replace(
        summary,
        # For `exists`, PostgreSQL reads the whole table in the hope of an early hit.
        native_cuda=native.count() > 0 if now.files else summary.native_cuda,
        manual_lines=rounded(Range(*(max(whole - old + new, 0) for whole, old, new in ends))),
        large_jobs=[],
        rules=_rules(summary.rules, was, now),
    )


def _rules(counts: list[RuleCount], was: Report, now: Report) -> list[RuleCount]:
    findings = {(c.rule, c.action, c.hazard, c.library): c.findings for c in counts}
    files = {key: count.files for key, count in zip(findings, counts, strict=True)}
    amounts = {key: dict(count.quantities) for key, count in zip(findings, counts, strict=True)}
    for sign, report in ((-1, was), (1, now)):
        for file in open_files(report):
            keys = set()
            for f in (finding for finding in file.findings if finding.is_work):
                keys.add(key := (f.rule, f.action, f.hazard, f.library))
                findings[key] = findings.get(key, 0) + sign
                amount = amounts.setdefault(key, {})
                for name, n in f.quantities.items():
                    amount[name] = amount.get(name, 0) + sign * n
            for key in keys:
                files[key] = files.get(key, 0) + sign
    return [
        RuleCount(*k, n, files[k], _replaced(amounts[k], {}, []))
        for k, n in findings.items()
        if n > 0
    ]


def _left(files: Iterable[FileReport]) -> dict[str, Quantities]:
    """What remains of the files that have no override, which is the same at any rates."""
    return {
        file.path: hours.remaining(file.quantities, file.tracking, DEFAULT_RATES)
        for file in files
        if file.tracking is None or file.tracking.override_hours is None
    }


def _for_inference(report: Report, left: Mapping[str, Quantities]) -> Quantities:
    return inference.measure(report, left, {}).quantities or {}


def _verdict_inputs(files: Iterable[FileReport]) -> list[object]:
    """What in these files' tracking the verdict depends on."""
    return [
        (
            verdict.status_of(file) == "wont_port",
            [f.fingerprint for f in file.findings if f.state == "open"],
            any(f.action == "blocker" for f in file.findings) and verdict.status_of(file),
        )
        for file in files
    ]


def _replaced(whole: Quantities, taken: Quantities, given: Iterable[Quantities]) -> Quantities:
    summed = hours.total([whole, _minus(taken), *given])
    # Below this lies only the noise of shares that were rounded.
    return {name: round(amount, 6) for name, amount in summed.items() if amount > 2e-5}


def _minus(quantities: Quantities) -> Quantities:
    return {name: -amount for name, amount in quantities.items()}
