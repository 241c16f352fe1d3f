"""Real processes are killed and real services stopped, each at a known point of a scan."""

import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from celery import Celery

from tests.e2e.faults import (
    KERNEL,
    Trap,
    archive,
    assert_done_once,
    assert_shows_nothing,
    family,
    lapse_leases,
    log,
    sql,
    start,
    wait_for_log,
    wait_until_gone,
)
from tests.services import wait_for
from webapp.scans.broker import SCAN_TASK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the trap needs forked readers")


@contextmanager
def stalled_publish(offramp):
    """Within this, a publish stops half way: it has written some rows and needs this table."""
    with psycopg.connect(offramp.environment["DATABASE_URL"]) as connection:
        connection.execute("LOCK TABLE scans_findingrow IN EXCLUSIVE MODE")
        waiters = "SELECT pid FROM pg_locks WHERE relation = 'scans_findingrow'::regclass"
        yield lambda: wait_for(lambda: sql(offramp, f"{waiters} AND NOT granted"), "the publish")
        connection.close()


def test_embedded_a_scan_outlives_its_server_and_its_analyser(offramp):
    trap = Trap(offramp)
    scan = offramp.serve().upload("Held", trap.archive)
    processes = family(trap.held())
    offramp.server.kill()
    wait_until_gone(processes)
    [orphan] = trap.scratch.glob("offramp-*")

    offramp.server.start()
    processes = family(trap.held())
    wait_for(lambda: not orphan.exists(), "the dead attempt's folder to go")
    assert offramp.server.stop() == 0  # A polite stop costs no attempt.
    wait_until_gone(processes)

    offramp.server.start()
    analyser, *readers = family(trap.held())
    assert_shows_nothing(offramp, scan)
    analyser.kill()
    wait_until_gone(readers)
    trap.open()
    assert_done_once(offramp, scan, attempts=3)
    assert "The analyser was ended by signal 9" in log(offramp)
    wait_for(lambda: not any(trap.scratch.glob("offramp-*")), "the scratch folder to go")


def test_a_scan_outlives_a_stopped_worker_and_its_analyser(team_offramp):
    offramp, trap = team_offramp, Trap(team_offramp)
    [worker] = start(offramp)
    scan = offramp.upload("Held", trap.archive)
    processes = family(trap.held())
    assert worker.stop() == 0
    wait_until_gone(processes)

    offramp.worker()
    analyser, *readers = family(trap.held())
    analyser.kill()
    wait_until_gone(readers)
    trap.open()
    assert_done_once(offramp, scan, attempts=2)


def test_embedded_work_is_kept_while_another_program_locks_the_database(offramp):
    trap = Trap(offramp)
    scan = offramp.serve().upload("Held", trap.archive)
    trap.held()
    file = Path(offramp.environment["OFFRAMP_DATA_DIR"], "offramp.sqlite3")
    with closing(sqlite3.connect(file, timeout=60, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        trap.open()
        wait_for_log(offramp, "database is locked")
        assert sql(offramp, "SELECT id FROM scans_result") == []
    assert_done_once(offramp, scan, attempts=1)


def test_a_file_that_crashes_or_hangs_its_reader_costs_only_that_file(instance):
    offramp = instance
    Trap(offramp)
    offramp.environment["TRAP_SECONDS"] = "8"
    files = {"crash.cu": "// crash\n", "good.cu": KERNEL, "hang.cu": "// hold\n"}
    start(offramp)
    scan = offramp.upload("Mixed", archive(offramp.folder / "mixed.zip", files))
    assert_done_once(offramp, scan, attempts=1)
    assert offramp.api("GET", f"/scans/{scan}/report")[1]["skipped"] == [
        {"path": "crash.cu", "reason": "the reader crashed on it"},
        {"path": "hang.cu", "reason": "the reader took over 8 seconds on it"},
    ]


def test_a_scan_outlives_the_server_and_workers_killed_while_reading_and_publishing(team_offramp):
    offramp, trap = team_offramp, Trap(team_offramp)
    scan = offramp.serve().upload("Held", trap.archive)
    worker = offramp.worker()
    processes = family(trap.held())
    offramp.server.kill()
    worker.kill()
    wait_until_gone(processes)
    lapse_leases(offramp)

    offramp.server.start()
    with stalled_publish(offramp) as reached:
        trap.open()
        worker = offramp.worker()
        reached()
        assert_shows_nothing(offramp, scan)
        worker.kill()
    lapse_leases(offramp)
    assert_shows_nothing(offramp, scan)
    offramp.worker()
    assert_done_once(offramp, scan, attempts=3)


def test_a_frozen_worker_and_repeated_messages_publish_nothing_more(team_offramp, redis_server):
    offramp, trap = team_offramp, Trap(team_offramp)
    scan = offramp.serve().upload("Held", trap.archive)
    frozen = offramp.worker()
    processes = family(trap.held())
    frozen.popen.send_signal(signal.SIGSTOP)
    try:
        offramp.worker()
        lapse_leases(offramp)
        with Celery(broker=redis_server.url, set_as_current=False, fixups=[]) as app:
            for _ in range(5):
                app.send_task(SCAN_TASK, [scan], queue="offramp")
        trap.held()
        trap.open()
        assert_done_once(offramp, scan, attempts=2)
    finally:
        frozen.popen.send_signal(signal.SIGCONT)
    wait_until_gone(processes)
    wait_for(lambda: not any(trap.scratch.glob("offramp-*")), "both attempts to end")
    assert_done_once(offramp, scan, attempts=2)


def test_scans_outlive_redis_restarting_empty_and_being_down(team_offramp, redis_server):
    offramp, trap = team_offramp, Trap(team_offramp)
    forgotten = offramp.serve().upload("Its message is lost", trap.archive)
    redis_server.kill()
    redis_server.start()
    offramp.worker()
    trap.held()

    redis_server.kill()
    unannounced = offramp.upload("Sent while Redis is down", trap.archive)
    wait_for_log(offramp, "Cannot connect to redis")
    redis_server.start()
    trap.held()  # The first scan is still held, so only a message can have started this one.
    trap.open()
    for scan in (forgotten, unannounced):
        assert_done_once(offramp, scan, attempts=1)


def test_work_is_kept_when_the_database_crashes_during_reading_and_publishing(
    team_offramp, postgres_server
):
    offramp, trap = team_offramp, Trap(team_offramp)
    offramp.serve().worker()
    scan = offramp.upload("Held", trap.archive)
    trap.held()
    postgres_server.stop(signal.SIGQUIT)
    try:
        wait_for_log(offramp, f"Scan {scan} cannot renew its lease")
        status, body = offramp.api("GET", f"/scans/{scan}")
        assert status == 503 and "database cannot be reached" in body["detail"]
    finally:
        postgres_server.start()
    with stalled_publish(offramp) as reached:
        trap.open()
        reached()
        postgres_server.stop(signal.SIGQUIT)
    postgres_server.start()
    assert_done_once(offramp, scan, attempts=1)


def test_a_scan_that_starts_during_a_clean_up_stores_again_what_that_removes(team_offramp):
    offramp = team_offramp.serve()
    offramp.worker()
    source = archive(offramp.folder / "source.zip", {"a.cu": KERNEL})
    offramp.wait(offramp.upload("P", source))
    with psycopg.connect(offramp.environment["DATABASE_URL"]) as clean_up:
        clean_up.execute("SELECT id FROM projects_project FOR NO KEY UPDATE")
        clean_up.execute("UPDATE scans_blob SET digest = NULL")
        scan = offramp.api("POST", "/projects/p/scans", archive=source)[1]["id"]
        wait_for(lambda: sql(offramp, "SELECT pid FROM pg_locks WHERE NOT granted"), "the scan")
    assert_done_once(offramp, scan, attempts=1)
    assert_done_once(offramp, offramp.api("POST", "/projects/p/rescan")[1]["id"], attempts=1)


def test_fifty_uploads_at_once_give_the_results_that_they_give_alone(instance):
    """Five sources and ten projects, so that scans race both to store and to share blobs."""
    offramp, workers = instance, start(instance, workers=2)
    archives = [
        archive(offramp.folder / f"{n}.zip", {"shared.cu": KERNEL, "own.cu": KERNEL * (n + 2)})
        for n in range(5)
    ]

    def report(scan):
        assert offramp.wait(scan)["status"] == "done"
        return offramp.api("GET", f"/scans/{scan}/report")[1]

    alone = [report(offramp.upload("Alone", one)) for one in archives]
    slugs = [offramp.api("POST", "/projects", {"name": "Busy"})[1]["slug"] for _ in range(10)]

    def upload(n):
        route = f"/projects/{slugs[n // 5]}/scans"
        return offramp.api("POST", route, archive=archives[n % 5])[1]["id"]

    with ThreadPoolExecutor(50) as pool:
        scans = list(pool.map(upload, range(50)))
    assert [report(scan) for scan in sorted(scans)] == [
        alone[scans.index(scan) % 5] for scan in sorted(scans)
    ]
    assert set(sql(offramp, "SELECT attempts FROM scans_scan")) == {1}
    wait_for(lambda: log(offramp).count(" done after ") == 55, "one line for each scan")
    assert all(" done after " in worker.output for worker in workers)
