// Functions that HIP has with another result. The optimiser works out each condition as device code,
// and a call of `wrong` that it cannot remove is an error. Every value is NVIDIA's documented one.
#include "compat_cuda_bf16.h"
#include "compat_cuComplex.h"

__device__ __attribute__((error("another result"))) void wrong();
#define CHECK(...) if (!(__VA_ARGS__)) wrong();

__global__ void integers() {
    CHECK(32 - 2 * __popc(~0u) < 0) CHECK(1 - __popcll(3) < 0)
    CHECK(__umul24(0xffffff, 0x1000100) >> 31 == 1)
    CHECK(__hadd(-7, 2) == -3) CHECK(__rhadd(INT_MAX, INT_MAX - 1) == INT_MAX)
    CHECK(__uhadd(~0u, 2) == 1u << 31) CHECK(__urhadd(~0u, 0) == 1u << 31)
}

__global__ void floats() {
    CHECK(__saturatef(NAN) == 0) CHECK(__saturatef(0.5f) == 0.5f) CHECK(__saturatef(3) == 1)
    CHECK(__float2uint_rz(-1.5f) == 0) CHECK(__float2int_rn(3e9f) == INT_MAX) CHECK(__float2int_rd(NAN) == 0)
    CHECK(__double2ll_ru(1e300) == LLONG_MAX) CHECK(__double2int_rn(2.5) == 2) CHECK(__double2int_rz(NAN) == INT_MIN)
    CHECK(__fsqrt_rn(2) == 0x1.6a09e6p0f) CHECK(__frsqrt_rn(2) == 0x1.6a09e6p-1f)
    CHECK(cuCabsf(make_cuComplex(0x3p70f, -0x4p70f)) == 0x5p70f)
    CHECK(cuCabs(make_cuDoubleComplex(0x3p-600, 0x4p-600)) == 0x5p-600)
    CHECK(cuCabsf(make_cuComplex(0, 0)) == 0) CHECK(cuCabsf(make_cuComplex(INFINITY, 1)) == INFINITY)
    CHECK(cuCdivf(make_cuComplex(0, 0x4p-90f), make_cuComplex(0x1p-90f, 0x1p-90f)).x == 2)
    CHECK(cuCdiv(make_cuDoubleComplex(0x4p600, 0), make_cuDoubleComplex(0x1p600, 0x1p600)).y == -2)
}

__global__ void half_conversions() {
    CHECK(__half2int_rn(1.75f) == 2) CHECK(__half2int_rn(2.5f) == 2) CHECK(__half2ll_ru(1.25f) == 2)
    CHECK(__half2short_rd(-0.25f) == -1) CHECK(__half2short_rz(40000.f) == 32767)
    CHECK(__half2uint_rn(-3.f) == 0) CHECK(__half2int_rz(NAN) == 0)
    CHECK((float)__int2half_rz(2051) == 2050) CHECK((float)__int2half_ru(2049) == 2050)
    CHECK((float)__short2half_rd(-2049) == -2050) CHECK((float)__ull2half_rz(1ull << 40) == 65504)
    CHECK((float)__ll2half_ru(-70000) == -65504) CHECK((float)__float2half_ru(1e-30f) == 0x1p-24f)
}

template <class H, class Pair> __global__ void comparisons() {
    H one(1.f), two(2.f), nan(NAN);
    CHECK(!__hne(nan, one) && __hne(one, two)) CHECK(__hisinf(H(-INFINITY)) == -1)
    CHECK(!__hbne2(Pair(nan, one), Pair(one, two))) CHECK(!__hbneu2(Pair(one, one), Pair(one, two)))
    CHECK((float)__hne2(Pair(nan, one), Pair(one, two)).x == 0)
    CHECK((float)__hgt2(Pair(two, one), Pair(one, two)).y == 0)
}
template __global__ void comparisons<__half, __half2>();
template __global__ void comparisons<__nv_bfloat16, __nv_bfloat162>();

__global__ void nans() {
    __half one(1.f), nan(NAN);
    CHECK(__hbequ2(__half2(nan, one), __half2(one, one))) CHECK(__hbltu2(__half2(nan, nan), __half2(one, one)))
    CHECK((float)__hadd_sat(nan, one) == 0) CHECK((float)__hadd2_sat(__half2(nan, one), __half2(one, one)).y == 1)
    CHECK((float)__hisnan2(__nv_bfloat162(__nv_bfloat16(NAN), __nv_bfloat16(1.f))).y == 0)
}

// These must not become FMAs.
__global__ void unfused(float* a, double* b) {
    a[0] = __fadd_rn(a[1] * a[2], a[3]) + __fmul_rn(a[4], a[5]), a[6] = __fsub_rn(a[7] * a[8], a[9]);
    b[0] = __dadd_rn(b[1] * b[2], b[3]) + __dmul_rn(b[4], b[5]), b[6] = __dsub_rn(b[7] * b[8], b[9]);
}
