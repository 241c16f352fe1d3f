"""Each kind of source edit makes a file compile for AMD, and changes nothing for NVIDIA."""

import pytest

from tests import porting
from tests.compilers.running import instructions, run

SOURCES = {
    "guards": """
#ifdef __CUDACC__
#define ON_BOTH __host__ __device__
#else
#define ON_BOTH
#endif
int on_the_host();
ON_BOTH int either() {
#ifndef __CUDA_ARCH__
  return on_the_host();
#elif __CUDA_ARCH__ < 600 || CUDART_VERSION < 9000
#error Too old
#else
  return 0x1234abcd;
#endif
}
__global__ void k(int *a) { assert(a); *a = either(); }
""",
    "specialisations of a template that a macro qualifies": """
#ifdef __CUDA_ARCH__
#define ON_HOST __host__
#define ON_DEVICE __device__
#else
#define ON_HOST
#define ON_DEVICE
#endif
#define ON_BOTH ON_HOST ON_DEVICE
template <class T> inline ON_BOTH int code(T value);
template <> inline int code(float value) { return 0x1234abcd; }
template <> inline __device__ int code(int value) { return value; }
__global__ void k(int *a) { a[0] = code(1.f), a[1] = code(a[2]); assert(a); }
""",
    "a switch of the project's": """
#if WITH_HIP
#include <hip/hip_runtime.h>
#define CODE 0x1234abcd
#else
#define CODE 1
#endif
__global__ void k(int *a) { *a = CODE; }
""",
    "a switch that starts with underscores": """
#ifdef __BUILT_FOR_HIP__
#include <hip/hip_runtime.h>
#define CODE 0x1234abcd
#else
#define CODE 1
#endif
extern __device__ __device_builtin__ void __threadfence(void);
__global__ void k(int *a) { *a = CODE; }
""",
    "status codes named through their type": """
int known(cudaError_t e) {
  switch (e) { case cudaError::cudaErrorUnsupportedPtxVersion: return 1; default: break; }
  return e == ::cudaError_t::cudaErrorJitCompilerNotFound || e == cudaError::cudaErrorInvalidValue;
}
__global__ void k(int *a) { *a = 0x1234abcd; }
""",
    "a project's own max for halves": """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
__device__ half max(half a, half b) { return (float)a < (float)b ? b : a; }
__device__ nv_bfloat16 max(nv_bfloat16 a, nv_bfloat16 b) { return (float)a < (float)b ? b : a; }
__global__ void k(half *h, nv_bfloat16 *b, int *a) {
  *h = max(h[1], h[2]), *b = max(b[1], b[2]), *a = max(*a, 0x1234abcd);
}
""",
    "halves from their bits": """
#include <cuda_fp16.h>
constexpr unsigned short ONE = 0x3c00;
constexpr __half_raw one{ONE};
__global__ void k(int *a) {
  __half2_raw pair = {0, 0x4000};
  if ((float)__half(__half_raw(one)) == 1 && (float)__half2(pair).y == 2) *a = 0x1234abcd;
}
""",
    "macros for pragmas and a trap": """
#define UNROLL #pragma unroll 4  // As far as pays
#define QUIET \\
#pragma hd_warning_disable
#define ABORT() asm("trap;")
QUIET
template <class T> __host__ __device__ T same(T a) { return a; }
__global__ void k(int *a, int n) {
  UNROLL
  for (int i = 0; i < n; i++) a[i] = same(0x1234abcd);
  if (!n) ABORT();
}
""",
    "half functions for older GPUs, and PTX on halves": """
#include <cuda_fp16.h>
#if __CUDA_ARCH__ < 530
__device__ inline __half hcos(__half a) { return __float2half(cosf(__half2float(a))); }
#endif
__global__ void k(__half *h, short *s, int *a) {
  *h = hcos(*h), *a = 0x1234abcd;
  asm("cvt.rni.sat.s8.f16 %0, %1;" : "=h"(s[0]) : "h"(s[1]));
}
""",
    "a function that Clang builds in": """
static inline unsigned long __rdtsc() { return 1; }
unsigned long now() { return __rdtsc(); }
__global__ void k(int *a) { *a = 0x1234abcd; }
""",
    "a pointer's constraint in a macro, and the older shuffle": """
#define POINTER "l"
__global__ void k(int *a) {
  int x, y;
  asm("ld.global.nc.v2.u32 {%0, %1}, [%2+8];" : "=r"(x), "=r"(y) : POINTER(a));
  asm("{ .reg .pred p; shfl.up.b32 %0|p, %1, 1, 0; @p add.s32 %0, %0, 1; }" : "=r"(x) : "r"(x + y));
  *a = x ^ 0x1234abcd;
}
""",
    "names that a macro pastes together": """
#define CALL(call) if (cuda##call != cudaSuccess) return
__global__ void k(int *a) { *a = 0x1234abcd; }
void clear(int *a) { CALL(MemsetAsync(a, 0, 4)); CALL( DeviceSynchronize() ); }
""",
    "an inner header of cooperative groups": """
#include <cooperative_groups.h>
#include <cooperative_groups/details/partitioning.h>
namespace cg = cooperative_groups;
__global__ void k(int *a) {
  a[cg::binary_partition(cg::coalesced_threads(), *a).size()] = 0x1234abcd;
}
""",
    "operators": """
inline __host__ __device__ float2 operator*(float2 a, float2 b);
inline __host__ __device__ float2 operator*(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
inline __device__ void operator+=(int2 &a, int2 b) { a.x = 0x1234abcd; }
__global__ void k(float2 *a, int2 *b) { a[0] = a[1] * a[2]; b[0] += b[1]; assert(a); }
void launch() { k << < 1, 1 >> > (0, 0); }
""",
    "atomics and errors": """
#include <cuda.h>
static __device__ float atomicMax(float *a, float b) { return __int_as_float(0x1234abcd); }
static void check(cudaError_t error) {}
static void check(CUresult error) {}
__global__ void k(float *a, int *b) { *a = atomicMax(a, 1.f); atomicMax(b, 1); assert(a); }
void wait() { check(cudaDeviceSynchronize()); check(cuInit(0)); }
""",
    "atomics on the standard library's types": """
#include <cstdint>
__device__ inline std::uint64_t atomicCAS(std::uint64_t *a, std::uint64_t b, std::uint64_t c) {
  return atomicCAS((unsigned long long *)a, (unsigned long long)b, 0x1234abcdull);
}
__device__ inline ::size_t atomicAdd(::size_t *a, ::size_t b) { return atomicCAS(a, b, b); }
__global__ void k(std::uint64_t *a) { a[1] = atomicAdd(a, a[2]); assert(a); }
""",
    "types named by their tags": """
struct Shared {
  struct cudaGraphicsResource *resource;
  struct cudaExternalMemoryHandleDesc memory;
  struct cudaExternalSemaphoreWaitParams wait;
  struct cudaLaunchParams launch;
  enum cudaExternalMemoryHandleType type;
};
cudaGraphicsResource_t resource(Shared &shared) { return shared.resource; }
void load(cudaExternalMemory_t *to, Shared &from) { cudaImportExternalMemory(to, &from.memory); }
__global__ void k(int *a) { *a = 0x1234abcd; }
""",
    "a macro that is __device__ in one pass and nothing in the other": """
#if defined(__CUDACC__) && defined(__CUDA_ARCH__)
#define SHARED_CODE __device__ inline // on the GPU
#else
#define SHARED_CODE inline
#endif
SHARED_CODE int code() { return 0x1234abcd; }
int on_the_host() { return code(); }
__global__ void k(int *a) { *a = code(); }
""",
    "functions that each pass defines in its own way": """
#ifdef __CUDA_ARCH__
__device__ inline int bits(unsigned x) { return __popc(x); }
template <class T> __device__ T code(T x) { return __brev(0xb3d52c48); }
#else
static int bits(unsigned x) { return __builtin_popcount(x); }
#define code(x) x
#endif
int on_the_host() { return bits(3) + code(1); }
__global__ void k(int *a) { a[0] = bits(a[2]), a[1] = code(0); assert(a); }
""",
    "the architecture as a value": """
#ifdef __CUDA_ARCH__
#define ARCH __CUDA_ARCH__
enum { BANKS = __CUDA_ARCH__ >= 200 ? 0x1234abcd : 16 };
#else
#define ARCH 0
enum { BANKS = 16 };
#endif
__global__ void k(int *a) {
#if ARCH >= 800
  asm("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%0];" : "+r"(*a));
#elif ARCH > 0
  *a = BANKS;
#endif
  assert(a);
}
""",
    "names that HIP's header leaves as macros": """
struct Graph { int MASK1, MASK2; };
__global__ void k(Graph *a) { a->MASK1 = 0x1234abcd; }
""",
    "a register in four parts": """
__global__ void k(unsigned *a) {
  short w, x, y, z;
  unsigned long long all;
  asm("mov.b64 {%0, %1, %2, %3}, %4;"
      : "=h"(w), "=h"(x), "=h"(y), "=h"(z) : "l"(0xabcd12340000ull));
  asm("mov.b64 %0, {%1, %2, %3, %4};" : "=l"(all) : "h"(z), "h"(y), "h"(x), "h"(w));
  *a = all >> 16;
}
""",
    "built-in variables declared for the host's compiler": """
#ifndef __CUDA_ARCH__
extern const dim3 blockDim;
extern const uint3 threadIdx;
#endif
__global__ void k(int *a) { a[threadIdx.x] = 0x1234abcd; }
""",
    "comparisons": """
__global__ void k(unsigned *a, double *b) {
  // True where the 64-bit test holds and the 32-bit one does not.
  asm("{.reg .pred p, q; .reg .u32 m; setp.eq.u32 p|q, %1, 0; set.hi.and.u32.u64 m, %2, 1, q;"
      "setp.lt.or.s64 p, %2, 0, !q; @!p and.b32 %0, m, 0x1234abcd;}"
      : "+r"(*a) : "r"(5), "l"(1ull << 32));
  asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(*b));
  asm volatile("bar.sync 0;");
  b[1] = __fma_rd(b[0], b[1], b[2]);
  assert(a);
}
""",
    "built-in indices as vectors": """
__device__ inline uint3 operator*(uint3 a, uint3 b) { return make_uint3(a.x * b.x, 0, 0); }
__device__ inline unsigned first(uint3 a, dim3 b) { return a.x + b.x; }
__device__ inline float powi(float x, int n) { return __int_as_float(0x1234abcd); }
__global__ void k(unsigned *a, float *b) {
  uint3 size = blockDim;
  *a = first(threadIdx, gridDim) + (blockIdx * size).x, *b = powi(*b, 2);
  assert(a);
}
void launch(cudaKernelNodeParams node) { node.gridDim = node.blockDim; }
""",
    "the standard library in a kernel": """
#include <cstdio>
#include <cstring>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/std/array>
__global__ void k(int *a) {
  cuda::std::array<int, 2> pair;
  std::memcpy(&pair, a, sizeof pair);
  cuda::std::swap(pair[0], pair[1]);
  __builtin_assume(__isGlobal(a));
  std::printf("%d", cuda::maximum<>{}(pair[*a], cuda::ceil_div(a[1], 3)));
  *a = 0x1234abcd;
  assert(a);
}
""",
    "calls that HIP declares in another way": """
#include <cuda.h>
bool update(cudaGraphExec_t old, cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExecUpdateResultInfo info;
  cudaStreamCaptureStatus status;
  cudaStreamGetCaptureInfo(stream, &status), cudaGraphExecUpdate(old, graph, &info);
  return info.result == cudaGraphExecUpdateSuccess;
}
void copy(const cudaMemcpy3DPeerParms &how) { cudaMemcpy3DPeerAsync(&how); }
unsigned best(cuuint32_t a) { return __vimax3_s16x2(a, 1, 2); }
__global__ void k(long long *a) { atomicOr_block(a, 0x1234abcdll), atomicXor_system(a, a[1]); }
""",
    "headers that HIP lacks": """
#include <cuda/std/complex>
#include <cudaTypedefs.h>
#include <cuda_occupancy.h>
__global__ void k(cuda::std::complex<float> *a, int *b) {
  a[0] = cuda::std::conj(a[1]) * a[2] / cuda::std::abs(a[3]), *b = 0x1234abcd;
  assert(a);
}
""",
    "more of the toolkit's headers": """
#include <cuda/std/numeric>
#include <cuda/std/optional>
#include <vector_functions.hpp>
__global__ void k(int *a) {
  cuda::std::optional<int> some{cuda::std::gcd(0x1234abcd, 0)};
  *a = some.value_or(0);
  assert(a);
}
""",
    "operators by other names": """
#include <cuComplex.h>
typedef double2 Pair;
#define OPERATORS(type) \\
  inline __device__ void operator-=(type##3 &a, const type##3 &b) \\
  { a.x = 0x1234abcd; } \\
  template <class S> __device__ void operator*=(type##3 &a, const S &b) { a.y = b; }
OPERATORS(int)
__device__ Pair operator/(Pair a, Pair b) { return b; }
__device__ cuComplex operator*(cuComplex a, cuComplex b) { return cuCmulf(a, b); }
__global__ void k(int3 *a, Pair *b, cuComplex *c) {
  a[0] -= a[1], a[0] *= 2, b[0] = b[1] / b[2], c[0] = c[1] * c[2];
  assert(a);
}
""",
    "tensor cores with a fallback": """
#include <mma.h>
#include <cuda/pipeline>
using namespace nvcuda;
__global__ void k(int *a, half *b) {
#if __CUDA_ARCH__ >= 700
  wmma::fragment<wmma::accumulator, 16, 16, 16, half> sum;
  wmma::fill_fragment(sum, b[0]);
  wmma::store_matrix_sync(b, sum, 16, wmma::mem_row_major);
#else
  *a = 0x1234abcd;
#endif
  assert(a);
}
""",
    "own min": """
template <class T> __host__ __device__ inline T min(T a, T b) { return 0x1234abcd; }
struct Big { __host__ __device__ Big(int x) : x(x) {} int x; };
__global__ void k(Big *a, float *b) { a[0] = min(a[1], a[2]); b[0] = min(b[1], b[2]); assert(a); }
""",
    "carries and copies": """
#define ADD(to, a, b) asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(to) : "r"(a), "r"(b));
__global__ void k(unsigned *a) {
  __shared__ uint4 tile;
  unsigned at;
  asm("{.reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t;}" : "=r"(at) : "l"(&tile));
  asm volatile("{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16;}"
               :: "r"(at), "l"(a), "r"(a[4]));
  asm volatile("cp.async.commit_group;\\n" ::);
  asm volatile("cp.async.wait_group %0;" :: "n"(0));
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2];" : "=r"(a[0]), "=r"(a[1]) : "r"(at));
  ADD(a[0], a[0], a[1])
  asm volatile("addc.u32 %0, %0, 0x1234abcd;" : "+r"(a[2]));
  asm("{.reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, 1, 0, -1; @p add.u32 %0, r, %0;}"
      : "+r"(a[3]));
  asm("fma.rn.f16x2 %0, %0, %0, %0;" : "+r"(a[5]));
  assert(a);
}
""",
    "a member's macro that is made of others": """
#define QUICK inline
#ifdef __CUDACC__
#define ON_BOTH QUICK __host__ __device__
#else
#define ON_BOTH inline __attribute__((always_inline))
#endif
struct Box { ON_BOTH int code(); };
int Box::code() { return 0x1234abcd; }
__global__ void k(int *a) { *a = Box().code(); }
""",
    "members with several macros": """
#define ON_HOST __host__
#define ON_DEVICE __device__
#define EXPORTED __attribute__((visibility("default")))
struct Box {
  EXPORTED ON_DEVICE ON_HOST static int code();
  EXPORTED __host__ __device__ int same();
  EXPORTED ON_HOST int slow();
};
int Box::code() { return 0x1234abcd; }
int Box::same() { return code(); }
int Box::slow() { return rand(); }
__global__ void k(int *a) { *a = Box().same(); }
""",
    "a vector read from a file": """
#include <fstream>
#include <iostream>
std::istream &operator>>(std::istream &in, float4 &v) { return in >> v.x; }
void read(std::ifstream &file, float4 *v) { file >> v[0] >> v[1], std::cin >> v[2]; }
__global__ void k(int *a) { *a = 0x1234abcd; }
""",
    "keywords that are taken back after the host's compiler": """
#ifndef __CUDACC__
#define __device__
#endif
__device__ int code() { return 0x1234abcd; }
#ifndef __CUDACC__
#undef __device__
#endif
__device__ int same() { return code(); }
__global__ void k(int *a) { *a = same(); }
""",
    "a test for a toolkit header": """
#if __has_include(<cuda_fp16.h>) && !defined(NO_HALF)
#include <cuda_fp16.h>
#define CODE 0x1234abcd
#else
#define CODE 1
#endif
__global__ void k(int *a) { *a = CODE; }
""",
    "what Clang refuses unless told otherwise": """
enum Mode { OFF, ON };
constexpr Mode unknown = (Mode)7;
struct Pair { int x; __device__ static int get(Pair *p) { return p->x; } };
template <class T> __device__ int read(T *p) { return T::template get(p); }
constexpr int never(int x) { return rand() + x; }
__device__ int early(int *a) { if (!a) return; return *a; }
__global__ void k(int *a, bool *b) {
  (*b)++, a[1] = unknown, a[2] = Pair::get(&Pair()), a[3] = early(a);
  *a = 0x1234abcd;
}
""",
    "a test for the half types": """
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if defined(__CUDA_BF16_TYPES_EXIST__) && defined(__CUDA_FP16_H__)
#define CODE 0x1234abcd
#else
#define CODE 1
#endif
__global__ void k(int *a) { *a = CODE; }
""",
    "functions that only their definitions mark": """
#define ON_BOTH __host__ __device__
#define EXPORTED
template <class T> struct Number {};
template <> struct Number<int> : Number<void> {
public:
  explicit Number(const float &a);
  int get() const;
  int on_the_host() const;
  friend int peek(Number<int> a);
  int x;
};
struct Other { int get() const; };
template <class T> Number<T> operator+(const Number<T> &a, int b);
template <class T> inline ON_BOTH Number<T> operator+(const Number<T> &a, int b) { return a; }
ON_BOTH int peek(Number<int> a) { return a.get(); }
inline ON_BOTH Number<int>::Number(const float &a) : x(0x1234abcd) {}
__host__ __device__ int Number<int>::get() const { return x; }
EXPORTED int Number<int>::on_the_host() const { return rand(); }
int Other::get() const { return rand(); }
__global__ void k(int *a) { *a = peek(Number<int>(1.f) + 1); }
""",
    "operators that a macro or a template makes": """
#define COMPOUND(type, op) \\
  __device__ inline type &operator op(type &a, const type &b) { a.x = 0x1234abcd; return a; }
COMPOUND(int3, -=)
template <class V> __device__ V operator*(const V &a, const float b) { return a; }
template <class V> __device__ V operator*(const float b, const V &a) { return a; }
__global__ void k(int3 *a, float3 *b) { a[0] -= a[1], b[0] = 2.f * b[1] * 3.f; assert(a); }
""",
    "a texture in a function that nothing calls": """
__device__ inline float sample(cudaTextureObject_t t) { return tex2D<float>(t, 0.f, 0.f); }
__device__ inline void put(cudaSurfaceObject_t s) { surf2Dwrite(1.f, s, 0, 0); }
__global__ void k(int *a) { *a = 0x1234abcd; }
""",
    "ptx with a hint for newer GPUs": """
__global__ void k(float *a, int *b) {
  asm volatile("{.reg .pred p; setp.ne.b32 p, %2, 0;"
#if __CUDACC_VER_MAJOR__ >= 11 && \\
    __CUDA_ARCH__ >= 750
               "@p ld.global.nc.L2::128B.f32 %0, [%1];}"
#else
               "@p ld.global.nc.f32 %0, [%1];}"
#endif
               : "+f"(a[0]) : "l"(a + 1), "r"(b[1]));
  *b = 0x1234abcd;
}
""",
    "ptx": """
#define LANE(lane) asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane))
__global__ void k(unsigned *a, double *b) {
  unsigned low, high;
  if (*a) LANE(a[1]); else LANE(a[2]);
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(0x1234abcd00000000ull));
  a[3] = high;
  asm("{ .reg .b32 t; mov.b32 t, %1; mov.b64 %0, {t, %2}; }" : "=d"(*b) : "r"(low), "r"(a[4]));
  assert(a);
}
""",
}


@pytest.mark.parametrize("name", SOURCES)
def test_both_compilers_build_the_projects_own_code(tmp_path, hipcc, nvcc, name):
    source = "// Licence\n\n#include <assert.h>\n#include <cuda_runtime.h>" + SOURCES[name]
    porting.write_files(tmp_path, {"src/a.cu": source})
    before = instructions(nvcc, tmp_path)
    porting.port(tmp_path)
    assert instructions(nvcc, tmp_path) == before
    run(tmp_path, hipcc, "-O1", "-c", "src/a.cu")
    assert "0x1234abcd" in run(
        tmp_path, hipcc, "-O1", "-S", "--cuda-device-only", "src/a.cu", "-o-"
    )
