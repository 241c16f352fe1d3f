// NVIDIA has a span before C++20 too. This one's length is never part of its type.
#if defined(__cplusplus) && !defined(__cpp_lib_span)

//: +cuda::std::span
namespace cuda { namespace std {
constexpr size_t dynamic_extent = -1;
template <class T> class span {
    T* start = nullptr;
    size_t length = 0;
    template <class U> using IfFits = ::std::enable_if_t<::std::is_convertible<U (*)[], T (*)[]>::value>;
public:
    using element_type = T;
    using value_type = ::std::remove_cv_t<T>;
    using size_type = size_t;
    using iterator = T*;
    span() = default;
    OFFRAMP_BOTH constexpr span(T* start, size_t length) : start(start), length(length) {}
    template <class U, class = IfFits<U>> OFFRAMP_BOTH constexpr span(T* start, U* end) : span(start, end - start) {}
    template <size_t n> OFFRAMP_BOTH constexpr span(T (&all)[n]) : span(all, n) {}
    template <class All, class = IfFits<::std::remove_pointer_t<decltype(::std::declval<All>().data())>>>
    OFFRAMP_BOTH constexpr span(All&& all) : span(all.data(), all.size()) {}
    OFFRAMP_BOTH constexpr T* data() const { return start; }
    OFFRAMP_BOTH constexpr T* begin() const { return start; }
    OFFRAMP_BOTH constexpr T* end() const { return start + length; }
    OFFRAMP_BOTH constexpr size_t size() const { return length; }
    OFFRAMP_BOTH constexpr size_t size_bytes() const { return length * sizeof(T); }
    OFFRAMP_BOTH constexpr bool empty() const { return !length; }
    OFFRAMP_BOTH constexpr T& operator[](size_t index) const { return start[index]; }
    OFFRAMP_BOTH constexpr T& front() const { return *start; }
    OFFRAMP_BOTH constexpr T& back() const { return start[length - 1]; }
    OFFRAMP_BOTH constexpr span first(size_t count) const { return {start, count}; }
    OFFRAMP_BOTH constexpr span last(size_t count) const { return {end() - count, count}; }
    OFFRAMP_BOTH constexpr span subspan(size_t from, size_t count = dynamic_extent) const { return {start + from, count == dynamic_extent ? length - from : count}; }
};
} }
#endif
