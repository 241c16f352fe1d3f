"""What the tests of faults share: a way to hold a scan, and what must be true afterwards."""

import re
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg

from analyzer.knowledge.targets import TARGETS
from tests.services import wait_for

KERNEL = "__global__ void k(float* x) { *x = __shfl_down_sync(0xffffffff, *x, 16); }\n"


def archive(path, files):
    with zipfile.ZipFile(path, "w") as out:
        for name, text in files.items():
            out.writestr(name, text)
    return path


class Trap:
    """Holds an instance's analysers in the middle of reading, until `open`."""

    def __init__(self, offramp):
        self.gate, self.scratch = offramp.folder / "gate", offramp.folder / "scratch"
        self.gate.mkdir()
        self.scratch.mkdir(exist_ok=True)
        self.archive = archive(offramp.folder / "held.zip", {"a.cu": f"// hold\n{KERNEL}"})
        offramp.environment |= {
            "PYTHONPATH": str(Path(__file__).parent / "trap"),
            "TRAP_GATE": str(self.gate),
            "TMPDIR": str(self.scratch),
            # A lease lapses when a test says so, and never because the machine is busy.
            "OFFRAMP_LEASE_SECONDS": "600",
        }

    def held(self):
        """Wait for the next analyser to be caught, and give its process."""
        mark = wait_for(lambda: next(self.gate.glob("held-*"), None), "a held analyser")
        mark.unlink()
        return psutil.Process(int(mark.name.removeprefix("held-"))).parent()

    def open(self):
        (self.gate / "open").touch()


def start(offramp, workers=1):
    """Start the server and, in team mode, workers. Gives the processes that run scans."""
    offramp.serve()
    if "REDIS_URL" not in offramp.environment:
        return [offramp.server]
    return [offramp.worker() for _ in range(workers)]


def family(analyser):
    return [analyser, *analyser.children(recursive=True)]


def wait_until_gone(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    wait_for(lambda: not any(map(is_alive, processes)), "the analyser's processes to end")


def sql(offramp, statement):
    """The first column of the answer."""
    if url := offramp.environment.get("DATABASE_URL"):
        connection = psycopg.connect(url, autocommit=True)
    else:
        file = Path(offramp.environment["OFFRAMP_DATA_DIR"], "offramp.sqlite3")
        connection = sqlite3.connect(file, timeout=60, isolation_level=None)
    with closing(connection):
        cursor = connection.execute(statement)
        return [row[0] for row in cursor] if cursor.description else None


def lapse_leases(offramp):
    sql(offramp, "UPDATE scans_scan SET lease_until = '2000-01-01' WHERE status = 'running'")


def log(offramp):
    return "".join(process.output for process in offramp.processes)


def wait_for_log(offramp, words):
    wait_for(lambda: words in log(offramp), f"{words!r} in the log")


def assert_done_once(offramp, scan, attempts):
    ended = offramp.wait(scan)
    assert (ended["status"], ended["error"]) == ("done", None), log(offramp)
    assert sql(offramp, f"SELECT attempts FROM scans_scan WHERE id = {scan}") == [attempts]
    targets = sql(offramp, f"SELECT target FROM scans_result WHERE scan_id = {scan}")
    assert sorted(targets) == sorted(TARGETS)
    assert offramp.api("GET", f"/scans/{scan}/report")[1]["files"][0]["findings"]
    wait_for_log(offramp, f"Scan {scan} done")
    assert len(re.findall(rf"Scan {scan} done after [\d.]+ s", log(offramp))) == 1
    assert offramp.token not in log(offramp)


def assert_shows_nothing(offramp, scan):
    assert 400 <= offramp.api("GET", f"/scans/{scan}/report")[0] < 500
    assert sql(offramp, f"SELECT id FROM scans_result WHERE scan_id = {scan}") == []
