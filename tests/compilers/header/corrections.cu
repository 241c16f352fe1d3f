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
    CHECK(min(255, (unsigned char)7) / 2 * 2 == 6) CHECK(max((short)-1, 1u) == ~0u)
    CHECK(max((char)3, (unsigned short)5) % 2 == 1)
    CHECK(__uhadd(~0u, 2) == 1u << 31) CHECK(__urhadd(~0u, 0) == 1u << 31)
}

__global__ void floats() {
    CHECK(__saturatef(NAN) == 0) CHECK(__saturatef(0.5f) == 0.5f) CHECK(__saturatef(3) == 1)
    CHECK(__float2uint_rz(-1.5f) == 0) CHECK(__float2int_rn(3e9f) == INT_MAX) CHECK(__float2int_rd(NAN) == 0)
    CHECK(__double2ll_ru(1e300) == LLONG_MAX) CHECK(__double2int_rn(2.5) == 2) CHECK(__double2int_rz(NAN) == INT_MIN)
    CHECK(sizeof(pow(10.f, 40)) == 8) CHECK(sizeof(std::pow(10.f, 40)) == 8) CHECK(sizeof(pow(2.f, 2.f)) == 4)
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

// Each comparison's result where the first value is less, equal, greater and NaN
#define COMPARISON(one, each, both, mask, ...) { \
    constexpr bool holds[] = {__VA_ARGS__}; \
    CHECK(one(a.x, b.x) == holds[low]) CHECK(both(a, b) == (holds[low] && holds[high])) \
    CHECK((float)each(a, b).x == holds[low] && (float)each(a, b).y == holds[high]) \
    CHECK(mask(a, b) == (0xffffu * holds[low] | 0xffff0000u * holds[high])) }
#define OPERATOR(sign, one, both) CHECK((a.x sign b.x) == one(a.x, b.x)) CHECK((a sign b) == both(a, b))

// Inlined, these grow so large that the optimiser stops inlining what they call.
template <class H, class Pair, int which = 0> __device__ __noinline__ void compare() {
    constexpr int low = which / 4, high = which % 4;
    constexpr float x[] = {1, 2, 3, NAN}, y[] = {5, 6, 7, NAN};
    Pair a{H(x[low]), H(y[high])}, b{H(2.f), H(6.f)};
    COMPARISON(__heq, __heq2, __hbeq2, __heq2_mask, 0, 1, 0, 0)
    COMPARISON(__hne, __hne2, __hbne2, __hne2_mask, 1, 0, 1, 0)
    COMPARISON(__hlt, __hlt2, __hblt2, __hlt2_mask, 1, 0, 0, 0)
    COMPARISON(__hle, __hle2, __hble2, __hle2_mask, 1, 1, 0, 0)
    COMPARISON(__hgt, __hgt2, __hbgt2, __hgt2_mask, 0, 0, 1, 0)
    COMPARISON(__hge, __hge2, __hbge2, __hge2_mask, 0, 1, 1, 0)
    COMPARISON(__hequ, __hequ2, __hbequ2, __hequ2_mask, 0, 1, 0, 1)
    COMPARISON(__hneu, __hneu2, __hbneu2, __hneu2_mask, 1, 0, 1, 1)
    COMPARISON(__hltu, __hltu2, __hbltu2, __hltu2_mask, 1, 0, 0, 1)
    COMPARISON(__hleu, __hleu2, __hbleu2, __hleu2_mask, 1, 1, 0, 1)
    COMPARISON(__hgtu, __hgtu2, __hbgtu2, __hgtu2_mask, 0, 0, 1, 1)
    COMPARISON(__hgeu, __hgeu2, __hbgeu2, __hgeu2_mask, 0, 1, 1, 1)
    OPERATOR(==, __heq, __hbeq2)
    OPERATOR(!=, __hneu, __hbneu2)
    OPERATOR(<, __hlt, __hblt2)
    OPERATOR(<=, __hle, __hble2)
    OPERATOR(>, __hgt, __hbgt2)
    OPERATOR(>=, __hge, __hbge2)
    if constexpr (which < 15) compare<H, Pair, which + 1>();
}

template <class H, class Pair> __global__ void halves() {
    compare<H, Pair>();
    H one(1.f), quarter(0.25f), nan(NAN);
    CHECK(__hisinf(H(-INFINITY)) == -1) CHECK((float)__hisnan2(Pair(nan, one)).y == 0)
    CHECK((float)__hadd_sat(nan, one) == 0) CHECK((float)__hadd2_sat(Pair(nan, one), Pair(one, one)).y == 1)
    CHECK((float)__hsub_sat(quarter, one) == 0) CHECK((float)__hsub2_sat(Pair(one, one), Pair(quarter, one)).x == 0.75f)
    CHECK((float)__hmul_sat(quarter, one) == 0.25f) CHECK((float)__hmul2_sat(Pair(one, nan), Pair(one, one)).y == 0)
    Pair sum = __hcmadd(Pair(H(1.f), H(2.f)), Pair(H(3.f), H(4.f)), Pair(quarter, one));
    CHECK((float)sum.x == -4.75f) CHECK((float)sum.y == 11)
}
template __global__ void halves<__half, __half2>();
template __global__ void halves<__nv_bfloat16, __nv_bfloat162>();

// These must not become FMAs.
__global__ void unfused(float* a, double* b) {
    a[0] = __fadd_rn(a[1] * a[2], a[3]) + __fmul_rn(a[4], a[5]), a[6] = __fsub_rn(a[7] * a[8], a[9]);
    b[0] = __dadd_rn(b[1] * b[2], b[3]) + __dmul_rn(b[4], b[5]), b[6] = __dsub_rn(b[7] * b[8], b[9]);
}
