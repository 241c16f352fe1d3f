// What PTX instructions compute. Each helper takes the inputs in order, and returns the output.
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

//: offramp_each_half
template <class F> OFFRAMP_DEVICE unsigned offramp_each_half(unsigned a, unsigned b, unsigned c, F compute) {
    auto half = [](unsigned short bits) { return offramp_as<_Float16>(bits); };
    _Float16 both[] = {compute(half(a), half(b), half(c)), compute(half(a >> 16), half(b >> 16), half(c >> 16))};
    return offramp_as<unsigned>(both);
}

//: offramp_flush
template <class T> OFFRAMP_DEVICE T offramp_flush(T x) { return fabs(x) < (std::numeric_limits<T>::min)() ? copysign((T)0, x) : x; }

//: *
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
OFFRAMP_DEVICE offramp_b32 offramp_ptx_mov_b32(offramp_b32 a) { return a; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_and_b32(offramp_b32 a, offramp_b32 b) { return a.bits & b.bits; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_or_b32(offramp_b32 a, offramp_b32 b) { return a.bits | b.bits; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_xor_b32(offramp_b32 a, offramp_b32 b) { return a.bits ^ b.bits; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_not_b32(offramp_b32 a) { return ~a.bits; }
OFFRAMP_DEVICE unsigned offramp_ptx_popc_b32(offramp_b32 a) { return __builtin_popcountll(a.bits); }
OFFRAMP_DEVICE unsigned offramp_ptx_clz_b32(offramp_b32 a) { return a.bits ? __builtin_clz(a.bits) : 32; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_brev_b32(offramp_b32 a) { return __brev(a.bits); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shl_b32(offramp_b32 a, unsigned n) { return n < 32 ? a.bits << n : 0; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shr_b32(offramp_b32 a, unsigned n) { return n < 32 ? a.bits >> n : 0; }
OFFRAMP_DEVICE unsigned offramp_ptx_shr_u32(unsigned a, unsigned n) { return n < 32 ? a >> n : 0; }
OFFRAMP_DEVICE int offramp_ptx_shr_s32(int a, unsigned n) { return a >> (n < 32 ? n : 31); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_bfi_b32(offramp_b32 field, offramp_b32 into, unsigned at, unsigned length) { return offramp_insert_bits(field.bits, into.bits, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_mov_u32(unsigned a) { return a; }
OFFRAMP_DEVICE unsigned offramp_ptx_add_u32(unsigned a, unsigned b) { return a + b; }
OFFRAMP_DEVICE unsigned offramp_ptx_sub_u32(unsigned a, unsigned b) { return a - b; }
OFFRAMP_DEVICE unsigned offramp_ptx_mul_lo_u32(unsigned a, unsigned b) { return a * b; }
OFFRAMP_DEVICE unsigned offramp_ptx_mad_lo_u32(unsigned a, unsigned b, unsigned c) { return a * b + c; }
OFFRAMP_DEVICE unsigned offramp_ptx_mul_hi_u32(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
OFFRAMP_DEVICE unsigned offramp_ptx_mad_hi_u32(unsigned a, unsigned b, unsigned c) { return (unsigned)((unsigned long long)a * b >> 32) + c; }
OFFRAMP_DEVICE unsigned offramp_ptx_min_u32(unsigned a, unsigned b) { return a < b ? a : b; }
OFFRAMP_DEVICE unsigned offramp_ptx_max_u32(unsigned a, unsigned b) { return a > b ? a : b; }
OFFRAMP_DEVICE unsigned offramp_ptx_bfe_u32(unsigned a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_u32(unsigned a) { return a ? 63 - __builtin_clzll(a) : ~0u; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mul_wide_u32(unsigned a, unsigned b) { return (unsigned long long)a * b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mad_wide_u32(unsigned a, unsigned b, unsigned long long c) { return (unsigned long long)a * b + c; }
OFFRAMP_DEVICE unsigned offramp_ptx_sad_u32(unsigned a, unsigned b, unsigned c) { return c + (a < b ? (unsigned)b - a : (unsigned)a - b); }
OFFRAMP_DEVICE int offramp_ptx_mov_s32(int a) { return a; }
OFFRAMP_DEVICE int offramp_ptx_add_s32(unsigned a, unsigned b) { return a + b; }
OFFRAMP_DEVICE int offramp_ptx_sub_s32(unsigned a, unsigned b) { return a - b; }
OFFRAMP_DEVICE int offramp_ptx_mul_lo_s32(unsigned a, unsigned b) { return a * b; }
OFFRAMP_DEVICE int offramp_ptx_mad_lo_s32(unsigned a, unsigned b, unsigned c) { return a * b + c; }
OFFRAMP_DEVICE int offramp_ptx_mul_hi_s32(int a, int b) { return (long long)a * b >> 32; }
OFFRAMP_DEVICE int offramp_ptx_mad_hi_s32(int a, int b, int c) { return (unsigned)((long long)a * b >> 32) + c; }
OFFRAMP_DEVICE int offramp_ptx_min_s32(int a, int b) { return a < b ? a : b; }
OFFRAMP_DEVICE int offramp_ptx_max_s32(int a, int b) { return a > b ? a : b; }
OFFRAMP_DEVICE int offramp_ptx_bfe_s32(int a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_s32(int a) { return offramp_ptx_bfind_u32(a < 0 ? ~a : a); }
OFFRAMP_DEVICE long long offramp_ptx_mul_wide_s32(int a, int b) { return (long long)a * b; }
OFFRAMP_DEVICE long long offramp_ptx_mad_wide_s32(int a, int b, unsigned long long c) { return (long long)a * b + c; }
OFFRAMP_DEVICE int offramp_ptx_sad_s32(int a, int b, unsigned c) { return c + (a < b ? (unsigned)b - a : (unsigned)a - b); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_mov_b64(offramp_b64 a) { return a; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_and_b64(offramp_b64 a, offramp_b64 b) { return a.bits & b.bits; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_or_b64(offramp_b64 a, offramp_b64 b) { return a.bits | b.bits; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_xor_b64(offramp_b64 a, offramp_b64 b) { return a.bits ^ b.bits; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_not_b64(offramp_b64 a) { return ~a.bits; }
OFFRAMP_DEVICE unsigned offramp_ptx_popc_b64(offramp_b64 a) { return __builtin_popcountll(a.bits); }
OFFRAMP_DEVICE unsigned offramp_ptx_clz_b64(offramp_b64 a) { return a.bits ? __builtin_clzll(a.bits) : 64; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_brev_b64(offramp_b64 a) { return __brevll(a.bits); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_shl_b64(offramp_b64 a, unsigned n) { return n < 64 ? a.bits << n : 0; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_shr_b64(offramp_b64 a, unsigned n) { return n < 64 ? a.bits >> n : 0; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_shr_u64(unsigned long long a, unsigned n) { return n < 64 ? a >> n : 0; }
OFFRAMP_DEVICE long long offramp_ptx_shr_s64(long long a, unsigned n) { return a >> (n < 64 ? n : 63); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_bfi_b64(offramp_b64 field, offramp_b64 into, unsigned at, unsigned length) { return offramp_insert_bits(field.bits, into.bits, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mov_u64(unsigned long long a) { return a; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_add_u64(unsigned long long a, unsigned long long b) { return a + b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_sub_u64(unsigned long long a, unsigned long long b) { return a - b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mul_lo_u64(unsigned long long a, unsigned long long b) { return a * b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mad_lo_u64(unsigned long long a, unsigned long long b, unsigned long long c) { return a * b + c; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mul_hi_u64(unsigned long long a, unsigned long long b) { return (unsigned __int128)a * b >> 64; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_mad_hi_u64(unsigned long long a, unsigned long long b, unsigned long long c) { return (unsigned long long)((unsigned __int128)a * b >> 64) + c; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_min_u64(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_max_u64(unsigned long long a, unsigned long long b) { return a > b ? a : b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_bfe_u64(unsigned long long a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_u64(unsigned long long a) { return a ? 63 - __builtin_clzll(a) : ~0u; }
OFFRAMP_DEVICE long long offramp_ptx_mov_s64(long long a) { return a; }
OFFRAMP_DEVICE long long offramp_ptx_add_s64(unsigned long long a, unsigned long long b) { return a + b; }
OFFRAMP_DEVICE long long offramp_ptx_sub_s64(unsigned long long a, unsigned long long b) { return a - b; }
OFFRAMP_DEVICE long long offramp_ptx_mul_lo_s64(unsigned long long a, unsigned long long b) { return a * b; }
OFFRAMP_DEVICE long long offramp_ptx_mad_lo_s64(unsigned long long a, unsigned long long b, unsigned long long c) { return a * b + c; }
OFFRAMP_DEVICE long long offramp_ptx_mul_hi_s64(long long a, long long b) { return (__int128)a * b >> 64; }
OFFRAMP_DEVICE long long offramp_ptx_mad_hi_s64(long long a, long long b, long long c) { return (unsigned long long)((__int128)a * b >> 64) + c; }
OFFRAMP_DEVICE long long offramp_ptx_min_s64(long long a, long long b) { return a < b ? a : b; }
OFFRAMP_DEVICE long long offramp_ptx_max_s64(long long a, long long b) { return a > b ? a : b; }
OFFRAMP_DEVICE long long offramp_ptx_bfe_s64(long long a, unsigned at, unsigned length) { return offramp_extract_bits(a, at & 255, length & 255); }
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
OFFRAMP_DEVICE unsigned offramp_ptx_vabsdiff4_u32_u32_u32_add(unsigned a, unsigned b, unsigned c) { return __vsadu4(a, b) + c; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_idx_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('i', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_up_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('u', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_down_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('d', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_shfl_sync_bfly_b32(offramp_b32 a, int b, int c, unsigned) { int from = offramp_source_lane('b', b, c); return offramp_read_lane(a.bits, from < 0 ? offramp_lane() : from); }
OFFRAMP_DEVICE float offramp_ptx_mov_f32(float a) { return a; }
OFFRAMP_DEVICE float offramp_ptx_abs_f32(float a) { return fabsf(a); }
OFFRAMP_DEVICE float offramp_ptx_neg_f32(float a) { return -a; }
OFFRAMP_DEVICE float offramp_ptx_min_f32(float a, float b) { return fminf(a, b); }
OFFRAMP_DEVICE float offramp_ptx_max_f32(float a, float b) { return fmaxf(a, b); }
OFFRAMP_DEVICE float offramp_ptx_fma_rn_f32(float a, float b, float c) { return fmaf(a, b, c); }
OFFRAMP_DEVICE float offramp_ptx_add_f32(float a, float b) { return a + b; }
OFFRAMP_DEVICE float offramp_ptx_add_rn_f32(float a, float b) { OFFRAMP_UNFUSED return a + b; }
OFFRAMP_DEVICE float offramp_ptx_sub_f32(float a, float b) { return a - b; }
OFFRAMP_DEVICE float offramp_ptx_sub_rn_f32(float a, float b) { OFFRAMP_UNFUSED return a - b; }
OFFRAMP_DEVICE float offramp_ptx_mul_f32(float a, float b) { return a * b; }
OFFRAMP_DEVICE float offramp_ptx_mul_rn_f32(float a, float b) { OFFRAMP_UNFUSED return a * b; }
OFFRAMP_DEVICE float offramp_ptx_div_rn_f32(float a, float b) { return a / b; }
OFFRAMP_DEVICE float offramp_ptx_rcp_rn_f32(float a) { return 1 / a; }
OFFRAMP_DEVICE float offramp_ptx_sqrt_rn_f32(float a) { return __builtin_sqrtf(a); }
OFFRAMP_DEVICE double offramp_ptx_mov_f64(double a) { return a; }
OFFRAMP_DEVICE double offramp_ptx_abs_f64(double a) { return fabs(a); }
OFFRAMP_DEVICE double offramp_ptx_neg_f64(double a) { return -a; }
OFFRAMP_DEVICE double offramp_ptx_min_f64(double a, double b) { return fmin(a, b); }
OFFRAMP_DEVICE double offramp_ptx_max_f64(double a, double b) { return fmax(a, b); }
OFFRAMP_DEVICE double offramp_ptx_fma_rn_f64(double a, double b, double c) { return fma(a, b, c); }
OFFRAMP_DEVICE double offramp_ptx_add_f64(double a, double b) { return a + b; }
OFFRAMP_DEVICE double offramp_ptx_add_rn_f64(double a, double b) { OFFRAMP_UNFUSED return a + b; }
OFFRAMP_DEVICE double offramp_ptx_sub_f64(double a, double b) { return a - b; }
OFFRAMP_DEVICE double offramp_ptx_sub_rn_f64(double a, double b) { OFFRAMP_UNFUSED return a - b; }
OFFRAMP_DEVICE double offramp_ptx_mul_f64(double a, double b) { return a * b; }
OFFRAMP_DEVICE double offramp_ptx_mul_rn_f64(double a, double b) { OFFRAMP_UNFUSED return a * b; }
OFFRAMP_DEVICE double offramp_ptx_div_rn_f64(double a, double b) { return a / b; }
OFFRAMP_DEVICE double offramp_ptx_rcp_rn_f64(double a) { return 1 / a; }
OFFRAMP_DEVICE double offramp_ptx_sqrt_rn_f64(double a) { return __builtin_sqrt(a); }
OFFRAMP_DEVICE float offramp_ptx_ex2_approx_f32(float a) { return exp2f(a); }
OFFRAMP_DEVICE float offramp_ptx_ex2_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_ex2_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_lg2_approx_f32(float a) { return log2f(a); }
OFFRAMP_DEVICE float offramp_ptx_lg2_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_lg2_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_rcp_approx_f32(float a) { return 1 / a; }
OFFRAMP_DEVICE float offramp_ptx_rcp_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_rcp_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_sqrt_approx_f32(float a) { return sqrtf(a); }
OFFRAMP_DEVICE float offramp_ptx_sqrt_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_sqrt_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_rsqrt_approx_f32(float a) { return rsqrtf(a); }
OFFRAMP_DEVICE float offramp_ptx_rsqrt_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_rsqrt_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE double offramp_ptx_rcp_approx_ftz_f64(double a) { return offramp_flush(1 / offramp_flush(a)); }
OFFRAMP_DEVICE double offramp_ptx_rsqrt_approx_f64(double a) { return 1 / __builtin_sqrt(a); }
OFFRAMP_DEVICE double offramp_ptx_rsqrt_approx_ftz_f64(double a) { return 1 / __builtin_sqrt(offramp_flush(a)); }
OFFRAMP_DEVICE float offramp_ptx_sin_approx_f32(float a) { return sinf(a); }
OFFRAMP_DEVICE float offramp_ptx_sin_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_sin_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_cos_approx_f32(float a) { return cosf(a); }
OFFRAMP_DEVICE float offramp_ptx_cos_approx_ftz_f32(float a) { return offramp_flush(offramp_ptx_cos_approx_f32(offramp_flush(a))); }
OFFRAMP_DEVICE float offramp_ptx_tanh_approx_f32(float a) { return tanhf(a); }
OFFRAMP_DEVICE float offramp_ptx_cvt_rni_f32_f32(float a) { return rintf(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_s32_f32(float a) { return offramp_saturate<int>(rintf(a)); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_rni_u32_f32(float a) { return offramp_saturate<unsigned>(rintf(a)); }
OFFRAMP_DEVICE float offramp_ptx_cvt_rzi_f32_f32(float a) { return truncf(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rzi_s32_f32(float a) { return offramp_saturate<int>(truncf(a)); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_rzi_u32_f32(float a) { return offramp_saturate<unsigned>(truncf(a)); }
OFFRAMP_DEVICE float offramp_ptx_cvt_rmi_f32_f32(float a) { return floorf(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rmi_s32_f32(float a) { return offramp_saturate<int>(floorf(a)); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_rmi_u32_f32(float a) { return offramp_saturate<unsigned>(floorf(a)); }
OFFRAMP_DEVICE float offramp_ptx_cvt_rpi_f32_f32(float a) { return ceilf(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rpi_s32_f32(float a) { return offramp_saturate<int>(ceilf(a)); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_rpi_u32_f32(float a) { return offramp_saturate<unsigned>(ceilf(a)); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_sat_s8_f32(float a) { return offramp_saturate<signed char>(rintf(a)); }
OFFRAMP_DEVICE int offramp_ptx_cvt_sat_s8_s32(int a) { return offramp_saturate<signed char>(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_sat_u8_f32(float a) { return offramp_saturate<unsigned char>(rintf(a)); }
OFFRAMP_DEVICE int offramp_ptx_cvt_sat_u8_s32(int a) { return offramp_saturate<unsigned char>(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_sat_s16_f32(float a) { return offramp_saturate<short>(rintf(a)); }
OFFRAMP_DEVICE int offramp_ptx_cvt_sat_s16_s32(int a) { return offramp_saturate<short>(a); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_sat_u16_f32(float a) { return offramp_saturate<unsigned short>(rintf(a)); }
OFFRAMP_DEVICE int offramp_ptx_cvt_sat_u16_s32(int a) { return offramp_saturate<unsigned short>(a); }
OFFRAMP_DEVICE unsigned short offramp_ptx_cvt_rn_f16_f32(float a) { return offramp_as<unsigned short>((_Float16)a); }
OFFRAMP_DEVICE float offramp_ptx_cvt_f32_f16(unsigned short a) { return offramp_as<_Float16>(a); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_u32_u64(unsigned long long a) { return a; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_cvt_u64_u32(unsigned a) { return a; }
OFFRAMP_DEVICE void offramp_ptx_bar_warp_sync(unsigned) { __syncwarp(); }
OFFRAMP_DEVICE unsigned offramp_ptx_vote_sync_ballot_b32(bool yes, unsigned mask) { return __ballot_sync(mask, yes); }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_b32(unsigned a, unsigned b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_b32(unsigned a, unsigned b) { return a != b; }
OFFRAMP_DEVICE unsigned offramp_ptx_selp_b32(unsigned a, unsigned b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_u32(unsigned a, unsigned b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_u32(unsigned a, unsigned b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_u32(unsigned a, unsigned b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_u32(unsigned a, unsigned b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_u32(unsigned a, unsigned b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_u32(unsigned a, unsigned b) { return a >= b; }
OFFRAMP_DEVICE unsigned offramp_ptx_selp_u32(unsigned a, unsigned b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_s32(int a, int b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_s32(int a, int b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_s32(int a, int b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_s32(int a, int b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_s32(int a, int b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_s32(int a, int b) { return a >= b; }
OFFRAMP_DEVICE int offramp_ptx_selp_s32(int a, int b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_f32(float a, float b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_f32(float a, float b) { return a < b || a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_f32(float a, float b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_f32(float a, float b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_f32(float a, float b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_f32(float a, float b) { return a >= b; }
OFFRAMP_DEVICE float offramp_ptx_selp_f32(float a, float b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_b64(unsigned long long a, unsigned long long b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_b64(unsigned long long a, unsigned long long b) { return a != b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_selp_b64(unsigned long long a, unsigned long long b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_u64(unsigned long long a, unsigned long long b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_u64(unsigned long long a, unsigned long long b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_u64(unsigned long long a, unsigned long long b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_u64(unsigned long long a, unsigned long long b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_u64(unsigned long long a, unsigned long long b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_u64(unsigned long long a, unsigned long long b) { return a >= b; }
OFFRAMP_DEVICE unsigned long long offramp_ptx_selp_u64(unsigned long long a, unsigned long long b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_s64(long long a, long long b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_s64(long long a, long long b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_s64(long long a, long long b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_s64(long long a, long long b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_s64(long long a, long long b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_s64(long long a, long long b) { return a >= b; }
OFFRAMP_DEVICE long long offramp_ptx_selp_s64(long long a, long long b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_eq_f64(double a, double b) { return a == b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ne_f64(double a, double b) { return a < b || a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_lt_f64(double a, double b) { return a < b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_le_f64(double a, double b) { return a <= b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_gt_f64(double a, double b) { return a > b; }
OFFRAMP_DEVICE bool offramp_ptx_setp_ge_f64(double a, double b) { return a >= b; }
OFFRAMP_DEVICE double offramp_ptx_selp_f64(double a, double b, bool first) { return first ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_and_pred(bool a, bool b) { return a && b; }
OFFRAMP_DEVICE bool offramp_ptx_or_pred(bool a, bool b) { return a || b; }
OFFRAMP_DEVICE bool offramp_ptx_xor_pred(bool a, bool b) { return a != b; }
OFFRAMP_DEVICE bool offramp_ptx_not_pred(bool a) { return !a; }
OFFRAMP_DEVICE unsigned offramp_ptx_add_f16x2(unsigned a, unsigned b) { return offramp_each_half(a, b, 0, [](_Float16 x, _Float16 y, _Float16) { return x + y; }); }
OFFRAMP_DEVICE unsigned offramp_ptx_sub_f16x2(unsigned a, unsigned b) { return offramp_each_half(a, b, 0, [](_Float16 x, _Float16 y, _Float16) { return x - y; }); }
OFFRAMP_DEVICE unsigned offramp_ptx_mul_f16x2(unsigned a, unsigned b) { return offramp_each_half(a, b, 0, [](_Float16 x, _Float16 y, _Float16) { return x * y; }); }
OFFRAMP_DEVICE unsigned offramp_ptx_fma_rn_f16x2(unsigned a, unsigned b, unsigned c) { return offramp_each_half(a, b, c, [](_Float16 x, _Float16 y, _Float16 z) { return __builtin_fmaf16(x, y, z); }); }
OFFRAMP_DEVICE unsigned offramp_ptx_max_f16x2(unsigned a, unsigned b) { return offramp_each_half(a, b, 0, [](_Float16 x, _Float16 y, _Float16) { return (_Float16)fmaxf(x, y); }); }
OFFRAMP_DEVICE unsigned offramp_ptx_min_f16x2(unsigned a, unsigned b) { return offramp_each_half(a, b, 0, [](_Float16 x, _Float16 y, _Float16) { return (_Float16)fminf(x, y); }); }
OFFRAMP_DEVICE unsigned offramp_ptx_ex2_approx_f16x2(unsigned a) { return offramp_each_half(a, 0, 0, [](_Float16 x, _Float16, _Float16) { return (_Float16)exp2f(x); }); }
OFFRAMP_DEVICE unsigned offramp_ptx_tanh_approx_f16x2(unsigned a) { return offramp_each_half(a, 0, 0, [](_Float16 x, _Float16, _Float16) { return (_Float16)tanhf(x); }); }
OFFRAMP_DEVICE unsigned short offramp_ptx_add_f16(unsigned short a, unsigned short b) { return offramp_ptx_add_f16x2(a, b); }
OFFRAMP_DEVICE unsigned short offramp_ptx_sub_f16(unsigned short a, unsigned short b) { return offramp_ptx_sub_f16x2(a, b); }
OFFRAMP_DEVICE unsigned short offramp_ptx_mul_f16(unsigned short a, unsigned short b) { return offramp_ptx_mul_f16x2(a, b); }
OFFRAMP_DEVICE unsigned short offramp_ptx_fma_rn_f16(unsigned short a, unsigned short b, unsigned short c) { return offramp_ptx_fma_rn_f16x2(a, b, c); }
OFFRAMP_DEVICE unsigned short offramp_ptx_max_f16(unsigned short a, unsigned short b) { return offramp_ptx_max_f16x2(a, b); }
OFFRAMP_DEVICE unsigned short offramp_ptx_min_f16(unsigned short a, unsigned short b) { return offramp_ptx_min_f16x2(a, b); }
OFFRAMP_DEVICE unsigned short offramp_ptx_ex2_approx_f16(unsigned short a) { return offramp_ptx_ex2_approx_f16x2(a); }
OFFRAMP_DEVICE unsigned short offramp_ptx_tanh_approx_f16(unsigned short a) { return offramp_ptx_tanh_approx_f16x2(a); }
OFFRAMP_DEVICE unsigned offramp_ptx_cvt_rn_f16x2_f32(float high, float low) { return (unsigned)offramp_ptx_cvt_rn_f16_f32(high) << 16 | offramp_ptx_cvt_rn_f16_f32(low); }
OFFRAMP_DEVICE int offramp_ptx_cvt_rni_sat_s8_f16(unsigned short a) { return offramp_ptx_cvt_rni_sat_s8_f32(offramp_ptx_cvt_f32_f16(a)); }
OFFRAMP_DEVICE unsigned offramp_ptx_bfind_shiftamt_u32(unsigned a) { return a ? __builtin_clz(a) : ~0u; }
OFFRAMP_DEVICE unsigned offramp_ptx_slct_b32_s32(unsigned a, unsigned b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE unsigned offramp_ptx_slct_u32_s32(unsigned a, unsigned b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE int offramp_ptx_slct_s32_s32(int a, int b, int c) { return c >= 0 ? a : b; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_idx_b32_p(int b, int c, unsigned) { return offramp_source_lane('i', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_up_b32_p(int b, int c, unsigned) { return offramp_source_lane('u', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_down_b32_p(int b, int c, unsigned) { return offramp_source_lane('d', b, c) >= 0; }
OFFRAMP_DEVICE bool offramp_ptx_shfl_sync_bfly_b32_p(int b, int c, unsigned) { return offramp_source_lane('b', b, c) >= 0; }
#endif
