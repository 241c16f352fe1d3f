// Calls a helper with edge values. Each line has the instruction, the carry flag, the result and
// the inputs. A value is a register's width and its bits, where a width of 1 is a predicate.
#include <cstdio>
#include <random>
#include <tuple>

inline std::mt19937_64 chance;

template <class T> T edge_value() {
    if constexpr (std::is_floating_point<T>::value) {
        static const double values[] = {
            0, 0.5, 1, 1.5, 2.5, 127.5, 255.5, 2049, 32768, 65519.99999999, 65520, 0x1.0100000001p0, 0x1p31, 0x1p32,
            0x1p63, 0x1p64, 1e-40, 6e-8, 1e300, 0.1, INFINITY, NAN};
        return values[chance() % std::size(values)] * (chance() % 2 ? 1 : -1);
    } else if constexpr (std::is_class<T>::value) {
        return edge_value<decltype(T::bits)>();
    } else if constexpr (std::is_same<T, bool>::value) {
        return chance() % 2;
    } else {
        unsigned long long top = 1ull << (8 * sizeof(T) - 1);
        unsigned long long values[] = {0, 1, ~0ull, top, top - 1, chance() % 70, chance() % 70, chance(), chance(), chance()};
        return values[chance() % std::size(values)];
    }
}

template <class T> void show(T x) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &x, sizeof x);
    if constexpr (sizeof x == 1) bits = (unsigned short)x;  // No register is narrower.
    printf(" %d:%llu", std::is_same<T, bool>::value ? 1 : sizeof x == 1 ? 16 : 8 * (int)sizeof x, bits);
}

template <class R, class... A> void cases(const char* opcode, R (*helper)(A...), int count) {
    while (count--) {
        std::tuple<A...> inputs{edge_value<A>()...};
        printf("%s %d", opcode, offramp_carry() = chance() % 2);
        show(std::apply(helper, inputs));
        std::apply([](auto... each) { (show(each), ...); }, inputs);
        puts("");
    }
}
