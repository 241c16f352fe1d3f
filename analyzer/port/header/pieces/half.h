// What HIP lacks for half, or has with another result. The templates serve bfloat16 too.
#ifdef __HIP__

//: *
#define nv_half __half
#define __nv_half __half
#define nv_half2 __half2
#define __nv_half2 __half2

//: *
template <class T> OFFRAMP_DEVICE T __hadd_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a + (float)b); }
template <class T> OFFRAMP_DEVICE T __hadd2_rn(T a, T b) { return T(__hadd_rn(a.x, b.x), __hadd_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hsub_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a - (float)b); }
template <class T> OFFRAMP_DEVICE T __hsub2_rn(T a, T b) { return T(__hsub_rn(a.x, b.x), __hsub_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hmul_rn(T a, T b) { OFFRAMP_UNFUSED return T((float)a * (float)b); }
template <class T> OFFRAMP_DEVICE T __hmul2_rn(T a, T b) { return T(__hmul_rn(a.x, b.x), __hmul_rn(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hmax_nan(T a, T b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b); }
template <class T> OFFRAMP_DEVICE T __hmin_nan(T a, T b) { return __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b); }
template <class T> OFFRAMP_DEVICE T __hmax2_nan(T a, T b) { return T(__hmax_nan(a.x, b.x), __hmax_nan(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hmin2_nan(T a, T b) { return T(__hmin_nan(a.x, b.x), __hmin_nan(a.y, b.y)); }
template <class T> OFFRAMP_DEVICE T __hfma_relu(T a, T b, T c) { T x = __hfma(a, b, c); return (float)x < 0 ? T(0.0f) : x; }
template <class T> OFFRAMP_DEVICE T __hfma2_relu(T a, T b, T c) { return T(__hfma_relu(a.x, b.x, c.x), __hfma_relu(a.y, b.y, c.y)); }
template <class T> OFFRAMP_DEVICE T __hcmadd(T a, T b, T c) { return T(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))); }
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

//: +*
OFFRAMP_OVER_HIP OFFRAMP_BOTH int __hisinf(__half x) { return offramp_sign_if_infinite(x); }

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
