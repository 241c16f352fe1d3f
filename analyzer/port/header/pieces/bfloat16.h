// What HIP lacks for bfloat16.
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

//: offramp_sticky_float
// Bits that do not fit leave a mark in the last place, so that a second rounding is still right.
template <class T> OFFRAMP_BOTH float offramp_sticky_float(T x) {
    unsigned long long size = x < 0 ? 0 - (unsigned long long)x : x;
    float scale = x < 0 ? -1 : 1;
    for (; size >> 24; scale *= 2) size = size >> 1 | (size & 1);
    return size * scale;
}

//: *
OFFRAMP_BOTH __hip_bfloat16 __float2bfloat16_rn(float x) { return offramp_to_bfloat16(x, 2); }
OFFRAMP_BOTH __hip_bfloat16 __short2bfloat16_rn(short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH short __bfloat162short_rn(__hip_bfloat16 x) { return offramp_saturate<short>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ushort2bfloat16_rn(unsigned short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH unsigned short __bfloat162ushort_rn(__hip_bfloat16 x) { return offramp_saturate<unsigned short>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __int2bfloat16_rn(int x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH int __bfloat162int_rn(__hip_bfloat16 x) { return offramp_saturate<int>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __uint2bfloat16_rn(unsigned x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH unsigned __bfloat162uint_rn(__hip_bfloat16 x) { return offramp_saturate<unsigned>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ll2bfloat16_rn(long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH long long __bfloat162ll_rn(__hip_bfloat16 x) { return offramp_saturate<long long>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ull2bfloat16_rn(unsigned long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 2); }
OFFRAMP_BOTH unsigned long long __bfloat162ull_rn(__hip_bfloat16 x) { return offramp_saturate<unsigned long long>(rintf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __float2bfloat16_ru(float x) { return offramp_to_bfloat16(x, 1); }
OFFRAMP_BOTH __hip_bfloat16 __short2bfloat16_ru(short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH short __bfloat162short_ru(__hip_bfloat16 x) { return offramp_saturate<short>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ushort2bfloat16_ru(unsigned short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH unsigned short __bfloat162ushort_ru(__hip_bfloat16 x) { return offramp_saturate<unsigned short>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __int2bfloat16_ru(int x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH int __bfloat162int_ru(__hip_bfloat16 x) { return offramp_saturate<int>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __uint2bfloat16_ru(unsigned x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH unsigned __bfloat162uint_ru(__hip_bfloat16 x) { return offramp_saturate<unsigned>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ll2bfloat16_ru(long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH long long __bfloat162ll_ru(__hip_bfloat16 x) { return offramp_saturate<long long>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ull2bfloat16_ru(unsigned long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 1); }
OFFRAMP_BOTH unsigned long long __bfloat162ull_ru(__hip_bfloat16 x) { return offramp_saturate<unsigned long long>(ceilf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __float2bfloat16_rd(float x) { return offramp_to_bfloat16(x, -1); }
OFFRAMP_BOTH __hip_bfloat16 __short2bfloat16_rd(short x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH short __bfloat162short_rd(__hip_bfloat16 x) { return offramp_saturate<short>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ushort2bfloat16_rd(unsigned short x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH unsigned short __bfloat162ushort_rd(__hip_bfloat16 x) { return offramp_saturate<unsigned short>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __int2bfloat16_rd(int x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH int __bfloat162int_rd(__hip_bfloat16 x) { return offramp_saturate<int>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __uint2bfloat16_rd(unsigned x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH unsigned __bfloat162uint_rd(__hip_bfloat16 x) { return offramp_saturate<unsigned>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ll2bfloat16_rd(long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH long long __bfloat162ll_rd(__hip_bfloat16 x) { return offramp_saturate<long long>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ull2bfloat16_rd(unsigned long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), -1); }
OFFRAMP_BOTH unsigned long long __bfloat162ull_rd(__hip_bfloat16 x) { return offramp_saturate<unsigned long long>(floorf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __float2bfloat16_rz(float x) { return offramp_to_bfloat16(x, 0); }
OFFRAMP_BOTH __hip_bfloat16 __short2bfloat16_rz(short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH short __bfloat162short_rz(__hip_bfloat16 x) { return offramp_saturate<short>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ushort2bfloat16_rz(unsigned short x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH unsigned short __bfloat162ushort_rz(__hip_bfloat16 x) { return offramp_saturate<unsigned short>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __int2bfloat16_rz(int x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH int __bfloat162int_rz(__hip_bfloat16 x) { return offramp_saturate<int>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __uint2bfloat16_rz(unsigned x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH unsigned __bfloat162uint_rz(__hip_bfloat16 x) { return offramp_saturate<unsigned>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ll2bfloat16_rz(long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH long long __bfloat162ll_rz(__hip_bfloat16 x) { return offramp_saturate<long long>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH __hip_bfloat16 __ull2bfloat16_rz(unsigned long long x) { return offramp_to_bfloat16(offramp_sticky_float(x), 0); }
OFFRAMP_BOTH unsigned long long __bfloat162ull_rz(__hip_bfloat16 x) { return offramp_saturate<unsigned long long>(truncf(__bfloat162float(x))); }
OFFRAMP_BOTH signed char __bfloat162char_rz(__hip_bfloat16 x) { return offramp_saturate<signed char>(__bfloat162float(x)); }
OFFRAMP_BOTH unsigned char __bfloat162uchar_rz(__hip_bfloat16 x) { return offramp_saturate<unsigned char>(__bfloat162float(x)); }
OFFRAMP_BOTH __hip_bfloat162 make_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) { return __hip_bfloat162(x, y); }
OFFRAMP_BOTH __hip_bfloat162 __floats2bfloat162_rn(float x, float y) { return __hip_bfloat162(__float2bfloat16_rn(x), __float2bfloat16_rn(y)); }
OFFRAMP_BOTH __hip_bfloat162 __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }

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
