// Prints a digest of each conversion's results. It is built twice, with NVIDIA's headers, which
// implement these for the host too, and with the generated ones over HIP's.
#include "compat_cuda_fp8.h"

#include <cmath>
#include <cstdio>
#include <cstring>

template <class T> unsigned long long bits(T x) {
    unsigned long long word = 0;
    return memcpy(&word, &x, sizeof x), word;
}

// Every bfloat16, with low bits that put it on, beside and half way between two values.
float sample(unsigned i) {
    const unsigned low[] = {0, 1, 0x7fff, 0x8000, 0x8001};
    unsigned word = i / 5 << 16 | low[i % 5];
    float x;
    return memcpy(&x, &word, 4), x;
}

#define DIGEST(result) { \
    unsigned long long digest = 0; \
    for (unsigned i = 0; i < 5 << 16; i++) { \
        float x = sample(i); \
        long long n = bits(x) << i % 33; \
        digest = digest * 1000003 + bits(result); \
    } \
    printf("%s %llx\n", #result, digest); }

int main() {
    DIGEST(__float2bfloat16_rn(x)) DIGEST(__float2bfloat16_rz(x))
    DIGEST(__float2bfloat16_ru(x)) DIGEST(__float2bfloat16_rd(x))
    DIGEST(__float2half_rz(x == x ? x : 0)) DIGEST(__float2half_ru(x == x ? x : 0)) DIGEST(__float2half_rd(x == x ? x : 0))
    DIGEST(__int2bfloat16_rn((int)n)) DIGEST(__uint2bfloat16_rn((unsigned)n))
    DIGEST(__ll2bfloat16_rn(n)) DIGEST(__ull2bfloat16_rn(n))
    DIGEST(__bfloat162int_rz(__float2bfloat16_rz(x))) DIGEST(__bfloat162uint_rz(__float2bfloat16_rz(x)))
    DIGEST(__bfloat162ll_rz(__float2bfloat16_rz(x))) DIGEST(__bfloat162ull_rz(__float2bfloat16_rz(x)))
    DIGEST(__bfloat162short_rz(__float2bfloat16_rz(x))) DIGEST(__bfloat162char_rz(__float2bfloat16_rz(x)))
    DIGEST(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3)) DIGEST(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3))
    DIGEST(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2)) DIGEST(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2))
    DIGEST(fmaxf((float)__nv_fp8_e4m3(x), -1e9f)) DIGEST(fmaxf((float)__nv_fp8_e5m2(x), -1e9f))
    DIGEST(__nv_fp8x4_e4m3(make_float4(x, 1, -2, 500)))
}
