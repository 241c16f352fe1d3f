// clang lets device code call the standard library's constexpr functions, and refuses the rest.
#ifdef __cplusplus

//: +cuda::std
namespace cuda { namespace std { using namespace ::std; } }

//: cuda::std::swap
// The standard library's is not constexpr before C++20.
namespace cuda { namespace std {
template <class T> OFFRAMP_BOTH constexpr void swap(T& a, T& b) { T held(::std::move(a)); a = ::std::move(b), b = ::std::move(held); }
} }

//: cuda::maximum cuda::minimum
namespace cuda {
template <class T = void> struct maximum { OFFRAMP_BOTH constexpr T operator()(const T& a, const T& b) const { return a < b ? b : a; } };
template <class T = void> struct minimum { OFFRAMP_BOTH constexpr T operator()(const T& a, const T& b) const { return a < b ? a : b; } };
template <> struct maximum<void> { template <class A, class B> OFFRAMP_BOTH constexpr auto operator()(const A& a, const B& b) const { return a < b ? b : a; } };
template <> struct minimum<void> { template <class A, class B> OFFRAMP_BOTH constexpr auto operator()(const A& a, const B& b) const { return a < b ? a : b; } };
}

//: cuda::ceil_div
namespace cuda { template <class A, class B> OFFRAMP_BOTH constexpr ::std::common_type_t<A, B> ceil_div(A a, B b) { return a / b + (a % b != 0); } }
#endif
