// Functions that HIP has too, with another result or type than CUDA's.
#ifdef __HIP__

//: +*
OFFRAMP_OVER_HIP OFFRAMP_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }  // HIP's is unsigned.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }  // HIP's is unsigned.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }  // HIP's is signed.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }  // Wrong in HIP 6.2
OFFRAMP_OVER_HIP OFFRAMP_DEVICE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }  // Wrong in HIP 6.2
OFFRAMP_OVER_HIP OFFRAMP_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }  // HIP 6.2's overflows.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }  // HIP 6.2's overflows.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __saturatef(float x) { return offramp_to_unit(x); }  // HIP's keeps a NaN.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __fsqrt_rn(float x) { return __builtin_sqrtf(x); }  // HIP's is approximate.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __frsqrt_rn(float x) { return 1 / __builtin_sqrt(x); }  // HIP's is approximate.
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __fadd_rn(float a, float b) { OFFRAMP_UNFUSED return a + b; }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __fsub_rn(float a, float b) { OFFRAMP_UNFUSED return a - b; }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE float __fmul_rn(float a, float b) { OFFRAMP_UNFUSED return a * b; }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE double __dadd_rn(double a, double b) { OFFRAMP_UNFUSED return a + b; }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE double __dsub_rn(double a, double b) { OFFRAMP_UNFUSED return a - b; }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE double __dmul_rn(double a, double b) { OFFRAMP_UNFUSED return a * b; }

//: +pow
OFFRAMP_OVER_HIP OFFRAMP_DEVICE double (pow)(float x, int n) { return (pow)((double)x, n); }  // HIP's is a float.
namespace std { using ::pow; }

//: offramp_magnitude
// HIP's squares each part first, which overflows or vanishes long before the result would.
template <class T> OFFRAMP_BOTH T offramp_magnitude(T x, T y) {
    x = x < 0 ? -x : x, y = y < 0 ? -y : y;
    T large = x < y ? y : x, ratio = (x < y ? x : y) / large;
    return ratio == ratio ? large * std::sqrt(1 + ratio * ratio) : x + y;
}

//: offramp_quotient
// HIP's squares the divisor first, which overflows or vanishes long before the result would.
template <class Z> OFFRAMP_BOTH Z offramp_quotient(Z a, Z b) {
    auto scale = 1 / ((b.x < 0 ? -b.x : b.x) + (b.y < 0 ? -b.y : b.y));
    auto p = a.x * scale, q = a.y * scale, r = b.x * scale, s = b.y * scale;
    return Z((p * r + q * s) / (r * r + s * s), (q * r - p * s) / (r * r + s * s));
}

//: +*
OFFRAMP_OVER_HIP OFFRAMP_BOTH float cuCabsf(float2 z) { return offramp_magnitude(z.x, z.y); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH double cuCabs(double2 z) { return offramp_magnitude(z.x, z.y); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH float2 cuCdivf(float2 a, float2 b) { return offramp_quotient(a, b); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH double2 cuCdiv(double2 a, double2 b) { return offramp_quotient(a, b); }
#endif
