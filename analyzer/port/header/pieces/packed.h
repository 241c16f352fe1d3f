// Arithmetic on the bytes or halves of a 32-bit word.
#ifdef __HIP__

//: offramp_each
template <class Part, class F> OFFRAMP_BOTH unsigned offramp_each(unsigned a, unsigned b, F f) {
    constexpr unsigned bits = 8 * sizeof(Part), all = (1u << bits) - 1;
    unsigned result = 0;
    for (unsigned at = 0; at < 32; at += bits) result |= (f((Part)(a >> at), (Part)(b >> at)) & all) << at;
    return result;
}

//: offramp_sum
template <class Part> OFFRAMP_BOTH unsigned offramp_sum(unsigned a) {
    unsigned total = 0;
    for (unsigned at = 0; at < 32; at += 8 * sizeof(Part)) total += (Part)(a >> at);
    return total;
}

//: offramp_dot
// Adds to `total` the products of the parts of `a` with as many of the low bytes of `b`.
template <class A, class B> OFFRAMP_BOTH unsigned offramp_dot(unsigned a, unsigned b, unsigned total) {
    for (unsigned i = 0; i < 4 / sizeof(A); i++) total += (A)(a >> 8 * sizeof(A) * i) * (B)(b >> 8 * i);
    return total;
}

//: __dp4a
OFFRAMP_BOTH int __dp4a(int a, int b, int c) { return offramp_dot<signed char, signed char>(a, b, c); }
OFFRAMP_BOTH unsigned __dp4a(unsigned a, unsigned b, unsigned c) { return offramp_dot<unsigned char, unsigned char>(a, b, c); }
OFFRAMP_BOTH int __dp4a(char4 a, char4 b, int c) { return __dp4a(offramp_as<int>(a), offramp_as<int>(b), c); }
OFFRAMP_BOTH unsigned __dp4a(uchar4 a, uchar4 b, unsigned c) { return __dp4a(offramp_as<unsigned>(a), offramp_as<unsigned>(b), c); }

//: __dp2a_lo
OFFRAMP_BOTH int __dp2a_lo(int a, int b, int c) { return offramp_dot<short, signed char>(a, b, c); }
OFFRAMP_BOTH unsigned __dp2a_lo(unsigned a, unsigned b, unsigned c) { return offramp_dot<unsigned short, unsigned char>(a, b, c); }
OFFRAMP_BOTH int __dp2a_lo(short2 a, char4 b, int c) { return __dp2a_lo(offramp_as<int>(a), offramp_as<int>(b), c); }
OFFRAMP_BOTH unsigned __dp2a_lo(ushort2 a, uchar4 b, unsigned c) { return __dp2a_lo(offramp_as<unsigned>(a), offramp_as<unsigned>(b), c); }

//: __dp2a_hi
OFFRAMP_BOTH int __dp2a_hi(int a, int b, int c) { return offramp_dot<short, signed char>(a, b >> 16, c); }
OFFRAMP_BOTH unsigned __dp2a_hi(unsigned a, unsigned b, unsigned c) { return offramp_dot<unsigned short, unsigned char>(a, b >> 16, c); }
OFFRAMP_BOTH int __dp2a_hi(short2 a, char4 b, int c) { return __dp2a_hi(offramp_as<int>(a), offramp_as<int>(b), c); }
OFFRAMP_BOTH unsigned __dp2a_hi(ushort2 a, uchar4 b, unsigned c) { return __dp2a_hi(offramp_as<unsigned>(a), offramp_as<unsigned>(b), c); }

//: *
OFFRAMP_BOTH unsigned __vabs4(unsigned a) { return offramp_each<signed char>(a, 0, [](int x, int) { return x < 0 ? -x : x; }); }
OFFRAMP_BOTH unsigned __vabsss4(unsigned a) { return offramp_each<signed char>(a, 0, [](int x, int) { return offramp_clamp(x < 0 ? -x : x, -128, 127); }); }
OFFRAMP_BOTH unsigned __vneg4(unsigned a) { return offramp_each<signed char>(a, 0, [](int x, int) { return -x; }); }
OFFRAMP_BOTH unsigned __vnegss4(unsigned a) { return offramp_each<signed char>(a, 0, [](int x, int) { return offramp_clamp(-x, -128, 127); }); }
OFFRAMP_BOTH unsigned __vadd4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x + y; }); }
OFFRAMP_BOTH unsigned __vaddss4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return offramp_clamp(x + y, -128, 127); }); }
OFFRAMP_BOTH unsigned __vaddus4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return offramp_clamp(x + y, 0, 255); }); }
OFFRAMP_BOTH unsigned __vsub4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x - y; }); }
OFFRAMP_BOTH unsigned __vsubss4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return offramp_clamp(x - y, -128, 127); }); }
OFFRAMP_BOTH unsigned __vsubus4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return offramp_clamp(x - y, 0, 255); }); }
OFFRAMP_BOTH unsigned __vavgs4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return (x + y + (x + y >= 0)) >> 1; }); }
OFFRAMP_BOTH unsigned __vavgu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return (x + y + 1) >> 1; }); }
OFFRAMP_BOTH unsigned __vhaddu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return (x + y) >> 1; }); }
OFFRAMP_BOTH unsigned __vabsdiffs4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x > y ? x - y : y - x; }); }
OFFRAMP_BOTH unsigned __vmaxs4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x > y ? x : y; }); }
OFFRAMP_BOTH unsigned __vmins4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x < y ? x : y; }); }
OFFRAMP_BOTH unsigned __vsads4(unsigned a, unsigned b) { return offramp_sum<unsigned char>(__vabsdiffs4(a, b)); }
OFFRAMP_BOTH unsigned __vabsdiffu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x > y ? x - y : y - x; }); }
OFFRAMP_BOTH unsigned __vmaxu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x > y ? x : y; }); }
OFFRAMP_BOTH unsigned __vminu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x < y ? x : y; }); }
OFFRAMP_BOTH unsigned __vsadu4(unsigned a, unsigned b) { return offramp_sum<unsigned char>(__vabsdiffu4(a, b)); }
OFFRAMP_BOTH unsigned __vcmpeq4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x == y); }); }
OFFRAMP_BOTH unsigned __vseteq4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x == y; }); }
OFFRAMP_BOTH unsigned __vcmpne4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x != y); }); }
OFFRAMP_BOTH unsigned __vsetne4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x != y; }); }
OFFRAMP_BOTH unsigned __vcmpges4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return -(x >= y); }); }
OFFRAMP_BOTH unsigned __vsetges4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x >= y; }); }
OFFRAMP_BOTH unsigned __vcmpgeu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x >= y); }); }
OFFRAMP_BOTH unsigned __vsetgeu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x >= y; }); }
OFFRAMP_BOTH unsigned __vcmpgts4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return -(x > y); }); }
OFFRAMP_BOTH unsigned __vsetgts4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x > y; }); }
OFFRAMP_BOTH unsigned __vcmpgtu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x > y); }); }
OFFRAMP_BOTH unsigned __vsetgtu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x > y; }); }
OFFRAMP_BOTH unsigned __vcmples4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return -(x <= y); }); }
OFFRAMP_BOTH unsigned __vsetles4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x <= y; }); }
OFFRAMP_BOTH unsigned __vcmpleu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x <= y); }); }
OFFRAMP_BOTH unsigned __vsetleu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x <= y; }); }
OFFRAMP_BOTH unsigned __vcmplts4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return -(x < y); }); }
OFFRAMP_BOTH unsigned __vsetlts4(unsigned a, unsigned b) { return offramp_each<signed char>(a, b, [](int x, int y) { return x < y; }); }
OFFRAMP_BOTH unsigned __vcmpltu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return -(x < y); }); }
OFFRAMP_BOTH unsigned __vsetltu4(unsigned a, unsigned b) { return offramp_each<unsigned char>(a, b, [](int x, int y) { return x < y; }); }
OFFRAMP_BOTH unsigned __vabs2(unsigned a) { return offramp_each<short>(a, 0, [](int x, int) { return x < 0 ? -x : x; }); }
OFFRAMP_BOTH unsigned __vabsss2(unsigned a) { return offramp_each<short>(a, 0, [](int x, int) { return offramp_clamp(x < 0 ? -x : x, -32768, 32767); }); }
OFFRAMP_BOTH unsigned __vneg2(unsigned a) { return offramp_each<short>(a, 0, [](int x, int) { return -x; }); }
OFFRAMP_BOTH unsigned __vnegss2(unsigned a) { return offramp_each<short>(a, 0, [](int x, int) { return offramp_clamp(-x, -32768, 32767); }); }
OFFRAMP_BOTH unsigned __vadd2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x + y; }); }
OFFRAMP_BOTH unsigned __vaddss2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return offramp_clamp(x + y, -32768, 32767); }); }
OFFRAMP_BOTH unsigned __vaddus2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return offramp_clamp(x + y, 0, 65535); }); }
OFFRAMP_BOTH unsigned __vsub2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x - y; }); }
OFFRAMP_BOTH unsigned __vsubss2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return offramp_clamp(x - y, -32768, 32767); }); }
OFFRAMP_BOTH unsigned __vsubus2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return offramp_clamp(x - y, 0, 65535); }); }
OFFRAMP_BOTH unsigned __vavgs2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return (x + y + (x + y >= 0)) >> 1; }); }
OFFRAMP_BOTH unsigned __vavgu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return (x + y + 1) >> 1; }); }
OFFRAMP_BOTH unsigned __vhaddu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return (x + y) >> 1; }); }
OFFRAMP_BOTH unsigned __vabsdiffs2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x > y ? x - y : y - x; }); }
OFFRAMP_BOTH unsigned __vmaxs2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x > y ? x : y; }); }
OFFRAMP_BOTH unsigned __vmins2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x < y ? x : y; }); }
OFFRAMP_BOTH unsigned __vsads2(unsigned a, unsigned b) { return offramp_sum<unsigned short>(__vabsdiffs2(a, b)); }
OFFRAMP_BOTH unsigned __vabsdiffu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x > y ? x - y : y - x; }); }
OFFRAMP_BOTH unsigned __vmaxu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x > y ? x : y; }); }
OFFRAMP_BOTH unsigned __vminu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x < y ? x : y; }); }
OFFRAMP_BOTH unsigned __vsadu2(unsigned a, unsigned b) { return offramp_sum<unsigned short>(__vabsdiffu2(a, b)); }
OFFRAMP_BOTH unsigned __vcmpeq2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x == y); }); }
OFFRAMP_BOTH unsigned __vseteq2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x == y; }); }
OFFRAMP_BOTH unsigned __vcmpne2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x != y); }); }
OFFRAMP_BOTH unsigned __vsetne2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x != y; }); }
OFFRAMP_BOTH unsigned __vcmpges2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return -(x >= y); }); }
OFFRAMP_BOTH unsigned __vsetges2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x >= y; }); }
OFFRAMP_BOTH unsigned __vcmpgeu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x >= y); }); }
OFFRAMP_BOTH unsigned __vsetgeu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x >= y; }); }
OFFRAMP_BOTH unsigned __vcmpgts2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return -(x > y); }); }
OFFRAMP_BOTH unsigned __vsetgts2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x > y; }); }
OFFRAMP_BOTH unsigned __vcmpgtu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x > y); }); }
OFFRAMP_BOTH unsigned __vsetgtu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x > y; }); }
OFFRAMP_BOTH unsigned __vcmples2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return -(x <= y); }); }
OFFRAMP_BOTH unsigned __vsetles2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x <= y; }); }
OFFRAMP_BOTH unsigned __vcmpleu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x <= y); }); }
OFFRAMP_BOTH unsigned __vsetleu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x <= y; }); }
OFFRAMP_BOTH unsigned __vcmplts2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return -(x < y); }); }
OFFRAMP_BOTH unsigned __vsetlts2(unsigned a, unsigned b) { return offramp_each<short>(a, b, [](int x, int y) { return x < y; }); }
OFFRAMP_BOTH unsigned __vcmpltu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return -(x < y); }); }
OFFRAMP_BOTH unsigned __vsetltu2(unsigned a, unsigned b) { return offramp_each<unsigned short>(a, b, [](int x, int y) { return x < y; }); }
OFFRAMP_BOTH int __vimax3_s32(int a, int b, int c) { int best = a > b ? a : b; return best > c ? best : c; }
OFFRAMP_BOTH int __viaddmax_s32(int a, int b, int c) { return __vimax3_s32((unsigned)a + b, c, c); }
OFFRAMP_BOTH int __vibmax_s32(int a, int b, bool* first) { return (*first = a >= b) ? a : b; }
OFFRAMP_BOTH unsigned __vimax3_s16x2(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__vmaxs2(a, b), c); }
OFFRAMP_BOTH unsigned __viaddmax_s16x2(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__vadd2(a, b), c); }
OFFRAMP_BOTH unsigned __vibmax_s16x2(unsigned a, unsigned b, bool* high, bool* low) { unsigned first = __vsetges2(a, b); *high = first >> 16; *low = first & 1; return __vmaxs2(a, b); }
OFFRAMP_BOTH unsigned __vimax3_u32(unsigned a, unsigned b, unsigned c) { unsigned best = a > b ? a : b; return best > c ? best : c; }
OFFRAMP_BOTH unsigned __viaddmax_u32(unsigned a, unsigned b, unsigned c) { return __vimax3_u32((unsigned)a + b, c, c); }
OFFRAMP_BOTH unsigned __vibmax_u32(unsigned a, unsigned b, bool* first) { return (*first = a >= b) ? a : b; }
OFFRAMP_BOTH unsigned __vimax3_u16x2(unsigned a, unsigned b, unsigned c) { return __vmaxu2(__vmaxu2(a, b), c); }
OFFRAMP_BOTH unsigned __viaddmax_u16x2(unsigned a, unsigned b, unsigned c) { return __vmaxu2(__vadd2(a, b), c); }
OFFRAMP_BOTH unsigned __vibmax_u16x2(unsigned a, unsigned b, bool* high, bool* low) { unsigned first = __vsetgeu2(a, b); *high = first >> 16; *low = first & 1; return __vmaxu2(a, b); }
OFFRAMP_BOTH int __vimax_s32_relu(int a, int b) { return __vimax3_s32(a > b ? a : b, 0, 0); }
OFFRAMP_BOTH unsigned __vimax_s16x2_relu(unsigned a, unsigned b) { return __vmaxs2(__vmaxs2(a, b), 0); }
OFFRAMP_BOTH int __vimax3_s32_relu(int a, int b, int c) { return __vimax3_s32(__vimax3_s32(a, b, c), 0, 0); }
OFFRAMP_BOTH unsigned __vimax3_s16x2_relu(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__vimax3_s16x2(a, b, c), 0); }
OFFRAMP_BOTH int __viaddmax_s32_relu(int a, int b, int c) { return __vimax3_s32(__viaddmax_s32(a, b, c), 0, 0); }
OFFRAMP_BOTH unsigned __viaddmax_s16x2_relu(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__viaddmax_s16x2(a, b, c), 0); }
OFFRAMP_BOTH int __vimin3_s32(int a, int b, int c) { int best = a < b ? a : b; return best < c ? best : c; }
OFFRAMP_BOTH int __viaddmin_s32(int a, int b, int c) { return __vimin3_s32((unsigned)a + b, c, c); }
OFFRAMP_BOTH int __vibmin_s32(int a, int b, bool* first) { return (*first = a <= b) ? a : b; }
OFFRAMP_BOTH unsigned __vimin3_s16x2(unsigned a, unsigned b, unsigned c) { return __vmins2(__vmins2(a, b), c); }
OFFRAMP_BOTH unsigned __viaddmin_s16x2(unsigned a, unsigned b, unsigned c) { return __vmins2(__vadd2(a, b), c); }
OFFRAMP_BOTH unsigned __vibmin_s16x2(unsigned a, unsigned b, bool* high, bool* low) { unsigned first = __vsetles2(a, b); *high = first >> 16; *low = first & 1; return __vmins2(a, b); }
OFFRAMP_BOTH unsigned __vimin3_u32(unsigned a, unsigned b, unsigned c) { unsigned best = a < b ? a : b; return best < c ? best : c; }
OFFRAMP_BOTH unsigned __viaddmin_u32(unsigned a, unsigned b, unsigned c) { return __vimin3_u32((unsigned)a + b, c, c); }
OFFRAMP_BOTH unsigned __vibmin_u32(unsigned a, unsigned b, bool* first) { return (*first = a <= b) ? a : b; }
OFFRAMP_BOTH unsigned __vimin3_u16x2(unsigned a, unsigned b, unsigned c) { return __vminu2(__vminu2(a, b), c); }
OFFRAMP_BOTH unsigned __viaddmin_u16x2(unsigned a, unsigned b, unsigned c) { return __vminu2(__vadd2(a, b), c); }
OFFRAMP_BOTH unsigned __vibmin_u16x2(unsigned a, unsigned b, bool* high, bool* low) { unsigned first = __vsetleu2(a, b); *high = first >> 16; *low = first & 1; return __vminu2(a, b); }
OFFRAMP_BOTH int __vimin_s32_relu(int a, int b) { return __vimax3_s32(a < b ? a : b, 0, 0); }
OFFRAMP_BOTH unsigned __vimin_s16x2_relu(unsigned a, unsigned b) { return __vmaxs2(__vmins2(a, b), 0); }
OFFRAMP_BOTH int __vimin3_s32_relu(int a, int b, int c) { return __vimax3_s32(__vimin3_s32(a, b, c), 0, 0); }
OFFRAMP_BOTH unsigned __vimin3_s16x2_relu(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__vimin3_s16x2(a, b, c), 0); }
OFFRAMP_BOTH int __viaddmin_s32_relu(int a, int b, int c) { return __vimax3_s32(__viaddmin_s32(a, b, c), 0, 0); }
OFFRAMP_BOTH unsigned __viaddmin_s16x2_relu(unsigned a, unsigned b, unsigned c) { return __vmaxs2(__viaddmin_s16x2(a, b, c), 0); }
#endif
