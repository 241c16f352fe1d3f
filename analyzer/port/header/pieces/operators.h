// HIP's vector operators take any number exactly, so they would beat the project's wherever it
// converts one, as in `z + 1`. These hand such calls back to the project's own operators.
#ifdef __HIP__

//: +operator
template <class T> struct offramp_hidden {  // From HIP's templates
    T& held;
    OFFRAMP_BOTH constexpr operator T&() const { return held; }
};
template <class T, unsigned n> OFFRAMP_BOTH constexpr auto offramp_hide(const HIP_vector_type<T, n>& v) {
    return offramp_hidden<HIP_vector_type<T, n>>{const_cast<HIP_vector_type<T, n>&>(v)};
}
#define OFFRAMP_HAND_BACK(sign, parameters, call) OFFRAMP_OVER_HIP \
    OFFRAMP_BOTH constexpr auto operator sign parameters -> decltype(call) { return call; }
#define OFFRAMP_COMPOUND(sign, V) template <class U, class = typename std::enable_if<!std::is_class<U>::value>::type> \
    OFFRAMP_HAND_BACK(sign, (V& a, U b), offramp_hide(a) sign offramp_hidden<U>{b})
#define OFFRAMP_WIDTHS(sign, T) OFFRAMP_COMPOUND(sign, T##2) OFFRAMP_COMPOUND(sign, T##3) OFFRAMP_COMPOUND(sign, T##4)
#define OFFRAMP_VECTOR_FIRST(sign) \
    template <class T, unsigned n, class U> OFFRAMP_HAND_BACK(sign, (const HIP_vector_type<T, n>& a, U b), offramp_hide(a) sign b)
#define OFFRAMP_ARITHMETIC(sign) OFFRAMP_VECTOR_FIRST(sign) \
    template <class T, unsigned n, class U> OFFRAMP_HAND_BACK(sign, (U a, const HIP_vector_type<T, n>& b), a sign offramp_hide(b)) \
    template <class A, class B> OFFRAMP_HAND_BACK(sign, (const A& a, const B& b), offramp_hide(a) sign offramp_hide(b)) /* Derived classes */ \
    OFFRAMP_WIDTHS(sign##=, float) OFFRAMP_WIDTHS(sign##=, double) OFFRAMP_WIDTHS(sign##=, int) OFFRAMP_WIDTHS(sign##=, uint)
OFFRAMP_ARITHMETIC(+) OFFRAMP_ARITHMETIC(-) OFFRAMP_ARITHMETIC(*) OFFRAMP_ARITHMETIC(/)
OFFRAMP_VECTOR_FIRST(%) OFFRAMP_VECTOR_FIRST(&) OFFRAMP_VECTOR_FIRST(|) OFFRAMP_VECTOR_FIRST(^)
OFFRAMP_VECTOR_FIRST(<<) OFFRAMP_VECTOR_FIRST(>>)
template <class Stream, class T, unsigned n>  // HIP's shift would take a file for a number.
auto operator>>(Stream& in, HIP_vector_type<T, n>& v) -> decltype(in.rdbuf(), in >> offramp_hide(v)) { return in >> offramp_hide(v); }
#endif
