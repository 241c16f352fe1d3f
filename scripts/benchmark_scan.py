"""Time `offramp scan` against a bare tree-sitter parse: python -m scripts.benchmark_scan FOLDER

Every figure is a ratio between times taken in this run. FOLDER is copied, and never changed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tree_sitter_cuda
from tree_sitter import Language, Parser

from analyzer.facts import NATIVE_LANGUAGES
from analyzer.languages import language_of, may_read

MANAGE = Path(__file__).parents[1] / "manage.py"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def scan(source: Path, *options: object) -> Run:
    command = [sys.executable, MANAGE, "scan", source, "--format", "json", "--jobs", 2, *options]
    start = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"The scan of {source} failed.")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024)


def bare_parse(files: list[Path]) -> float:
    parser = Parser(Language(tree_sitter_cuda.language()))
    start = time.perf_counter()
    for file in files:
        parser.parse(file.read_bytes())
    return time.perf_counter() - start


def touch(files: list[Path]) -> None:
    """Change one file in a hundred, at the top, so that all its facts move."""
    for file in files[::100]:
        file.write_bytes(b"\n" + file.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="the median of this many is shown")
    parser.add_argument("--copies", type=int, default=10, help="the size of the scaling run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        many, cache = Path(scratch, "many"), Path(scratch, "cache")
        # An installed copy has its bytecode, whatever this shell says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        tree = Path(shutil.copytree(options.folder, many / "0", symlinks=True))
        files = sorted(p for p in tree.rglob("*") if p.is_file() and not p.is_symlink())
        files = [file for file in files if may_read(file.relative_to(tree).as_posix())]
        native = [file for file in files if language_of(file.name) in NATIVE_LANGUAGES]
        scan(tree, "--cache", cache)
        rounds = []
        for _ in range(options.runs):
            touch(files)
            cold, again, one = scan(tree), scan(tree, "--cache", cache), scan(native[0])
            rounds.append((bare_parse(native), cold.seconds, again.seconds, one.seconds))
        bare, cold_time, again_time, one_time = map(statistics.median, zip(*rounds, strict=True))
        print(f"Bare parse of {len(native):,} files, one thread: {bare:.1f} s")
        print(
            f"Cold scan: {cold_time:.1f} s, {cold_time / bare:.2f} of it, {cold.megabytes:.0f} MB"
        )
        print(f"Rescan, 1% changed: {again_time:.1f} s, {again_time / cold_time:.2f} of cold")
        print(f"One file: {one_time:.2f} s")
        if options.copies > 1:
            for copy in range(1, options.copies):
                shutil.copytree(tree, many / str(copy), symlinks=True, copy_function=os.link)
            large = scan(many)
            print(
                f"{options.copies} copies: {large.seconds / cold_time:.1f} times the time and "
                f"{large.megabytes / cold.megabytes:.1f} times the "
                f"memory ({large.megabytes:.0f} MB)"
            )


if __name__ == "__main__":
    main()
