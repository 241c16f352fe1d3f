"""A patched Makefile builds a whole program for AMD, however it puts the pieces together."""

import subprocess

import pytest

from tests import porting
from tests.compilers.running import run
from tests.services import program

PROJECT = {
    "main.cu": """#include <cstdio>
extern "C" int from_c();
int from_cxx();
__device__ int twice(int);
__global__ void k(int *p) { *p = CALL(*p); }
int main(int count, char **) {
    if (count > 1) k<<<1, 1>>>(nullptr);
    printf("%d", from_c() + from_cxx());
}
""",
    "twice.cu": "__device__ int twice(int a) { return 2 * a; }\n",
    "one.c": "int from_c() { int new = 1; return new; }\n",
    "two.cpp": "#ifndef __HIP__\nint from_cxx() { return 2; }\n#endif\n",
}
RECIPES = {
    "sources and objects at once": """
        nvcc -c two.cpp
        nvcc -std=c++11 -arch=sm_70 -DCALL= main.cu two.o one.c -o app""",
    "device code that nvcc links": """
        nvcc -DCALL=twice -dc main.cu twice.cu
        nvcc -lib one.c two.cpp -o libhost.a
        nvcc -L. -lhost main.o twice.o -o app""",
    "a device link that has nothing to do": """
        nvcc -DCALL= -c main.cu one.c two.cpp
        nvcc -dlink -shared main.o -o linked.o -lcudadevrt
        nvcc main.o linked.o one.o two.o -o app""",
    "device code that g++ links": """
        nvcc -DCALL=twice -rdc=true -c main.cu twice.cu one.c two.cpp
        nvcc -dlink main.o twice.o -o linked.o
        $(CXX) linked.o main.o twice.o one.o two.o -lcudart -o app""",
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_make_builds_a_program_that_starts(tmp_path, hipcc, rocm, monkeypatch, recipe):
    folder = tmp_path / "my app (1)"
    makefile = "app:" + RECIPES[recipe].replace(" " * 8, "\t") + "\n"
    porting.write_files(folder, {"Makefile": makefile, **PROJECT})
    porting.port(folder)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(rocm / "lib"))
    monkeypatch.setenv("HIPCC", f"{hipcc} --hip-path={rocm}")
    run(folder, program("make"), "USE_HIP=1", f"ROCM_PATH={rocm}")
    assert run(folder, "./app") == "3"
    assert b"amdgcn-amd-amdhsa--gfx942" in (folder / "app").read_bytes()


def test_a_failure_stops_the_build(tmp_path, hipcc):
    makefile = "app:\n\tnvcc -c bad.cu good.cu\n"
    sources = {"bad.cu": "__global__ void k() { odd; }\n", "good.cu": "__global__ void k() {}\n"}
    porting.write_files(tmp_path, {"Makefile": makefile, **sources})
    porting.port(tmp_path)
    make = [program("make"), "USE_HIP=1", f"HIPCC={hipcc}"]
    done = subprocess.run(make, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode
    assert "undeclared identifier 'odd'" in done.stderr
