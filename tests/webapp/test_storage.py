import os

import pytest
from django.db.models import F, Sum

from analyzer.estimate.pricing import price
from analyzer.estimate.rates import DEFAULT_RATES, QUANTITIES, RATES, make_rates
from analyzer.knowledge.targets import TARGETS
from analyzer.report import PHASES
from analyzer.scan import analyse, assess
from analyzer.sources import open_source
from webapp.database import OneOf
from webapp.scans import bundle, results
from webapp.scans.models import Blob, FileRow, FindingRow


@pytest.mark.parametrize("chunk_bytes", [1, bundle.CHUNK_BYTES])
def test_every_target_reads_back_as_it_was_scanned(scanned, example, chunk_bytes, monkeypatch):
    monkeypatch.setattr(bundle, "CHUNK_BYTES", chunk_bytes)
    with open_source(example, name="source") as source:
        repository = analyse(source)
    for result in scanned().results.all():
        report = assess(repository, TARGETS[result.target])
        assert results.read_report(result) == report
        assert results.read_files(result, result.files.all()) == {f.path: f for f in report.files}
        by_hand = [(f.path, x.line) for f in report.files for x in f.findings if x.needs_person]
        assert list(result.findings.order_by("id").values_list("file__path", "line")) == by_hand


@pytest.mark.parametrize("changed", [["edit_lines"], sorted(QUANTITIES.keys() & RATES)])
def test_file_rows_follow_the_rates(scanned, changed):
    result = scanned().results.get(target="mi300")
    for rates in (make_rates(dict.fromkeys(changed, 7)), DEFAULT_RATES):
        unstored = list(
            results.file_rows(result, rates).order_by("id").values_list(F("likely") * 1)
        )
        results.reprice(result, rates)
        rows = results.file_rows(result, rates)
        assert [row.hours for row in rows.order_by("id")] == pytest.approx([n for (n,) in unstored])
        report = price(results.read_report(result), rates)
        for row, file in zip(rows.order_by("id"), report.files, strict=True):
            assert row.hours == pytest.approx(file.hours.likely, abs=0.02)
            phases = {phase: getattr(row, phase) for phase in file.phases}
            assert phases == pytest.approx(file.phases, abs=0.02)
        total = rows.aggregate(all=Sum(sum(map(F, PHASES))))["all"] + report.summary.project_hours
        assert total == pytest.approx(result.hours(rates).likely, abs=0.02)


def test_many_files_make_one_pack_and_a_rescan_stores_only_what_changed(scanned, tmp_path):
    files = {f"src/{n}.cu": f"__global__ void k{n}() {{}}\n" for n in range(300)}
    project = scanned(files).project
    assert len(list((tmp_path / "files").rglob("packs/*"))) == 1
    before = Blob.objects.count()
    scanned(files | {"src/7.cu": "// gone\n"}, project)
    assert Blob.objects.count() - before < 20


def test_large_files_that_no_reader_wants_are_listed_and_not_kept(scanned):
    scan = scanned({"a.cu": "int a;", "NOTES": "x", "weights.npy": os.urandom(70_000).hex()})
    kept = {entry.path: bool(entry.digest) for entry in results.read_manifest(scan).files}
    assert kept == {"NOTES": True, "a.cu": True, "weights.npy": False}


def test_deleting_a_project_takes_its_rows(scanned):
    scanned().project.delete()
    assert not any(model.objects.exists() for model in (Blob, FileRow, FindingRow))


def test_a_list_of_paths_matches_exactly_those_however_they_are_spelled(scanned):
    odd = ['a"b', "a\\", 'c","d', "{e}", "f,g", "NULL", " h ", "i\nj", "%s", "ü'"]
    result = scanned().results.first()
    template = result.files.first()
    for path in [*odd, "c", "d", "f", "h"]:
        template.pk, template.path = None, path
        template.save()
    found = result.files.order_by("id").values_list("path", flat=True)
    assert list(found.filter(OneOf("path", odd))) == odd
    assert not found.filter(OneOf("path", []))
    assert list(found.exclude(OneOf("path", []))) == list(found)
