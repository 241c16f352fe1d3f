"""The script that takes nvcc's place gives HIP's compiler what each of nvcc's options means."""

import os
import shlex
import subprocess

import pytest

from analyzer.knowledge.targets import find_target
from analyzer.port.builds import flags, wrapper
from analyzer.port.builds.needs import Needs

ALWAYS = {"-fPIC", "-Wno-error", "-Qunused-arguments", "-D__HIP_PLATFORM_AMD__", "-I/r/include"}
FOR_GPU = f"-Xarch_device -O3 {' '.join(flags.LIKE_NVCC)}"
AS_HIP = f"-x hip -std=c++17 --offload-arch=gfx942 {FOR_GPU}"


@pytest.fixture
def calls(tmp_path):
    """The arguments of each call of the compiler, apart from those that every call has."""
    script = wrapper.script(find_target("mi300"), Needs([], [], ["sorts.cpp"]))
    (tmp_path / "hipcc.sh").write_text(script)
    (tmp_path / "record").write_text("printf '%q ' \"$@\"; echo")

    def run(line):
        done = subprocess.run(
            ["bash", "hipcc.sh", *shlex.split(line)],
            cwd=tmp_path,
            env=os.environ | {"HIPCC": "bash record", "ROCM_PATH": "/r"},
            capture_output=True,
            text=True,
            check=True,
        )
        lines = map(shlex.split, done.stdout.splitlines())
        return [shlex.join(word for word in words if word not in ALWAYS) for words in lines]

    return run


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-arch sm_70 -gencode=arch=compute_70,code=sm_70 --generate-code a=b -t4 -t 2", ""),
        ("--use_fast_math -lineinfo -keep --machine 64 -ccbin g++ -Xptxas -v,-O3", ""),
        ("-Werror all-warnings -Werror=reorder -Wall -m64", "-Wall -m64"),
        ("-Xcompiler -Wall,-g --compiler-options \"'-O2 -pipe'\"", "-Wall -g -O2 -pipe"),
        (r"-Xcompiler '-Wl\,-z' -Xlinker -rpath,/a", "-Wl,-z -Wl,-rpath,/a"),
        ("-Ia,b -I c --include-path=d -isystem=e", "-I a -I b -I c -I d -isystem e"),
        ("'-DA=\"b c\"' -D B=1,2 --define-macro C", "'-DA=\"b c\"' -D B=1,2 -D C"),
        ("-include first.cu -MT a.o --optimize 2", "-include first.cu -MT a.o -O2"),
        ("-std=c++11 -Xcompiler -std=c++14", ""),
    ],
)
def test_options(calls, options, expected):
    assert calls(f"{options} -c a.cu") == [f"{expected} {AS_HIP} a.cu -c -o ./a.o".strip()]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("-dc a.cu -o b.o", f"{AS_HIP} -fgpu-rdc a.cu -c -o b.o"),
        ("--compile -rdc true a.cu -odir out", f"{AS_HIP} -fgpu-rdc a.cu -c -o out/a.o"),
        ("-c --fmad=false -ftz=false a.cu", f"{AS_HIP} -ffp-contract=off a.cu -c -o ./a.o"),
        ("-c a.cu -std c++20", f"{AS_HIP.replace('17', '20')} a.cu -c -o ./a.o"),
        ("-c a.cu --offload-arch=gfx90a", f"{AS_HIP.replace('942', '90a')} a.cu -c -o ./a.o"),
        ("-c 'my src/a.c' -std=c++11", "-x c 'my src/a.c' -c -o ./a.o"),
        ("-c a.cpp -std=c++11", "-x c++ -std=c++11 a.cpp -c -o ./a.o"),
        ("-c a.cpp -x cu", f"{AS_HIP} a.cpp -c -o ./a.o"),
        ("-c src/sorts.cpp", f"{AS_HIP} src/sorts.cpp -c -o ./sorts.o"),
        ("-fatbin a.cu", f"{AS_HIP} a.cu -c --cuda-device-only -o ./a.fatbin"),
        ("-M a.cu", f"{AS_HIP} a.cu -M --cuda-host-only -o -"),
    ],
)
def test_sources(calls, line, expected):
    assert calls(line) == [expected]


def test_libraries_follow_the_objects_under_rocms_names(calls):
    [link] = calls("-lcublas_static,m -l cudnn --library cufft a.o -o app")
    assert "a.o -lhipblas -lm -lhipfft " in link


def test_nvidias_headers_are_left_out(calls, tmp_path):
    (tmp_path / "toolkit/crt").mkdir(parents=True)
    (tmp_path / "toolkit/crt/host_defines.h").touch()
    assert calls("-Itoolkit -c a.cu") == calls("-c a.cu")
