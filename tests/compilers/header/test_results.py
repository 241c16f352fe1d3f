"""Runs the header's helpers on a CPU, and checks what they compute."""

import re
import subprocess
from pathlib import Path

import pytest

from analyzer.port import header
from tests.services import program

HERE = Path(__file__).parent


def output(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write_headers(source, folder, *includes):
    text = source.read_text().replace("cg::", "cooperative_groups::")
    names = set(re.findall(r"\w+(?:::\w+)*", text))
    names |= {name + way for name in names for way in ("_ru", "_rd", "_rz")}
    for name, content in header.generate(set(filter(header.wants, names)), includes).items():
        (folder / name).write_text(content)


def simulate(name, folder, lanes, *includes):
    write_headers(HERE / name, folder, *includes)
    flags = ["-std=c++17", "-w", "-frounding-math", "-D__HIP__", f"-DWIDTH={lanes}"]
    flags += ["-fsanitize=undefined", "-fno-sanitize-recover", "-I", HERE / "simulator"]
    output(program("g++"), *flags, "-I", folder, HERE / name, "-o", folder / "run")
    return output(folder / "run")


@pytest.mark.parametrize("lanes", [64, 32])
def test_warps_have_32_lanes_whatever_the_wavefront(tmp_path, lanes):
    assert simulate("warps.cpp", tmp_path, lanes, "cooperative_groups.h").endswith(" 0 failed\n")


def test_intrinsics_and_ptx_give_the_documented_results(tmp_path):
    assert simulate("arithmetic.cpp", tmp_path, 64).endswith(" 0 failed\n")


def test_legacy_cublas_calls_reach_hipblas_with_their_meaning(tmp_path):
    assert simulate("legacy_blas.cpp", tmp_path, 64, "cublas.h").endswith(" 0 failed\n")


def test_bfloat16_and_fp8_convert_as_nvidias_own_code_does(tmp_path, hipcc, nvcc):
    source = HERE / "conversions.cpp"
    write_headers(source, tmp_path, "cuda_fp8.h")
    results = []
    for compiler in ([nvcc], [hipcc, "--cuda-host-only"]):
        output(*compiler, "-w", "-O1", "-c", "-I", tmp_path, source, "-o", tmp_path / "host.o")
        output(program("g++"), "-no-pie", tmp_path / "host.o", "-o", tmp_path / "run")
        results.append(output(tmp_path / "run").splitlines())
    assert results[0] and results[1] == results[0]


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_functions_that_hip_has_too_give_cudas_results(tmp_path, hipcc, monkeypatch, release):
    source = HERE / "corrections.cu"
    write_headers(source, tmp_path, "cuda_bf16.h", "cuComplex.h")
    monkeypatch.setenv("ROCM", release)
    flags = ["-std=c++17", "-w", "-O2", "-S", "--cuda-device-only", "-I", tmp_path, "-o-"]
    assembly = output(hipcc, *flags, source)
    assert "v_mul_f64" in assembly and "fma" not in assembly
