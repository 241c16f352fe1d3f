// What the helpers below share.
#ifdef __cplusplus

//: *
#define OFFRAMP_DEVICE __device__ inline __attribute__((always_inline))
#define OFFRAMP_BOTH __host__ __device__ inline
#define OFFRAMP_UNFUSED _Pragma("clang fp contract(off)")  // Rounds by itself, and never as part of an FMA.

//: OFFRAMP_UNSET
// Marks a value that only some lanes may have set. Clang would otherwise assume that every lane had
// taken the branch that sets it, and would run a leader's atomicAdd in them all. In a member
// function, Clang counts `this` and reads the mark one parameter late, so the next one has it too.
#define OFFRAMP_UNSET __attribute__((maybe_undef))

//: OFFRAMP_OVER_HIP
// Clang calls a function with this mark where HIP has one with the same parameters.
#ifdef __clang__
#define OFFRAMP_OVER_HIP __attribute__((enable_if(true, "")))
#else
#define OFFRAMP_OVER_HIP template <int = 0>
#endif

//: offramp_as
template <class To, class From> OFFRAMP_BOTH To offramp_as(const From& from) {
    static_assert(sizeof(To) == sizeof(From), "The bits must fit exactly");
    To to;
    __builtin_memcpy((void*)&to, (const void*)&from, sizeof(To));
    return to;
}

//: offramp_untyped
// A T that is read or written where an object of any other type may be
template <class T> struct offramp_untyped { typedef T __attribute__((may_alias)) type; };

//: offramp_clamp
OFFRAMP_BOTH int offramp_clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

//: offramp_saturate
// Converts as NVIDIA's GPUs do: to the nearest limit, and NaN to 0, or with 64 bits to the top bit.
template <class T, class F> OFFRAMP_BOTH T offramp_saturate(F x) {
    constexpr T low = (std::numeric_limits<T>::min)(), high = (std::numeric_limits<T>::max)();
    if (x != x) return sizeof(T) == 8 || sizeof(F) == 8 ? (T)(1ull << (8 * sizeof(T) - 1)) : 0;
    return x <= (F)low ? low : x >= (F)high ? high : (T)x;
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
template <class T> OFFRAMP_DEVICE T offramp_to_unit(T x) { return x > 0 ? x < 1 ? x : 1 : 0; }  // NaN gives 0.
template <class H> OFFRAMP_DEVICE H offramp_unit(H x) { return H(offramp_to_unit((float)x)); }
template <class Pair> OFFRAMP_DEVICE Pair offramp_units(Pair a) { return Pair(offramp_unit(a.x), offramp_unit(a.y)); }
template <class H> OFFRAMP_BOTH int offramp_sign_if_infinite(H x) { return ((float)x > FLT_MAX) - ((float)x < -FLT_MAX); }
template <class Pair> OFFRAMP_BOTH Pair offramp_ones(Pair like, bool x, bool y) { return Pair(decltype(like.x)((float)x), decltype(like.y)((float)y)); }
#endif
