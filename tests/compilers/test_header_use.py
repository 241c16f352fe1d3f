"""The generated headers fit beside what a project declares, includes and defines by itself."""

import re
import subprocess

import pytest

from tests import porting
from tests.compilers.running import instructions, run
from tests.services import program


def test_a_hip_path_that_waits_for_the_platforms_macro_is_taken(tmp_path, hipcc):
    wrapper = """#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime.h>
#define gpuFree hipFree
#else
#include <cuda_runtime.h>
#define gpuFree cudaFree
#endif
"""
    wrapped = '#include "gpu.h"\n__global__ void k() {}\nvoid drop(void *p) { gpuFree(p); }\n'
    files = {"gpu.h": wrapper, "a.cu": wrapped, "b.cu": "void wait() { cudaDeviceSynchronize(); }"}
    porting.write_files(tmp_path, files)
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu", "b.cu")


def test_members_defined_outside_their_class_run_where_it_says(tmp_path, hipcc, nvcc):
    marks = "#define ON_BOTH __host__ __device__ inline\n"
    box = """#include "marks.h"
struct Box { ON_BOTH Box(int a); ON_BOTH ~Box(); int x; };
Box::Box(int a) : x(a) {}
Box::~Box() { x = 0; }
"""
    unit = '#include "box.h"\n__global__ void k(int *a) { *a = Box(*a + 1).x; }\n'
    porting.write_files(tmp_path, {"src/marks.h": marks, "src/box.h": box, "src/a.cu": unit})
    before = instructions(nvcc, tmp_path)
    porting.port(tmp_path)
    assert instructions(nvcc, tmp_path) == before
    run(tmp_path, hipcc, "-c", "src/a.cu")


def test_a_copy_of_the_toolkits_vector_types_is_skipped(tmp_path, hipcc):
    copy = """#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__
#include <crt/host_defines.h>
struct float2 { float x, y; };
#endif
"""
    unit = '#include "copied/types.h"\n__global__ void k(float2 *a) { a->x = threadIdx.x; }\n'
    porting.write_files(tmp_path, {"copied/types.h": copy, "a.cu": unit})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu")


@pytest.mark.parametrize(
    "fallback",
    [
        "#ifndef __VECTOR_TYPES_H__\ntypedef struct { int x, y; } int2;\n#endif\n",
        "#if CUDART_VERSION < 9000\n#error Too old\n#endif\n",
    ],
)
def test_a_test_for_the_runtime_holds_before_its_include_as_for_nvcc(tmp_path, hipcc, fallback):
    unit = '#include "old.h"\n#include <cuda_runtime.h>\n__global__ void k(int *a) {}\n'
    porting.write_files(tmp_path, {"old.h": fallback, "a.cu": unit})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu")


def test_a_source_with_a_hip_version_builds_where_the_switch_needs_it(tmp_path, hipcc):
    kernel = "__global__ void k(int *a) { a[threadIdx.x] = 1; }\n"
    launch = "void go(int *a) {\n  k << <{1}, 64>> >(a);\n  cudaDeviceSynchronize();\n}\n"
    files = {
        "cuda/Makefile": "all:\n\tnvcc sum.cu main.cu\n",
        "cuda/sum.cu": kernel + launch,
        "cuda/main.cu": "int main() { cudaDeviceReset(); }\n",
        "hip/sum.hip": kernel,
    }
    porting.write_files(tmp_path, files)
    assert not any("HIP version" in note for note in porting.port(tmp_path).patch_notes)
    run(tmp_path, hipcc, "-fsyntax-only", "cuda/sum.cu", "cuda/main.cu")


def test_the_profilers_scoped_ranges_begin_and_end_in_order(tmp_path, rocm):
    source = """#include <nvtx3/nvtx3.hpp>
int main() { NVTX3_FUNC_RANGE(); nvtx3::scoped_range inner{std::string("step")}; }
"""
    porting.write_files(tmp_path, {"a.cpp": source})
    assert porting.left(porting.port(tmp_path)) == []
    printing = '#define roctxRangePushA puts\n#define roctxRangePop() puts("end")\n'
    porting.write_files(tmp_path, {"roctracer/roctx.h": printing})
    run(tmp_path, program("g++"), "-D__HIP_PLATFORM_AMD__", f"-I{rocm}/include", "-I.", "a.cpp")
    assert run(tmp_path, "./a.out").split() == ["main", "step", "end", "end"]


ATOMICS = """#include <cooperative_groups.h>  // It brings the atomics.
#include <cstdio>
struct Slot { int key; float value; };
int main() {
  cuda::atomic<Slot, cuda::thread_scope_device> slot(Slot{1, 2});
  Slot seen{1, 3};
  bool first = slot.compare_exchange_strong(seen, Slot{4, 5}, cuda::memory_order_relaxed);
  bool second = slot.compare_exchange_strong(seen, Slot{6, 7});
  Slot old = slot.exchange(Slot{8, 9});
  printf("%d %d %g %d %g ", first, second, seen.value, old.key, slot.load().value);
  printf("%zu", alignof(decltype(slot)));
}
"""
SPANS = """#include <cuda/std/span>
#include <cstdio>
#include <vector>
void show(cuda::std::span<const int> all) { for (int one : all) printf("%d", one); printf(" "); }
int main() {
  int plain[] = {1, 2, 3, 4};
  std::vector<int> held{5, 6};
  cuda::std::span<int> all(plain, 4), none(plain, 0);
  show(plain), show(held), show(all.subspan(1)), show(all.subspan(1, 2)), show({plain, plain + 1});
  show(all.first(3).last(2));
  printf("%d %zu %d%d%d", none.empty(), all.size_bytes(), all.front(), all[1], all.back());
}
"""


@pytest.mark.parametrize(
    ("source", "standard", "expected"),
    [
        (ATOMICS, 17, "0 1 2 6 9 8"),
        *((SPANS, standard, "1234 56 234 23 1 23 1 16 124") for standard in (17, 20)),
    ],
    ids=["atomics", "spans", "standard spans"],
)
def test_libcudacxx_gives_nvidias_results(tmp_path, hipcc, nvcc, source, standard, expected):
    porting.write_files(tmp_path, {"a.cu": source})
    assert porting.left(porting.port(tmp_path)) == []
    for compiler in ([nvcc, "-arch=sm_80"], [hipcc, "--cuda-host-only"]):
        run(tmp_path, *compiler, f"-std=c++{standard}", "-w", "-c", "a.cu", "-o", "a.o")
        run(tmp_path, nvcc, "-Xcompiler=-no-pie", "a.o")
        assert run(tmp_path, "./a.out") == expected


def test_a_shim_that_only_some_files_see_leaves_its_names_in_the_header(tmp_path, hipcc):
    shim = """#include <cuda_runtime.h>
#ifdef __HIPCC__
#define cudaFree hipFree
typedef hipStream_t cudaStream_t;
#endif
"""
    use = "void drop(void *p, cudaStream_t) { cudaFree(p); }\n"
    porting.write_files(tmp_path, {"a.cu": shim + use, "b.cu": use})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-Werror=macro-redefined", "-fsyntax-only", "a.cu", "b.cu")


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_unmarked_vector_operators_win_over_hips(tmp_path, hipcc, monkeypatch, release):
    pairs = [("float3", "float"), ("float", "float3")]
    cases = [(sign, *pair) for sign in "+-*/" for pair in pairs]
    cases += [(sign, "float3", "float3") for sign in ("+", "-", "==", "!=")]
    cases += [(f"{sign}=", "float3 &", "float") for sign in "+-*/"]
    source = "".join(
        f"char *operator{sign}({a} a, {b} b);\n"
        f"char *use{n}({a} a, {b} b) {{ return a {sign} b; }}\n"
        for n, (sign, a, b) in enumerate(cases)
    )
    porting.write_files(tmp_path, {"a.cu": source})
    assert porting.left(porting.port(tmp_path)) == []
    assert "PREFERRED" not in (tmp_path / "a.cu").read_text()
    monkeypatch.setenv("ROCM", release)
    run(tmp_path, hipcc, "-fsyntax-only", "--cuda-host-only", "a.cu")


@pytest.mark.parametrize("release", ["6.2", "7.1"])
def test_complex_operators_get_numbers_of_other_types(tmp_path, hipcc, monkeypatch, release):
    source = """#define BOTH __host__ __device__ inline
BOTH float2 operator+(float2 z, float x) { return {z.x + x, z.y}; }
BOTH float2 operator-(float x, const float2 &z) { return {x - z.x, -z.y}; }
BOTH float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
BOTH void operator*=(float2 &a, float2 b) { a = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
BOTH void operator*=(float2 &z, float x) { z = {z.x * x, z.y * x}; }
BOTH int2 operator*(int2 a, float x) { return {int(a.x * x), int(a.y * x)}; }
BOTH uint2 operator<<(uint2 a, int n) { return {a.x << n, a.y << n | a.x >> (32 - n)}; }
struct Derived : float2 { BOTH Derived(float x, float y) : float2{x, y} {} };
BOTH float2 doubled(float2 z) { z *= 2; return z; }
#ifdef __HIP_DEVICE_COMPILE__
__global__ void k(float2 *a) { a[0] = doubled(a[1] + threadIdx.x); }
#endif
void show(float2 z) { printf("%g,%g ", z.x, z.y); }
int main() {
  float2 z{3, 4};
  show(z + 1), show(1.0 - z), show(doubled(z)), show(Derived(5, 7) - Derived(1, 2));
  printf("%d %u", (int2{4, 8} * 0.5).y, (uint2{1u << 31, 0} << 1u).y);
}
"""
    porting.write_files(tmp_path, {"a.cu": source})
    porting.port(tmp_path)
    monkeypatch.setenv("ROCM", release)
    run(tmp_path, hipcc, "-std=c++17", "-c", "a.cu", "-o", "device.o")
    run(tmp_path, hipcc, "-std=c++17", "--cuda-host-only", "-fPIC", "-c", "a.cu", "-o", "a.o")
    run(tmp_path, program("g++"), "a.o")
    assert run(tmp_path, "./a.out") == "4,4 -2,-4 6,8 4,5 4 1"


def test_standard_headers_may_come_before_the_generated_one(tmp_path, hipcc):
    source = """#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
__global__ void k(int *a) { std::memset(a, 0, 8), std::printf("%d", *a); }
"""
    porting.write_files(tmp_path, {"a.cu": source})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu")


def test_a_cublas_handle_that_the_project_declares_keeps_its_type(tmp_path, hipcc):
    stand_in = """typedef int hipblasStatus_t;
typedef void *hipblasHandle_t;
hipblasStatus_t hipblasCreate(hipblasHandle_t *), hipblasDestroy(hipblasHandle_t);
"""
    source = """struct cublasContext;
typedef struct cublasContext *cublasHandle_t;
#include <cublas_v2.h>
void once(cublasHandle_t handle) { cublasCreate(&handle), cublasDestroy(handle); }
"""
    porting.write_files(tmp_path, {"project/a.cu": source, "hipblas/hipblas.h": stand_in})
    assert porting.left(porting.port(tmp_path / "project")) == []
    run(tmp_path, hipcc, "-fsyntax-only", "-I.", "project/a.cu")


@pytest.mark.parametrize(("arch", "builds"), [("gfx942", False), ("gfx90a", True)])
def test_a_kernel_that_reads_a_texture_builds_only_where_the_gpu_has_them(
    tmp_path, hipcc, monkeypatch, arch, builds
):
    source = "__global__ void k(float *a, cudaTextureObject_t t) { *a = tex1Dfetch<float>(t, 0); }"
    porting.write_files(tmp_path, {"a.cu": source})
    assert any(rule.startswith("texture") for rule in porting.left(porting.port(tmp_path)))
    monkeypatch.setenv("ARCH", arch)
    done = subprocess.run([hipcc, "-c", "a.cu"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0) is builds
    assert builds or re.search(r"a\.cu:2:\d+: error: .*no textures", done.stderr)


UNPORTED = """\
#pragma once
#define DEVICE_INLINE __device__ __forceinline__
static __device__ unsigned unit() { unsigned n; asm("mov.u32 %0, %smid;" : "=r"(n)); return n; }
template <class T> DEVICE_INLINE void tile(T *a) {
  asm("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(*a) : "l"(a));
}
struct Clock {
  __device__ inline long now() { long t; asm("mov.u64 %0, %%globaltimer;" : "=l"(t)); return t; }
};
__device__ inline const char *text(cudaError_t e) { return cudaGetErrorString(e); }
__device__ inline float root(float x) { asm("sqrt.approx.f32 %0, %0;" : "+f"(x)); return x; }
"""


def test_what_is_left_in_a_shared_header_fails_only_its_callers(tmp_path, hipcc, nvcc):
    kernel = '#include "tools.cuh"\n__global__ void k(int *a) {{ {}; }}\n'.format
    sources = {"src/a.cu": kernel("*a = root(*a)"), "src/b.cu": kernel("tile(a), a[1] = unit()")}
    porting.write_files(tmp_path, {"src/tools.cuh": UNPORTED, **sources})
    before = instructions(nvcc, tmp_path)
    porting.port(tmp_path)
    assert instructions(nvcc, tmp_path) == before
    lines = (tmp_path / "src/tools.cuh").read_text().split("\n")
    assert sum("OFFRAMP_HOST" in line for line in lines) == 4
    run(tmp_path, hipcc, "-c", "src/a.cu")
    done = subprocess.run([hipcc, "-c", "src/b.cu"], cwd=tmp_path, capture_output=True, text=True)
    refused = {int(n) for n in re.findall(r"tools\.cuh:(\d+):\d+: error", done.stderr)}
    assert refused == {n for n, line in enumerate(lines, 1) if re.search("smid|ldmatrix", line)}
    again = porting.port(tmp_path)
    assert (tmp_path / "src/tools.cuh").read_text().split("\n") == lines
    assert any(f.is_work and "ldmatrix" in f.symbol for file in again.files for f in file.findings)


def test_the_run_time_compiler_takes_constant_lists(tmp_path, hipcc):
    source = """#include <nvrtc.h>
void build(nvrtcProgram p, const char *const *all) {
  nvrtcCreateProgram(&p, "", "", 1, all, all), nvrtcCompileProgram(p, 1, all);
}
"""
    porting.write_files(tmp_path, {"a.cu": source})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu")


def test_the_header_can_be_included_with_c_linkage(tmp_path, hipcc):
    unit = 'extern "C" {\n#include "plain.h"\n}\n__global__ void k(half *a) {}\n'
    plain = "#include <cuda_fp16.h>\nint run(cudaStream_t stream);\n"
    porting.write_files(tmp_path, {"a.cu": unit, "plain.h": plain})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "a.cu")


def test_short_macros_do_not_reach_hips_headers(tmp_path, hipcc):
    source = "#define T 4\n#define n 2\n#include <cuda_runtime.h>\n__global__ void k() {}\n"
    porting.write_files(tmp_path, {"a.cu": source})
    porting.port(tmp_path)
    run(tmp_path, hipcc, "-fsyntax-only", "--cuda-device-only", "a.cu")


def test_host_code_builds_without_either_toolkit(tmp_path):
    vectors = """#ifdef __CUDACC__
#include <cuda_runtime.h>
#else
struct float2 { float x, y; };
#endif
inline float2 operator*(float2 a, float2 b) { return a; }
"""
    main = '#include "vectors.h"\nint main() { float2 a = {0, 0}; return (a * a).x; }\n'
    files = {"vectors.h": vectors, "main.cpp": main, "a.cu": '#include "vectors.h"\n'}
    porting.write_files(tmp_path, files)
    porting.port(tmp_path)
    run(tmp_path, program("g++"), "-Wall", "-Werror", "-pedantic", "-fsyntax-only", "main.cpp")
