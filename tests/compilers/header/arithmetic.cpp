// Expected values follow the CUDA Math API and the PTX ISA. Directed rounding is checked against
// the processor's own.
#include <cfenv>
#include <cfloat>
#include <random>
#include <vector>

#include "compat.h"
#include "check.h"

void packed_integers() {
    CHECK(__vadd4(0xff7f8001, 0x01018001) == 0x00800002 && __vadd2(0xffff7fff, 0x00010001) == 0x00008000);
    CHECK(__vaddss4(0xff7f8001, 0x01018001) == 0x007f8002 && __vaddss2(0x80007fff, 0xffff0001) == 0x80007fff);
    CHECK(__vaddus4(0xff7f8001, 0x01018001) == 0xff80ff02 && __vaddus2(0xffff7fff, 0x00010001) == 0xffff8000);
    CHECK(__vsub4(0x00800102, 0x01010101) == 0xff7f0001 && __vsubus4(0x00800102, 0x01010101) == 0x007f0001);
    CHECK(__vsubss4(0x807f0000, 0x01ff8001) == 0x807f7fff && __vsubss2(0x80000000, 0x00018000) == 0x80007fff);
    CHECK(__vabs4(0x80ff7f00) == 0x80017f00 && __vabsss4(0x80ff7f00) == 0x7f017f00);
    CHECK(__vneg2(0x80000001) == 0x8000ffff && __vnegss2(0x80000001) == 0x7fffffff);
    CHECK(__vavgu4(0xff010000, 0xff020100) == 0xff020100 && __vhaddu4(0xff010000, 0xff020100) == 0xff010000);
    CHECK(__vavgs4(0xff01807f, 0xfe02807f) == 0xfe02807f);  // Halves round away from zero.
    CHECK(__vabsdiffs4(0x807f0000, 0x7f800001) == 0xffff0001 && __vabsdiffu4(0x807f00ff, 0x7f800100) == 0x010101ff);
    CHECK(__vsads4(0x807f0000, 0x7f800001) == 511 && __vsadu2(0xffff0000, 0x0000ffff) == 131070);
    CHECK(__vmaxs4(0x80ff0001, 0x7f000100) == 0x7f000101 && __vmaxu4(0x80ff0001, 0x7f000100) == 0x80ff0101);
    CHECK(__vmins2(0x80000001, 0x7fff0002) == 0x80000001 && __vminu2(0x80000001, 0x7fff0002) == 0x7fff0001);
    CHECK(__vcmpeq4(0x1234aba5, 0x1234aba6) == 0xffffff00 && __vsetne4(0x1234aba5, 0x1234aba6) == 1);
    CHECK(__vcmpgts4(0x807f0001, 0x7f800000) == 0x00ff00ff && __vcmpgtu4(0x807f0001, 0x7f800000) == 0xff0000ff);
    CHECK(__vcmples2(0x80000001, 0x00000001) == ~0u && __vsetltu2(0x80000001, 0x00000002) == 1);
    CHECK(__dp4a((int)0x80808080, (int)0x80808080, 1) == 65537 && __dp4a(~0u, ~0u, 0u) == 260100);
    CHECK(__dp4a(char4{1, -2, 3, -4}, char4{5, 6, 7, 8}, INT_MIN) == INT_MAX - 17);
    CHECK(__dp2a_lo((int)0xffff0002, 0x0403fe01, 10) == 14 && __dp2a_hi((int)0xffff0002, 0x0403fe01, 10) == 12);
    CHECK(__dp2a_hi(~0u, 0xffff0000u, 0u) == 2 * 65535 * 255);
    CHECK(__vimax3_s32(-3, -1, -2) == -1 && __vimin3_s32_relu(-3, 1, 2) == 0 && __viaddmin_u32(~0u, 2, 5) == 1);
    CHECK(__viaddmax_s16x2_relu(0xfffe0001, 0xffff0002, 0xffff0002) == 3);
    bool high, low;
    CHECK(__vibmax_s16x2(0xffff0005, 0x00010005, &high, &low) == 0x00010005 && !high && low);
}

void ptx_instructions() {
    CHECK(offramp_ptx_bfe_u32(0xabcd1234, 8, 8) == 0x12 && offramp_ptx_bfe_u32(0xabcd1234, 28, 8) == 0xa);
    CHECK(offramp_ptx_bfe_u32(~0u, 0, 0) == 0 && offramp_ptx_bfe_u32(~0u, 32, 4) == 0 && offramp_ptx_bfe_u32(~0u, 256, 32) == ~0u);
    CHECK(offramp_ptx_bfe_s32(0x80, 4, 4) == -8 && offramp_ptx_bfe_s32(INT_MIN, 28, 8) == -8 && offramp_ptx_bfe_s32(INT_MIN, 40, 1) == -1);
    CHECK(offramp_ptx_bfe_u64(0xf00000000ull, 30, 4) == 12 && offramp_ptx_bfe_s64(-1, 0, 64) == -1);
    CHECK(offramp_ptx_bfi_b32(0xff, 0, 28, 8).bits == 0xf0000000 && offramp_ptx_bfi_b32(0, ~0u, 4, 4).bits == 0xffffff0f);
    CHECK(offramp_ptx_bfi_b32(1, 7, 32, 1).bits == 7 && offramp_ptx_bfi_b32(1, 7, 0, 0).bits == 7 && offramp_ptx_bfi_b32(1, 7, 0, 32).bits == 1);
    CHECK(offramp_ptx_bfind_u32(0) == ~0u && offramp_ptx_bfind_u32(~0u) == 31 && offramp_ptx_bfind_s32(-1) == ~0u && offramp_ptx_bfind_s32(-3) == 1);
    CHECK(offramp_ptx_clz_b32(0) == 32 && offramp_ptx_clz_b64(1) == 63 && offramp_ptx_popc_b32(-1) == 32);
    for (unsigned table = 0; table < 256; table++) CHECK((offramp_ptx_lop3_b32(0xf0, 0xcc, 0xaa, table).bits & 255) == table);
    CHECK(offramp_ptx_prmt_b32(0x33221100, 0x77665544, 0xffff7520).bits == 0x77552200);
    CHECK(offramp_ptx_prmt_b32(0x00007f80, 0, 0x1098).bits == 0x7f8000ff);  // 8 and up copy the sign.
    CHECK(offramp_ptx_shl_b32(1, 32) == 0 && offramp_ptx_shr_s32(-8, 99) == -1 && offramp_ptx_shr_u32(~0u, 32) == 0);
    CHECK(offramp_ptx_shf_l_wrap_b32(0x80000000, 1, 33) == 3 && offramp_ptx_shf_l_clamp_b32(5, 6, 33) == 5);
    CHECK(offramp_ptx_shf_r_wrap_b32(2, 1, 33) == 0x80000001 && offramp_ptx_shf_r_clamp_b32(5, 6, 33) == 6);
    CHECK(offramp_ptx_mul_hi_u32(~0u, ~0u) == 0xfffffffe && offramp_ptx_mul_hi_s64(-1, 1) == -1 && offramp_ptx_mul_wide_s32(INT_MIN, 2) == -(1ll << 32));
    CHECK(offramp_ptx_add_s32(INT_MAX, 1) == INT_MIN && offramp_ptx_sad_s32(-2, 3, 1) == 6);
    CHECK(offramp_ptx_dp4a_u32_s32(0xff, 0xff, 0) == -255);
    CHECK(offramp_ptx_sub_sat_s32(0, INT_MIN) == INT_MAX && offramp_ptx_div_s32(-7, 2) == -3 && offramp_ptx_rem_s32(INT_MIN, -1) == 0);
    CHECK(offramp_ptx_vadd4_s32_s32_s32_sat(0xff7f8001, 0x01018001, 9) == 0x007f8002 && offramp_ptx_vsub2_u32_u32_u32_add(0x00010000, 0x00000003, 9) == 7);
    CHECK(offramp_ptx_vmin_s32_s32_s32_max(-5, 3, -4) == -4 && offramp_ptx_vshr_u32_u32_u32_clamp_add(~0u, 40, 2) == 2);
    CHECK(offramp_ptx_cvt_rni_s32_f32(2.5f) == 2 && offramp_ptx_cvt_rzi_s32_f32(3e9f) == INT_MAX && offramp_ptx_cvt_rmi_u32_f32(-0.5f) == 0);
    CHECK(offramp_ptx_cvt_rni_s32_f32(NAN) == 0 && offramp_ptx_cvt_rni_sat_s8_f32(-200) == -128 && offramp_ptx_cvt_sat_u8_s32(256) == 255);
    CHECK(offramp_ptx_ex2_approx_ftz_f32(-130) == 0 && offramp_ptx_ex2_approx_f32(-130) > 0 && offramp_ptx_rcp_approx_ftz_f32(-1e-40f) == -INFINITY);
    CHECK(offramp_ptx_max_f32(NAN, 1) == 1);
    float stored = 0;
    offramp_ptx_st_u32((size_t)&stored, 1.5f);
    CHECK(stored == 1.5f && offramp_ptx_ld_volatile_u32((size_t)&stored).bits == 0x3fc00000);
}

void carries_last_from_one_instruction_to_the_next() {
    const unsigned edges[] = {0, 1, 0x7fffffff, 0x80000000, 0xfffffffe, ~0u};
    auto join = [](unsigned high, unsigned low) { return (unsigned long long)high << 32 | low; };
    for (unsigned a : edges) for (unsigned b : edges) for (unsigned c : edges) for (unsigned d : edges) {
        unsigned low = offramp_ptx_add_cc_u32(a, c), high = offramp_ptx_addc_cc_u32(b, d);
        CHECK(join(high, low) == join(b, a) + join(d, c) && offramp_ptx_addc_u32(0, 0) == (join(high, low) < join(b, a)));
        low = offramp_ptx_sub_cc_u32(a, c), high = offramp_ptx_subc_cc_u32(b, d);
        CHECK(join(high, low) == join(b, a) - join(d, c) && offramp_ptx_subc_s32(0, 0) == -(join(b, a) < join(d, c)));
        low = offramp_ptx_mad_lo_cc_u32(a, b, c), high = offramp_ptx_madc_hi_u32(a, b, d);
        CHECK(join(high, low) == (unsigned long long)a * b + join(d, c));
    }
    offramp_ptx_sub_cc_u32(1, 0);
    CHECK(offramp_ptx_addc_u32(0, 0) == 1);  // With no borrow, NVIDIA's assembler sets the flag.
    offramp_ptx_add_cc_u64(~0ull, 1);
    threadIdx.x = 1, offramp_ptx_add_cc_u64(0, 0), threadIdx.x = 0;  // Each thread has its own.
    CHECK(offramp_ptx_madc_hi_s64(-1, 1, 0) == 0);
}

void copies_fill_what_they_do_not_read_with_zeros() {
    alignas(16) char from[] = "abcdefgh", to[] = "123456789";
    offramp_ptx_cp_async((size_t)to, (size_t)from, 8, 3);
    CHECK(memcmp(to, "abc\0\0\0\0\0" "9", 9) == 0);
    offramp_ptx_cp_async((size_t)to, (size_t)(from + 4), 4);
    CHECK(memcmp(to, "efgh\0", 5) == 0);
    CHECK(offramp_ptx_sub_f16x2(0x64036401, 0x64006400) == 0x42003c00);  // 1027 and 1025, less 1024
    CHECK(offramp_ptx_add_f16(0x6800, 0x3c00) == 0x6800 && offramp_ptx_mul_f16(0x7bff, 0x4000) == 0x7c00);  // A tie, and an overflow
    CHECK(offramp_ptx_max_f16x2(0x7e00bc00, 0xc0003c00) == 0xc0003c00 && offramp_ptx_min_f16(0x7e00, 0x3c00) == 0x3c00);  // NaN loses.
    CHECK(offramp_ptx_ex2_approx_f16x2(0xfc004200) == 0x4800 && offramp_ptx_tanh_approx_f16(0xfc00) == 0xbc00);
    CHECK(offramp_ptx_fma_rn_bf16(0x3fc0, 0x3f81, 0x8001) == 0x3fc1 && offramp_ptx_fma_rn_bf16(0x3fc0, 0x3f81, 0) == 0x3fc2);  // Just below a tie, and on it
    CHECK(offramp_ptx_cvt_rz_f16_f32(1e9f) == 0x7bff && offramp_ptx_cvt_rp_bf16_f32(1.001f) == 0x3f81 && offramp_ptx_cvt_rn_f16_f64(65519.99999999) == 0x7bff);
    CHECK(offramp_ptx_cvt_rn_relu_bf16x2_f32(-1, 2) == 0x4000 && offramp_ptx_add_rm_f32(1, -1e-20f) < 1 && offramp_ptx_cvt_rz_f32_s32(INT_MAX) == 2147483520);
    CHECK(offramp_ptx_cvt_rn_f16x2_f32(1, -2) == 0x3c00c000);
    CHECK(offramp_ptx_cvt_rni_sat_s8_f16(0x4100) == 2 && offramp_ptx_cvt_rni_sat_s8_f16(0xfc00) == -128 && offramp_ptx_cvt_rni_sat_s8_f16(0x7e00) == 0);
    CHECK(offramp_ptx_bfind_shiftamt_u32(1) == 31 && offramp_ptx_bfind_shiftamt_u32(0) == ~0u);
    CHECK(offramp_ptx_slct_s32_s32(1, 2, 0) == 1 && offramp_ptx_slct_u32_s32(1, 2, 0x80000000u) == 2);
    CHECK(!offramp_ptx_setp_ne_f32(NAN, 1) && offramp_ptx_setp_lt_s32(-1, 0) && !offramp_ptx_setp_lt_u32(-1, 0));
    CHECK(!offramp_ptx_setp_ne_f64(NAN, 1) && offramp_ptx_setp_lt_s64(-1, 0) && offramp_ptx_setp_gt_u64(1ull << 32, 1));
    CHECK(offramp_ptx_rcp_approx_ftz_f64(-1e-310) == -INFINITY && offramp_ptx_rsqrt_approx_ftz_f64(0.25) == 2);
}

void maths_on_the_host() {
    CHECK(rsqrtf(4) == 0.5f && rsqrt(0.0) == INFINITY && rcbrt(-8.0) == -0.5 && __ffsll(1ul << 40) == 41);
    CHECK(sinpi(1e9) == 0 && sinpi(-2.5) == -1 && cospi(0.5) == 0 && cospif(3) == -1 && fabs(sinpi(5 / 6.0) - 0.5) < 1e-15);
    CHECK(normcdf(0.0) == 0.5 && fabs(normcdf(-1.959963984540054) - 0.025) < 1e-16);
    CHECK(erfinv(0.0) == 0 && erfinv(-1.0) == -INFINITY && std::isnan(erfinv(1.5)));
    for (double x : {1e-300, -1e-9, 0.3, -0.9, 0.999999}) CHECK(fabs(erf(erfinv(x)) / x - 1) < 1e-15);
    CHECK(fabs(erfc(erfinv(1 - 0x1p-53)) / 0x1p-53 - 1) < 1e-13);
}

void minimum_and_maximum_keep_their_types() {
    CHECK(max(1.25f, 1.5f) == 1.5f && min(1.0, 0.5f) == 0.5 && max(NAN, 1.0f) == 1 && min(1.0f, NAN) == 1);
    CHECK(max(1ul << 40, 1ul) == 1ul << 40 && min(-1, 1u) == 1 && umax(~0u, 1) == ~0u && llmin(-1, 1) == -1);
}

template <class T> std::vector<T> awkward_values() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values = {0, 1, 3, (T)0.1, 1 + Limits::epsilon(), Limits::min(), Limits::denorm_min(), (Limits::max)(), INFINITY, NAN};
    std::mt19937 random;
    for (int i = 0; i < 40; i++) values.push_back(std::ldexp((T)random() / 7, random() % (2 * Limits::max_exponent) - Limits::max_exponent - 40));
    for (int i = values.size(); i--;) values.push_back(-values[i]);
    return values;
}

#define ROUNDS(mode, helper, exact) { \
    fesetround(mode); volatile auto wanted = exact; fesetround(FE_TONEAREST); auto got = helper; \
    CHECK(wanted != wanted ? got != got : got == wanted && std::signbit(got) == std::signbit(wanted) && #helper); }
#define EACH_WAY(name, arguments, exact) \
    ROUNDS(FE_UPWARD, name##_ru arguments, exact) ROUNDS(FE_DOWNWARD, name##_rd arguments, exact) ROUNDS(FE_TOWARDZERO, name##_rz arguments, exact)

void directed_rounding() {
    for (volatile float a : awkward_values<float>())
        for (volatile float b : awkward_values<float>()) {
            EACH_WAY(__fadd, (a, b), a + b)
            EACH_WAY(__fsub, (a, b), a - b)
            EACH_WAY(__fmul, (a, b), a * b)
            EACH_WAY(__fdiv, (a, b), a / b)
            EACH_WAY(__fmaf, (a, b, a), fmaf(a, b, a))
            EACH_WAY(__fsqrt, (a), sqrtf(a))
        }
    for (volatile double a : awkward_values<double>())
        for (volatile double b : awkward_values<double>()) {
            for (volatile double c : {(double)a, (double)b, -a * b, 0.0, -1e-320, 1e300, 1 / 3.0}) {
                EACH_WAY(__fma, (a, b, c), fma(a, b, c))
            }
            EACH_WAY(__dadd, (a, b), a + b)
            EACH_WAY(__dmul, (a, b), a * b)
            EACH_WAY(__ddiv, (a, b), a / b)
            EACH_WAY(__dsqrt, (a), sqrt(a))
        }
}

int main() {
    packed_integers();
    ptx_instructions();
    minimum_and_maximum_keep_their_types();
    carries_last_from_one_instruction_to_the_next();
    copies_fill_what_they_do_not_read_with_zeros();
    maths_on_the_host();
    directed_rounding();
    return verdict();
}
