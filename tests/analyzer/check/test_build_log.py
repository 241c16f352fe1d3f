import re

import pytest

from analyzer.check.binding import bind
from analyzer.check.reading import read_evidence
from analyzer.errors import InputError
from analyzer.knowledge.targets import find_target

HIPCC = "/opt/rocm/bin/hipcc --offload-arch=gfx942 -O2"
ERROR = """\
In file included from src/bad.cu:1:
include/bad.h:2:27: error: use of undeclared identifier 'odd'
    2 | inline int two() { return odd; }
      |                           ^
1 error generated when compiling for gfx942.
"""
MAKE = f"""\
{HIPCC} -c src/good.cu -o good.o
{HIPCC} -c src/bad.cu -o bad.o
{ERROR}make: *** [Makefile:3: bad.o] Error 1
"""
CMAKE = """\
+ cmake -B build -DCMAKE_HIP_ARCHITECTURES=gfx942
[ 25%] Building HIP object CMakeFiles/ok.dir/src/good.cu.o
[ 50%] Built target ok
[ 75%] Building HIP object CMakeFiles/app.dir/src/bad.cu.o
"""
ABSOLUTE = ERROR.replace("src/", "/home/ci/app/src/").replace("include/", "/home/ci/app/include/")
NINJA = f"""\
ninja: Entering directory `build'
[1/3] {HIPCC} -MF a.o.d -o CMakeFiles/a.dir/src/good.cu.o -c /home/ci/app/src/good.cu
[2/3] {HIPCC} -o CMakeFiles/a.dir/src/bad.cu.o -c /home/ci/app/src/bad.cu
FAILED: CMakeFiles/a.dir/src/bad.cu.o
{HIPCC} -o CMakeFiles/a.dir/src/bad.cu.o -c /home/ci/app/src/bad.cu
{ABSOLUTE}ninja: build stopped: subcommand failed.
"""
PROJECT = {
    "src/good.cu": "__global__ void good() {}\n",
    "src/bad.cu": '#include "bad.h"\n',
    "include/bad.h": "#pragma once\ninline int two() { return odd; }\n",
}
RIGHT = {"src/good.cu": "compiles", "src/bad.cu": "fails"}


@pytest.fixture
def read(scan):
    def read(log, files=PROJECT, target="mi300"):
        [(_, evidence)] = read_evidence([("ci.log", log.encode())], find_target(target))
        return bind(evidence, {file.path: file for file in scan(files, target).files})

    return read


@pytest.fixture
def outcomes(read):
    return lambda *given, **named: {one.path: one.outcome for one in read(*given, **named).files}


@pytest.mark.parametrize("log", [MAKE, CMAKE + ABSOLUTE, NINJA], ids=["make", "cmake", "ninja"])
def test_an_error_lands_on_its_line_and_fails_the_source_that_includes_it(read, log):
    bad, good = read(log).files
    assert (good.outcome, bad.outcome) == ("compiles", "fails")
    assert [(error.path, error.line) for error in bad.errors] == [("include/bad.h", 2)]


@pytest.mark.parametrize(
    "prefix",
    [
        "2026-03-04T10:11:12.1234567Z ",
        "build\tRun make\t2026-03-04T10:11:12.1234567Z ",
        "2026-03-04T10:11:12.123456Z 01O \x1b[0K",
        "[2026-03-04T10:11:12.123Z] ",
        "10:11:12  ",
        "#14 12.34 ",
        "\x1b_bk;t=1772619072000\x07",
        "      ",
    ],
)
@pytest.mark.parametrize("log", [MAKE, NINJA], ids=["make", "ninja"])
def test_timestamps_colours_and_line_ends_change_nothing(read, prefix, log):
    coloured = re.sub(r"(error:|FAILED:|\S+:2:27:)", "\x1b[0;1;31m\\1\x1b[0m\x1b[K", log)
    assert read("".join(f"{prefix}{line}\r\n" for line in coloured.splitlines())) == read(log)


@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ("hipcc good.o -o app", "compiles"),
        ("make: Leaving directory '/app'", "compiles"),
        ("Job succeeded", "compiles"),
        ("", "not_checked"),
        ("make[1]: Leaving directory '/app/other'", "not_checked"),
        ("make: *** [Makefile:3: good.o] Killed\nJob succeeded", "not_checked"),
        ("make: *** [Makefile:3: all] Error 127", "not_checked"),
        ("clang++: error: cannot find ROCm device library\nJob succeeded", "not_checked"),
        ("##[error]The operation was canceled.\nPost job cleanup.", "not_checked"),
        ("make: *** [x.o] Error 1\nmake: *** Waiting for unfinished jobs....", "not_checked"),
        ("src/good.cu:1:10: fatal error: 'mpi.h' file not found", "not_checked"),
        ("src/good.cu:1:10: fatal error: 'cuda.h' file not found", "fails"),
        ("src/good.cu:1:1: warning: odd\nJob succeeded", "compiles"),
    ],
)
def test_a_source_compiles_only_where_the_log_shows_that_it_finished(outcomes, ending, outcome):
    assert outcomes(f"{HIPCC} -c src/good.cu -o good.o\n{ending}\n") == {"src/good.cu": outcome}


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (MAKE.replace("gfx942", "gfx90a"), "builds for gfx90a, and not for AMD MI300"),
        ("hipcc -c src/good.cu\nJob succeeded", "does not name the GPU"),
        ("nvcc -arch=sm_80 -c src/good.cu\nJob succeeded", "no source compiled with HIP"),
        (f"{HIPCC} -x c++ -c src/good.cu\nJob succeeded", "no source compiled with HIP"),
        (f"{HIPCC} -M src/good.cu\nJob succeeded", "no source compiled with HIP"),
        (f"echo {HIPCC} -c src/good.cu\nJob succeeded", "no source compiled with HIP"),
        (f"##[group]Run x\n{HIPCC} -c src/good.cu\n##[endgroup]\n", "no source compiled with HIP"),
        (f"{HIPCC} -c other.cu\nJob succeeded", "such as other.cu, is in this scan"),
    ],
)
def test_a_log_that_proves_nothing_for_the_target_is_refused(read, log, cause):
    with pytest.raises(InputError, match=cause):
        read(log)


def test_the_patchs_own_script_counts_as_hips_compiler(outcomes):
    script = "bash '/my app/offramp/hipcc.sh' --offload-arch=gfx942 -arch=sm_80"
    assert outcomes(MAKE.replace(HIPCC, script)) == outcomes(MAKE) != {}


def test_each_build_in_a_log_counts_for_its_own_gpu(outcomes):
    older = MAKE.replace("gfx942", "gfx90a")
    log = f"{older}{HIPCC} -c src/bad.cu -o bad.o\nhipcc bad.o -o app\n"
    assert outcomes(log) == {"src/bad.cu": "compiles"}
    assert outcomes(log, target="mi200") == RIGHT


def test_a_cuda_build_of_the_same_objects_proves_nothing(outcomes):
    cuda = "[100%] Building CUDA object CMakeFiles/app.dir/src/bad.cu.o\n[100%] Built target app\n"
    assert outcomes(cuda + CMAKE) == {"src/good.cu": "compiles", "src/bad.cu": "not_checked"}


def test_errors_for_another_architecture_of_the_same_command_are_no_failure(outcomes):
    log = MAKE.replace("-O2", "--offload-arch=gfx90a").replace("for gfx942", "for gfx90a")
    assert outcomes(log) == {"src/good.cu": "compiles", "src/bad.cu": "not_checked"}


def test_a_quiet_build_still_shows_its_failures(outcomes):
    assert outcomes(ERROR) == {"src/bad.cu": "fails"}


def test_a_dependency_with_the_same_path_is_not_the_project(outcomes):
    fetched = f"{HIPCC} -c /home/ci/app/build/_deps/x/src/other.cu\nJob succeeded\n"
    assert outcomes(NINJA + fetched, PROJECT | {"src/other.cu": "int other;\n"}) == RIGHT


def test_namesakes_are_told_apart_by_makes_folder_or_not_at_all(outcomes):
    files = {f"{name}/main.cu": "__global__ void k() {}\n" for name in "ab"}
    a, b = (f"make[1]: Entering directory '/ci/{n}'\n{HIPCC} -c main.cu\n" for n in "ab")
    error, end = "main.cu:1:1: error: odd\n", "make: *** [Makefile:2: all] Error 2\n"
    serial = f"{a}make[1]: Leaving directory '/ci/a'\n{b}{error}{end}"
    assert outcomes(serial, files) == {"a/main.cu": "compiles", "b/main.cu": "fails"}
    assert outcomes(a + b + error + end, files) == {"a/main.cu": "not_checked"}


def test_pytorchs_translated_copy_stands_for_its_original(outcomes):
    log = f"[1/1] {HIPCC} -DTORCH_EXTENSION_NAME=ops -c /ci/src/good.hip -o /ci/build/good.o\n"
    assert outcomes(log) == {"src/good.cu": "compiles"}


def test_a_sycl_build_is_evidence_for_intel(outcomes):
    log, files = "icpx -fsycl -c a.cpp\nicpx -fsycl a.o -o app\n", {"a.cpp": "int a;\n"}
    assert outcomes(log, files, "sycl") == {"a.cpp": "compiles"}
