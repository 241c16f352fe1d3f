// What HIP lacks for bfloat16, or has with another result.
#ifdef __cplusplus

//: +min +max
// As for half, in the header for that.
namespace __hip {
template <class> struct __numeric_type;
template <> struct __numeric_type<__hip_bfloat16> { static const bool value = false; };
}

//: offramp_to_bfloat16
// Rounds to the nearest (way 2), up (1), down (-1) or towards zero (0).
OFFRAMP_BOTH __hip_bfloat16 offramp_to_bfloat16(float x, int way) {
    unsigned bits = offramp_as<unsigned>(x);
    if (way == 2) bits += 0x7fff + (bits >> 16 & 1);
    if (way == (x < 0 ? -1 : 1)) bits += 0xffff;
    return __hip_bfloat16(__hip_bfloat16_raw{(unsigned short)(x != x ? 0x7fff : bits >> 16)});
}

//: *
OFFRAMP_BOTH signed char __bfloat162char_rz(__hip_bfloat16 x) { return offramp_saturate<signed char>(__bfloat162float(x)); }
OFFRAMP_BOTH unsigned char __bfloat162uchar_rz(__hip_bfloat16 x) { return offramp_saturate<unsigned char>(__bfloat162float(x)); }
OFFRAMP_BOTH __hip_bfloat162 make_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) { return __hip_bfloat162(x, y); }
OFFRAMP_BOTH __hip_bfloat162 __floats2bfloat162_rn(float x, float y) { return __hip_bfloat162(offramp_to_bfloat16(x, 2), offramp_to_bfloat16(y, 2)); }
OFFRAMP_BOTH __hip_bfloat162 __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }

//: +*
OFFRAMP_OVER_HIP OFFRAMP_BOTH int __hisinf(__hip_bfloat16 x) { return offramp_sign_if_infinite(x); }
OFFRAMP_OVER_HIP OFFRAMP_BOTH __hip_bfloat162 __hisnan2(__hip_bfloat162 a) { return offramp_ones(a, (float)a.x != (float)a.x, (float)a.y != (float)a.y); }

//: +atomicAdd
#ifdef __HIP__
template <int = 0> OFFRAMP_DEVICE __hip_bfloat16 atomicAdd(__hip_bfloat16* at, __hip_bfloat16 x) {
    return offramp_atomic_update<unsigned short>(at, [=](__hip_bfloat16 old) { return __hadd(old, x); });
}
template <int = 0> OFFRAMP_DEVICE __hip_bfloat162 atomicAdd(__hip_bfloat162* at, __hip_bfloat162 x) {
    return offramp_atomic_update<unsigned>(at, [=](__hip_bfloat162 old) { return __hadd2(old, x); });
}
#endif

//: +__ldg
#ifdef __HIP__
template <int = 0> OFFRAMP_DEVICE __hip_bfloat16 __ldg(const __hip_bfloat16* at) { return *at; }
template <int = 0> OFFRAMP_DEVICE __hip_bfloat162 __ldg(const __hip_bfloat162* at) { return *at; }
#endif
#endif
