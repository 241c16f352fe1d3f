// What HIP lacks for half, or has with another result. The templates serve bfloat16 too.
#ifdef __HIP__

//: *
#define nv_half __half
#define __nv_half __half
#define nv_half2 __half2
#define __nv_half2 __half2

//: offramp_compare_pairs
template <class T, class F> OFFRAMP_DEVICE unsigned offramp_compare_pairs(T a, T b, F holds) {
    return (holds(__low2float(a), __low2float(b)) ? 0xffffu : 0) | (holds(__high2float(a), __high2float(b)) ? 0xffff0000u : 0);
}

//: *
template <class T> OFFRAMP_DEVICE T __hadd_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a + (float)b); }
template <class T> OFFRAMP_DEVICE T __hadd2_rn(T a, T b) { return T(__hadd_rn(a.x, b.x), __hadd_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hsub_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a - (float)b); }
template <class T> OFFRAMP_DEVICE T __hsub2_rn(T a, T b) { return T(__hsub_rn(a.x, b.x), __hsub_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hmul_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a * (float)b); }
template <class T> OFFRAMP_DEVICE T __hmul2_rn(T a, T b) { return T(__hmul_rn(a.x, b.x), __hmul_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE unsigned __heq2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x == y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hequ2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return !(x < y || x > y); }); }
template <class T> OFFRAMP_DEVICE unsigned __hne2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x < y || x > y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hneu2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x != y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hge2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x >= y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hgeu2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return !(x < y); }); }
template <class T> OFFRAMP_DEVICE unsigned __hgt2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x > y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hgtu2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return !(x <= y); }); }
template <class T> OFFRAMP_DEVICE unsigned __hle2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x <= y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hleu2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return !(x > y); }); }
template <class T> OFFRAMP_DEVICE unsigned __hlt2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return x < y; }); }
template <class T> OFFRAMP_DEVICE unsigned __hltu2_mask(T a, T b) { return offramp_compare_pairs(a, b, [](float x, float y) { return !(x >= y); }); }
template <class T> OFFRAMP_DEVICE T __hmax_nan(T a, T b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b); }
template <class T> OFFRAMP_DEVICE T __hmin_nan(T a, T b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b); }
template <class T> OFFRAMP_DEVICE T __hmax2_nan(T a, T b) { return T(__hmax_nan(a.x, b.x), __hmax_nan(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hmin2_nan(T a, T b) { return T(__hmin_nan(a.x, b.x), __hmin_nan(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hfma_relu(T a, T b, T c) { T x = __hfma(a, b, c); return (float)x < 0 ? T(0.0f) : x; }
template <class T> OFFRAMP_DEVICE T __hfma2_relu(T a, T b, T c) { return T(__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)); }
template <class T> OFFRAMP_DEVICE T htanh(T x) { return T(tanhf((float)x)); }
template <class T> OFFRAMP_DEVICE T h2tanh(T x) { return T(htanh(x.x), htanh(x.y)); }
template <class T> OFFRAMP_DEVICE T htanh_approx(T x) { return htanh(x); }
template <class T> OFFRAMP_DEVICE T h2tanh_approx(T x) { return h2tanh(x); }
OFFRAMP_BOTH __half __double2half(double x) { return __half(__half_raw{(_Float16)x}); }
OFFRAMP_BOTH signed char __half2char_rz(__half x) { return offramp_saturate<signed char>(__half2float(x)); }
OFFRAMP_BOTH unsigned char __half2uchar_rz(__half x) { return offramp_saturate<unsigned char>(__half2float(x)); }

//: offramp_to_half
// Rounds up (way 1), down (-1) or towards zero (0).
OFFRAMP_BOTH __half offramp_to_half(float x, int way) {
    __half nearest = __float2half(x);
    if (way == 0) way = x < 0 ? 1 : -1;
    if (!(way > 0 ? (float)nearest < x : (float)nearest > x)) return nearest;
    return offramp_as<__half>((unsigned short)(offramp_as<unsigned short>(nearest) + ((way > 0) == (x > 0) ? 1 : -1)));
}

//: *
OFFRAMP_DEVICE __half offramp_unit(__half x) { return __half((float)x > 0 ? (float)x < 1 ? (float)x : 1.0f : 0.0f); }  // HIP's keep a NaN.
OFFRAMP_DEVICE __half2 offramp_units(__half2 a) { return __half2(offramp_unit(a.x), offramp_unit(a.y)); }

//: +*
OFFRAMP_OVER_HIP OFFRAMP_BOTH int __hisinf(__half x) { return offramp_sign_if_infinite(x); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH bool __hne(__half a, __half b) { return offramp_differ(a, b); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH bool __hbne2(__half2 a, __half2 b) { return offramp_differ(a.x, b.x) && offramp_differ(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH __half2 __hne2(__half2 a, __half2 b) { return offramp_ones(a, offramp_differ(a.x, b.x), offramp_differ(a.y, b.y)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE bool __hbequ2(__half2 a, __half2 b) { return __hequ(a.x, b.x) && __hequ(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE bool __hbleu2(__half2 a, __half2 b) { return __hleu(a.x, b.x) && __hleu(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE bool __hbgeu2(__half2 a, __half2 b) { return __hgeu(a.x, b.x) && __hgeu(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE bool __hbltu2(__half2 a, __half2 b) { return __hltu(a.x, b.x) && __hltu(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE bool __hbgtu2(__half2 a, __half2 b) { return __hgtu(a.x, b.x) && __hgtu(a.y, b.y); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half __hadd_sat(__half a, __half b) { return offramp_unit(__hadd(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half __hsub_sat(__half a, __half b) { return offramp_unit(__hsub(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half __hmul_sat(__half a, __half b) { return offramp_unit(__hmul(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half __hfma_sat(__half a, __half b, __half c) { return offramp_unit(__hfma(a, b, c)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half2 __hadd2_sat(__half2 a, __half2 b) { return offramp_units(__hadd2(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half2 __hsub2_sat(__half2 a, __half2 b) { return offramp_units(__hsub2(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half2 __hmul2_sat(__half2 a, __half2 b) { return offramp_units(__hmul2(a, b)); }
OFFRAMP_OVER_HIP OFFRAMP_DEVICE __half2 __hfma2_sat(__half2 a, __half2 b, __half2 c) { return offramp_units(__hfma2(a, b, c)); }

//: +min +max
// Clang's own min and max fail as they consider a half, before a project's overload can be chosen.
namespace __hip {
template <class> struct __numeric_type;
template <> struct __numeric_type<__half> { static const bool value = false; };
}

//: +__hmax2
template <int = 0> OFFRAMP_DEVICE __half2 __hmax2(__half2 a, __half2 b) { return __half2(__hmax(a.x, b.x), __hmax(a.y, b.y)); }

//: +__hmin2
template <int = 0> OFFRAMP_DEVICE __half2 __hmin2(__half2 a, __half2 b) { return __half2(__hmin(a.x, b.x), __hmin(a.y, b.y)); }

//: +atomicAdd
// These are templates so that a project's own version, or a later HIP's, is chosen instead.
template <int = 0> OFFRAMP_DEVICE __half atomicAdd(__half* at, __half x) {
    return offramp_atomic_update<unsigned short>(at, [=](__half old) { return __hadd(old, x); });
}
template <int = 0> OFFRAMP_DEVICE __half2 atomicAdd(__half2* at, __half2 x) {
    return offramp_atomic_update<unsigned>(at, [=](__half2 old) { return __hadd2(old, x); });
}
#endif
