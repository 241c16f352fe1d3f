// Warps of 32 lanes. A 64-lane wavefront holds two, and neither sees the other.
#ifdef __HIP__

//: offramp_lane
OFFRAMP_DEVICE unsigned offramp_lane() { return __lane_id() & 31; }

//: offramp_vote
OFFRAMP_DEVICE unsigned offramp_vote(bool yes) {
    return (unsigned)(__builtin_amdgcn_ballot_w64(yes) >> (__lane_id() & 32));
}

//: offramp_read_lane
template <class T> OFFRAMP_DEVICE T offramp_read_lane(T value, unsigned lane) {
    int words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (int& word : words) word = __builtin_amdgcn_ds_bpermute(((__lane_id() & 32) | lane) * 4, word);
    __builtin_memcpy((void*)&value, words, sizeof(T));
    return value;
}

//: __shfl_sync
template <class M, class T> OFFRAMP_DEVICE T __shfl_sync(M, OFFRAMP_UNSET T value, int source, int width = 32) {
    return offramp_read_lane(value, (offramp_lane() & -width) | (source & (width - 1) & 31));
}

//: __shfl_up_sync
template <class M, class T> OFFRAMP_DEVICE T __shfl_up_sync(M, OFFRAMP_UNSET T value, unsigned delta, int width = 32) {
    int lane = offramp_lane(), source = lane - (delta & 31);
    return offramp_read_lane(value, source < (lane & -width) ? lane : source);
}

//: __shfl_down_sync
template <class M, class T> OFFRAMP_DEVICE T __shfl_down_sync(M, OFFRAMP_UNSET T value, unsigned delta, int width = 32) {
    int lane = offramp_lane(), source = lane + (delta & 31);
    return offramp_read_lane(value, source > ((lane | (width - 1)) & 31) ? lane : source);
}

//: __shfl_xor_sync
template <class M, class T> OFFRAMP_DEVICE T __shfl_xor_sync(M, OFFRAMP_UNSET T value, int bits, int width = 32) {
    int lane = offramp_lane(), source = lane ^ (bits & 31);
    return offramp_read_lane(value, source > (lane | (width - 1)) ? lane : source);
}

//: *
OFFRAMP_DEVICE unsigned __activemask() { return offramp_vote(true); }
OFFRAMP_DEVICE unsigned __ballot_sync(unsigned mask, int yes) { return offramp_vote(yes) & mask; }
OFFRAMP_DEVICE int __any_sync(unsigned mask, int yes) { return (offramp_vote(yes) & mask) != 0; }
OFFRAMP_DEVICE int __all_sync(unsigned mask, int yes) { return (offramp_vote(!yes) & mask) == 0; }
OFFRAMP_DEVICE int __uni_sync(unsigned mask, int yes) { return __all_sync(mask, yes) | !__any_sync(mask, yes); }

//: __syncwarp
// The lanes of a wavefront run in step, so only their memory accesses need ordering.
OFFRAMP_DEVICE void __syncwarp(unsigned = ~0u) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

//: __match_any_sync
template <class T> OFFRAMP_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
    unsigned long long bits = 0;  // Bits are compared, so a NaN matches itself.
    __builtin_memcpy(&bits, &value, sizeof(T));
    unsigned same = 0;
    for (unsigned left = mask & offramp_vote(true); left; left &= left - 1)
        if (offramp_read_lane(bits, __builtin_ctz(left)) == bits) same |= left & -left;
    return same;
}

//: __match_all_sync
template <class T> OFFRAMP_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_same) {
    unsigned members = mask & offramp_vote(true);
    *all_same = __match_any_sync(mask, value) == members;
    return *all_same ? mask : 0;
}

//: offramp_reduce_lanes
template <class T, class F> OFFRAMP_DEVICE T offramp_reduce_lanes(unsigned mask, T value, F combine) {
    unsigned left = mask & offramp_vote(true);
    if (left == ~0u) {
        for (int step = 16; step; step /= 2) value = combine(value, __shfl_xor_sync(mask, value, step));
        return value;
    }
    T total = offramp_read_lane(value, __builtin_ctz(left));
    while (left &= left - 1) total = combine(total, offramp_read_lane(value, __builtin_ctz(left)));
    return total;
}

//: *
template <class T> OFFRAMP_DEVICE auto __reduce_add_sync(unsigned mask, T x) -> decltype(+x) { return offramp_reduce_lanes(mask, (unsigned)x, [](unsigned a, unsigned b) { return a + b; }); }
template <class T> OFFRAMP_DEVICE T __reduce_min_sync(unsigned mask, T x) { return offramp_reduce_lanes(mask, x, [](T a, T b) { return a < b ? a : b; }); }
template <class T> OFFRAMP_DEVICE T __reduce_max_sync(unsigned mask, T x) { return offramp_reduce_lanes(mask, x, [](T a, T b) { return a > b ? a : b; }); }
OFFRAMP_DEVICE unsigned __reduce_and_sync(unsigned mask, unsigned x) { return offramp_reduce_lanes(mask, x, [](unsigned a, unsigned b) { return a & b; }); }
OFFRAMP_DEVICE unsigned __reduce_or_sync(unsigned mask, unsigned x) { return offramp_reduce_lanes(mask, x, [](unsigned a, unsigned b) { return a | b; }); }
OFFRAMP_DEVICE unsigned __reduce_xor_sync(unsigned mask, unsigned x) { return offramp_reduce_lanes(mask, x, [](unsigned a, unsigned b) { return a ^ b; }); }

//: +__shfl +__shfl_up +__shfl_down +__shfl_xor +__ballot +__any +__all if thrust cub
// rocPRIM calls the functions below for whole wavefronts, so it must be read before they change.
#include <rocprim/rocprim.hpp>

//: +__shfl +__shfl_up +__shfl_down +__shfl_xor if __half half __half2 half2 __nv_bfloat16 nv_bfloat16
// This header overloads the functions below, so it must be read before they change.
#include <hip/hip_fp16.h>

//: *
template <class T> OFFRAMP_DEVICE T __shfl(OFFRAMP_UNSET T x, int source, int width = 32) { return __shfl_sync(~0u, x, source, width); }
template <class T> OFFRAMP_DEVICE T __shfl_up(OFFRAMP_UNSET T x, unsigned delta, int width = 32) { return __shfl_up_sync(~0u, x, delta, width); }
template <class T> OFFRAMP_DEVICE T __shfl_down(OFFRAMP_UNSET T x, unsigned delta, int width = 32) { return __shfl_down_sync(~0u, x, delta, width); }
template <class T> OFFRAMP_DEVICE T __shfl_xor(OFFRAMP_UNSET T x, int bits, int width = 32) { return __shfl_xor_sync(~0u, x, bits, width); }
OFFRAMP_DEVICE unsigned __ballot(int yes) { return offramp_vote(yes); }
OFFRAMP_DEVICE int __any(int yes) { return offramp_vote(yes) != 0; }
OFFRAMP_DEVICE int __all(int yes) { return offramp_vote(!yes) == 0; }
#endif
