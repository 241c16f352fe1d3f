"""Locks that are held, and servers that go silent or cannot prove who they are."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
from redis import Redis

from tests.e2e.faults import KERNEL, archive, log, sql, start
from tests.e2e.relay import Relay
from tests.services import Offramp, redis_server, wait_for
from tests.visitor import Visitor

EDIT = ("PATCH", "/projects/p/files/a.cu", {"status": "ported"})


def scan_one_file(offramp):
    source = archive(offramp.folder / "source.zip", {"a.cu": KERNEL})
    assert offramp.wait(offramp.upload("P", source))["status"] == "done"


@contextmanager
def long_edit(offramp):
    """Holds the lock that an edit of the project holds."""
    if url := offramp.environment.get("DATABASE_URL"):
        connection, lock = psycopg.connect(url), "SELECT id FROM projects_project FOR NO KEY UPDATE"
    else:
        file = offramp.folder / "data" / "offramp.sqlite3"
        connection, lock = sqlite3.connect(file, timeout=60), "BEGIN IMMEDIATE"
    with closing(connection):
        connection.execute(lock)
        yield


def test_reads_and_the_health_check_answer_while_many_edits_wait(instance):
    offramp = instance
    offramp.environment["OFFRAMP_LOCK_SECONDS"] = "600"
    start(offramp)
    scan_one_file(offramp)
    person = Visitor(offramp)
    passwords = dict.fromkeys(["password1", "password2"], "correct horse battery")
    person.submit(offramp.setup_link, username="ada", **passwords)
    sql(offramp, "UPDATE accounts_apitoken SET used_at = NULL")  # A read then notes its use.

    with ThreadPoolExecutor(24) as pool, long_edit(offramp):
        edits = [pool.submit(offramp.api, *EDIT) for _ in range(24)]
        for page in ("/", "/projects/p/", "/projects/p/files/a.cu", "/projects/p/progress/"):
            assert person.get(page).status == 200
        assert person.get("/healthz").status == 200
        assert offramp.api("GET", "/projects/p/files")[1]["items"][0]["status"] == "todo"
        assert not any(edit.done() for edit in edits)
    assert {edit.result()[0] for edit in edits} == {200}


def test_an_edit_gives_up_on_a_lock_and_says_why(instance):
    instance.environment["OFFRAMP_LOCK_SECONDS"] = "1"
    start(instance)
    scan_one_file(instance)
    with long_edit(instance):
        status, answer = instance.api(*EDIT)
    assert status == 503 and "busy with another change" in answer["detail"]
    assert instance.api(*EDIT)[0] == 200


def test_a_worker_notices_a_silent_redis_and_takes_work_again(team_offramp):
    offramp, heartbeat = team_offramp.serve(), team_offramp.folder / "heartbeat"
    with Relay(offramp.environment["REDIS_URL"]) as relay:
        offramp.environment["REDIS_URL"] = relay.url
        offramp.worker("--heartbeat", heartbeat)
        wait_for(heartbeat.exists, "a heartbeat")
        relay.go_silent()
        # A worker that waits for a message misses its reply. One in another command times out.
        noticed = re.compile("dropping stale connection|Connection to broker lost")
        wait_for(lambda: noticed.search(log(offramp)), "the worker to notice")
        scan_one_file(offramp)
        heartbeat.unlink()
        wait_for(heartbeat.exists, "another heartbeat")


def test_the_health_check_gives_up_on_a_silent_postgresql(team_offramp):
    with Relay(team_offramp.environment["DATABASE_URL"]) as relay:
        team_offramp.environment["DATABASE_URL"] = relay.url
        probe = Visitor(team_offramp.serve())
        assert probe.get("/healthz").status == 200
        relay.answers_newcomers = False
        relay.go_silent()
        assert probe.get("/healthz").status == 503
        relay.answers_newcomers = True
        assert probe.get("/healthz").status == 200


@pytest.mark.parametrize(
    ("host", "query", "accepted"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "?ssl_ca_certs={authority}", True),
        ("localhost", "?ssl_ca_certs={authority}", False),
        ("127.0.0.1", "?ssl_cert_reqs=none", True),
    ],
)
def test_redis_over_tls_must_prove_who_it_is(offramp, tmp_path, host, query, accepted):
    with redis_server(tmp_path, tls=True) as redis:
        url = redis.url.replace("127.0.0.1", host) + query.format(authority=redis.authority)
        offramp.environment["REDIS_URL"] = url
        broker = offramp.serve().api("GET", "/status")[1]["checks"]["broker"]
    assert broker["ok"] == accepted
    assert ("certificate verify failed" in broker["detail"]) != accepted


def test_another_projects_celery_settings_are_ignored(tmp_path):
    with redis_server(tmp_path) as stray:
        offramp = Offramp(tmp_path, CELERY_BROKER_URL=stray.url, CELERY_CONFIG_MODULE="absent")
        try:
            scan_one_file(offramp.serve())
            assert Redis.from_url(stray.url).keys() == []
        finally:
            offramp.stop()
