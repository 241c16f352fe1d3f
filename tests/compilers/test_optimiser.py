"""Code that nvcc's optimiser forgives keeps its meaning under Clang's."""

import pytest

from analyzer.port.builds.flags import LIKE_NVCC
from tests import porting
from tests.compilers.running import run

LEADER = """#include <assert.h>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ inline int first(int value) { return __shfl_sync(~0u, value, 0); }
__global__ void k(int *a) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  int start;
  if (threadIdx.x % 32 == 0) start = atomicAdd(a, 32);
  SHARE;
  a[start + threadIdx.x] = 1;
}
"""
SHUFFLES = [
    "start = __shfl_sync(~0u, start, 0)",
    "start = __shfl_up_sync(~0u, start, threadIdx.x % 32)",
    "start = __shfl(start, 0)",
    "start = tile.shfl(start, 0)",
    "start = cg::coalesced_threads().shfl(start, 0)",
    'asm("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(start))',
]


@pytest.fixture
def optimised(tmp_path, hipcc):
    def patch_and_compile(source, *flags):
        porting.write_files(tmp_path, {"a.cu": source})
        porting.port(tmp_path)
        to_text = ["-w", "-O3", "-S", "-emit-llvm", "--cuda-device-only", "-o-"]
        return run(tmp_path, hipcc, *to_text, *flags, "a.cu")

    return patch_and_compile


@pytest.mark.parametrize(
    ("share", "flags"), [*((each, ()) for each in SHUFFLES), ("start = first(start)", LIKE_NVCC)]
)
def test_only_the_leader_runs_the_branch_that_sets_a_shuffled_value(optimised, share, flags):
    code = optimised(LEADER.replace("SHARE", share), *flags)
    assert code.index("br i1") < code.index("atomicrmw")


def test_a_function_that_forgets_to_return_still_runs(optimised):
    source = "__device__ int set(int *a) { *a = 77; }\n__global__ void k(int *a) { set(a); }\n"
    assert "store i32 77" in optimised(source, *LIKE_NVCC)


def test_a_store_through_another_type_is_seen(optimised):
    source = "__global__ void k(int *a, float *b) { *a = 1, *b = 2, a[1] = *a; }\n"
    assert "load i32" in optimised(source, *LIKE_NVCC)


def test_a_store_in_ptx_may_change_a_value_of_any_type(optimised):
    store = 'asm volatile("st.global.u32 [%0], %1;" :: "l"(b), "r"(7) : "memory");'
    assert "load float" in optimised(
        f"__global__ void k(float *a, float *b) {{ *a = 1; {store} a[1] = *a; }}"
    )


def test_a_load_past_the_cache_is_repeated_while_a_loop_waits(optimised):
    load = 'asm volatile("ld.global.cg.u32 %0, [%1];" : "=r"(x) : "l"(a));'
    assert "load volatile" in optimised(
        f"__global__ void k(int *a) {{ int x; do {load} while (!x); }}"
    )
