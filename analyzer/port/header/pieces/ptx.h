// What PTX's instructions share, and those that follow no rule. Each takes its inputs in order.
#ifdef __HIP__

//: offramp_b32 offramp_b64
// An untyped register: a float goes in and out as its bits.
template <class U, class F> struct offramp_register {
    U bits;
    template <class T> OFFRAMP_DEVICE offramp_register(OFFRAMP_UNSET T x, OFFRAMP_UNSET int = 0) : bits((U)x) {}
    OFFRAMP_DEVICE offramp_register(OFFRAMP_UNSET F x, OFFRAMP_UNSET int = 0) : bits(offramp_as<U>(x)) {}
    template <class T, class = typename std::enable_if<std::is_scalar<T>::value>::type> OFFRAMP_DEVICE operator T() const { return (T)bits; }
    OFFRAMP_DEVICE operator F() const { return offramp_as<F>(bits); }
};
using offramp_b32 = offramp_register<unsigned, float>;
using offramp_b64 = offramp_register<unsigned long long, double>;

//: offramp_extract_bits
template <class T> OFFRAMP_DEVICE T offramp_extract_bits(T a, unsigned at, unsigned length) {
    constexpr unsigned width = 8 * sizeof(T);
    if (length == 0) return 0;
    T rest = at < width ? a >> at : a < 0 ? -1 : 0;
    unsigned spare = length < width ? width - length : 0;
    return (T)((unsigned long long)rest << spare) >> spare;
}

//: offramp_insert_bits
template <class T> OFFRAMP_DEVICE T offramp_insert_bits(T field, T into, unsigned at, unsigned length) {
    if (at >= 8 * sizeof(T)) return into;
    T mask = (length < 8 * sizeof(T) ? ((T)1 << length) - 1 : ~(T)0) << at;
    return (into & ~mask) | (field << at & mask);
}

//: offramp_lookup_bits
OFFRAMP_DEVICE unsigned offramp_lookup_bits(unsigned a, unsigned b, unsigned c, unsigned table) {
    unsigned result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

//: offramp_permute_bytes
OFFRAMP_DEVICE unsigned offramp_permute_bytes(unsigned a, unsigned b, unsigned choices) {
    unsigned result = 0;
    for (int i = 0; i < 4; i++, choices >>= 4) {
        unsigned byte = (choices & 4 ? b : a) >> 8 * (choices & 3) & 255;
        result |= (choices & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
    }
    return result;
}

//: offramp_source_lane
// The lane that a shuffle reads by index, up, down or as a butterfly, or -1 if that is out of range.
OFFRAMP_DEVICE int offramp_source_lane(char way, int b, int c) {
    int lane = offramp_lane(), keep = c >> 8 & 31, last = (lane & keep) | (c & 31 & ~keep);
    b &= 31;
    int source = way == 'i' ? (lane & keep) | (b & ~keep) : way == 'u' ? lane - b : way == 'd' ? lane + b : lane ^ b;
    return (way == 'u' ? source >= last : source <= last) ? source : -1;
}

//: offramp_flush
template <class T> OFFRAMP_DEVICE T offramp_flush(T x) { return fabs(x) < (std::numeric_limits<T>::min)() ? copysign((T)0, x) : x; }

//: offramp_fit
template <class To, class From> OFFRAMP_DEVICE To offramp_fit(From x) {
    constexpr To low = (std::numeric_limits<To>::min)(), high = (std::numeric_limits<To>::max)();
    return (__int128)x < low ? low : (__int128)x > high ? high : (To)x;
}

//: offramp_multiply_24
template <class T> OFFRAMP_DEVICE long long offramp_multiply_24(T a, T b) {
    return (long long)((T)((unsigned)a << 8) >> 8) * ((T)((unsigned)b << 8) >> 8);
}

//: offramp_total
template <class Part, class F> OFFRAMP_DEVICE unsigned offramp_total(unsigned a, unsigned b, F f) {
    unsigned total = 0;
    for (unsigned at = 0; at < 32; at += 8 * sizeof(Part)) total += f((Part)(a >> at), (Part)(b >> at));
    return total;
}

//: offramp_carry
// The flag outlives a statement, so each thread keeps its own in shared memory: 1 KB for a block.
OFFRAMP_DEVICE bool& offramp_carry() {
    static __shared__ bool flags[1024];
    return flags[threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)];
}

//: offramp_add_with_carry
template <class T, bool sets_flag> OFFRAMP_DEVICE T offramp_add_with_carry(T a, T b, bool carry) {
    T part = a + b, sum = part + carry;
    if (sets_flag) offramp_carry() = (part < a) | (sum < part);
    return sum;
}

//: offramp_to_odd
// Marks the last place of a result that has an error, so that a second rounding is still right.
OFFRAMP_DEVICE float offramp_to_odd(float nearest, double error) {
    bool is_odd = offramp_as<unsigned>(nearest) & 1;
    return is_odd || !(error < 0 || error > 0) ? nearest : nextafterf(nearest, error > 0 ? INFINITY : -INFINITY);
}

//: offramp_fuse_to_odd
// For bfloat16, whose products a float holds exactly.
OFFRAMP_DEVICE float offramp_fuse_to_odd(float a, float b, float c) {
    OFFRAMP_UNFUSED
    float product = a * b, sum = fmaf(a, b, c);
    return offramp_to_odd(sum, fabsf(product) > fabsf(c) ? c - (sum - product) : product - (sum - c));
}

//: offramp_step_bits
// Takes the nearest half's bits up (way 1), down (-1) or towards zero (0). Way 2 leaves them.
OFFRAMP_DEVICE unsigned short offramp_step_bits(unsigned short bits, float nearest, float x, int way) {
    if (way == 0) way = x < 0 ? 1 : -1;
    return (way == 1 && nearest < x) || (way == -1 && nearest > x) ? bits + ((way > 0) == (x > 0) ? 1 : -1) : bits;
}

//: offramp_from_f16 offramp_to_f16
OFFRAMP_DEVICE float offramp_from_f16(unsigned short bits) { return offramp_as<_Float16>(bits); }
OFFRAMP_DEVICE unsigned short offramp_to_f16(float x, int way = 2) {
    return offramp_step_bits(offramp_as<unsigned short>((_Float16)x), (_Float16)x, x, way);
}

//: offramp_from_bf16 offramp_to_bf16
OFFRAMP_DEVICE float offramp_from_bf16(unsigned short bits) { return offramp_as<float>((unsigned)bits << 16); }
OFFRAMP_DEVICE unsigned short offramp_to_bf16(float x, int way = 2) {
    unsigned bits = offramp_as<unsigned>(x), nearest = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return x != x ? 0x7fff : offramp_step_bits(nearest, offramp_from_bf16(nearest), x, way);
}

//: *
OFFRAMP_DEVICE float offramp_rectify(float x) { return x <= 0 ? 0 : x; }
OFFRAMP_DEVICE unsigned offramp_ptx_laneid() { return offramp_lane(); }
OFFRAMP_DEVICE unsigned offramp_ptx_lanemask_eq() { return 1u << offramp_lane(); }
OFFRAMP_DEVICE unsigned offramp_ptx_lanemask_lt() { return (1u << offramp_lane()) - 1; }
OFFRAMP_DEVICE unsigned offramp_ptx_lanemask_le() { return (2u << offramp_lane()) - 1; }
OFFRAMP_DEVICE unsigned offramp_ptx_lanemask_gt() { return ~1u << offramp_lane(); }
OFFRAMP_DEVICE unsigned offramp_ptx_lanemask_ge() { return ~0u << offramp_lane(); }
OFFRAMP_DEVICE unsigned offramp_ptx_warpid() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32; }
OFFRAMP_DEVICE unsigned offramp_ptx_tid_x() { return threadIdx.x; }
OFFRAMP_DEVICE unsigned offramp_ptx_tid_y() { return threadIdx.y; }
OFFRAMP_DEVICE unsigned offramp_ptx_tid_z() { return threadIdx.z; }
OFFRAMP_DEVICE unsigned offramp_ptx_ntid_x() { return blockDim.x; }
OFFRAMP_DEVICE unsigned offramp_ptx_ntid_y() { return blockDim.y; }
OFFRAMP_DEVICE unsigned offramp_ptx_ntid_z() { return blockDim.z; }
OFFRAMP_DEVICE unsigned offramp_ptx_ctaid_x() { return blockIdx.x; }
OFFRAMP_DEVICE unsigned offramp_ptx_ctaid_y() { return blockIdx.y; }
OFFRAMP_DEVICE unsigned offramp_ptx_ctaid_z() { return blockIdx.z; }
OFFRAMP_DEVICE unsigned offramp_ptx_nctaid_x() { return gridDim.x; }
OFFRAMP_DEVICE unsigned offramp_ptx_nctaid_y() { return gridDim.y; }
OFFRAMP_DEVICE unsigned offramp_ptx_nctaid_z() { return gridDim.z; }
OFFRAMP_DEVICE unsigned offramp_ptx_clock() { return clock64(); }
OFFRAMP_DEVICE unsigned long long offramp_ptx_clock64() { return clock64(); }
OFFRAMP_DEVICE unsigned offramp_ptx_activemask_b32() { return offramp_vote(true); }
OFFRAMP_DEVICE void offramp_ptx_trap() { __builtin_trap(); }
OFFRAMP_DEVICE void offramp_ptx_brkpt() { __builtin_debugtrap(); }
OFFRAMP_DEVICE void offramp_ptx_exit() { __builtin_amdgcn_endpgm(); }
OFFRAMP_DEVICE void offramp_ptx_nanosleep_u32(unsigned a) { __nanosleep(a); }
OFFRAMP_DEVICE void offramp_ptx_membar_cta() { __threadfence_block(); }
OFFRAMP_DEVICE void offramp_ptx_fence_sc_cta() { __threadfence_block(); }
OFFRAMP_DEVICE void offramp_ptx_fence_acq_rel_cta() { __threadfence_block(); }
OFFRAMP_DEVICE void offramp_ptx_membar_gl() { __threadfence(); }
OFFRAMP_DEVICE void offramp_ptx_fence_sc_gpu() { __threadfence(); }
OFFRAMP_DEVICE void offramp_ptx_fence_acq_rel_gpu() { __threadfence(); }
OFFRAMP_DEVICE void offramp_ptx_membar_sys() { __threadfence_system(); }
OFFRAMP_DEVICE void offramp_ptx_fence_sc_sys() { __threadfence_system(); }
OFFRAMP_DEVICE void offramp_ptx_fence_acq_rel_sys() { __threadfence_system(); }
OFFRAMP_DEVICE unsigned offramp_ptx_popc_b32(offramp_b32 a) { return __builtin_popcountll(a.bits); }
OFFRAMP_DEVICE unsigned offramp_ptx_clz_b32(offramp_b32 a) { return a.bits ? __builtin_clz(a.bits) : 32; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_brev_b32(offramp_b32 a) { return __brev(a.bits); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_bfi_b32(offramp_b32 field, offramp_b32 into, unsigned at, unsigned length) { return offramp_insert_bits(field.bits, into.bits, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfe_u32(unsigned a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_u32(unsigned a) { return a ? 63 - __builtin_clzll(a) : ~0u; }
OFFRAMP_DEVICE int offramp_ptx_bfe_s32(int a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_s32(int a) { return offramp_ptx_bfind_u32(a < 0 ? ~a : a); }
OFFRAMP_DEVICE unsigned offramp_ptx_popc_b64(offramp_b64 a) { return __builtin_popcountll(a.bits); }
OFFRAMP_DEVICE unsigned offramp_ptx_clz_b64(offramp_b64 a) { return a.bits ? __builtin_clzll(a.bits) : 64; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_brev_b64(offramp_b64 a) { return __brevll(a.bits); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_bfi_b64(offramp_b64 field, offramp_b64 into, unsigned at, unsigned length) { return offramp_insert_bits(field.bits, into.bits, at, length); }
OFFRAMP_DEVICE unsigned long long offramp_ptx_bfe_u64(unsigned long long a, unsigned at, unsigned length) { return offramp_extract_bits(a, at, length); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_u64(unsigned long long a) { return a ? 63 - __builtin_clzll(a) : ~0u; }
OFFRAMP_DEVICE long long offramp_ptx_bfe_s64(long long a, unsigned at, unsigned length) { return offramp_extract_bits(a, at, length); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_s64(long long a) { return offramp_ptx_bfind_u64(a < 0 ? ~a : a); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_lop3_b32(offramp_b32 a, offramp_b32 b, offramp_b32 c, unsigned table) { return offramp_lookup_bits(a.bits, b.bits, c.bits, table); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_prmt_b32(offramp_b32 a, offramp_b32 b, offramp_b32 c) { return offramp_permute_bytes(a.bits, b.bits, c.bits); }
OFFRAMP_DEVICE unsigned offramp_ptx_shf_l_wrap_b32(unsigned a, unsigned b, unsigned n) { return ((unsigned long long)b << 32 | a) << (n & 31) >> 32; }
OFFRAMP_DEVICE unsigned offramp_ptx_shf_r_wrap_b32(unsigned a, unsigned b, unsigned n) { return ((unsigned long long)b << 32 | a) >> (n & 31); }
OFFRAMP_DEVICE unsigned offramp_ptx_shf_l_clamp_b32(unsigned a, unsigned b, unsigned n) { return ((unsigned long long)b << 32 | a) << (n < 32 ? n : 32) >> 32; }
OFFRAMP_DEVICE unsigned offramp_ptx_shf_r_clamp_b32(unsigned a, unsigned b, unsigned n) { return ((unsigned long long)b << 32 | a) >> (n < 32 ? n : 32); }
OFFRAMP_DEVICE unsigned offramp_ptx_dp4a_u32_u32(unsigned a, unsigned b, unsigned c) { return offramp_dot<unsigned char, unsigned char>(a, b, c); }
OFFRAMP_DEVICE int offramp_ptx_dp4a_u32_s32(unsigned a, unsigned b, unsigned c) { return offramp_dot<unsigned char, signed char>(a, b, c); }
OFFRAMP_DEVICE int offramp_ptx_dp4a_s32_u32(unsigned a, unsigned b, unsigned c) { return offramp_dot<signed char, unsigned char>(a, b, c); }
OFFRAMP_DEVICE int offramp_ptx_dp4a_s32_s32(unsigned a, unsigned b, unsigned c) { return offramp_dot<signed char, signed char>(a, b, c); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_idx_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('i', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_up_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('u', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_down_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('d', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_bfly_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('b', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE void offramp_ptx_bar_warp_sync(unsigned) { __syncwarp(); }
OFFRAMP_DEVICE unsigned offramp_ptx_vote_sync_ballot_b32(bool yes, unsigned mask) { return __ballot_sync(mask, yes); }
OFFRAMP_DEVICE unsigned offramp_ptx_vote_ballot_sync_b32(bool yes, unsigned mask) { return __ballot_sync(mask, yes); }
OFFRAMP_DEVICE bool offramp_ptx_vote_sync_any_pred(bool yes, unsigned mask) { return __any_sync(mask, yes); }
OFFRAMP_DEVICE bool offramp_ptx_vote_sync_all_pred(bool yes, unsigned mask) { return __all_sync(mask, yes); }
OFFRAMP_DEVICE bool offramp_ptx_and_pred(bool a, bool b) { return a && b; }
OFFRAMP_DEVICE bool offramp_ptx_or_pred(bool a, bool b) { return a || b; }
OFFRAMP_DEVICE bool offramp_ptx_xor_pred(bool a, bool b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_not_pred(bool a) { return !a; }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_shiftamt_u32(unsigned a) { return a ? __builtin_clz(a) : ~0u; }
OFFRAMP_DEVICE unsigned offramp_ptx_slct_b32_s32(unsigned a, unsigned b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE unsigned offramp_ptx_slct_u32_s32(unsigned a, unsigned b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE int offramp_ptx_slct_s32_s32(int a, int b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_idx_b32_p(int b, int c, unsigned) { return offramp_source_lane('i', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_up_b32_p(int b, int c, unsigned) { return offramp_source_lane('u', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_down_b32_p(int b, int c, unsigned) { return offramp_source_lane('d', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_bfly_b32_p(int b, int c, unsigned) { return offramp_source_lane('b', b, c) >= 0; }
#endif
