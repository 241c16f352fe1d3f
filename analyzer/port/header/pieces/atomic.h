// libcu++'s atomics, on clang's.
#ifdef __HIP__

//: cuda::atomic cuda::atomic_ref cuda::atomic_thread_fence +cuda::std::atomic +cuda::std::atomic_ref cuda::thread_scope cuda::thread_scope_system cuda::thread_scope_device cuda::thread_scope_block cuda::thread_scope_thread cuda::memory_order cuda::memory_order_relaxed cuda::memory_order_acquire cuda::memory_order_release cuda::memory_order_acq_rel cuda::memory_order_seq_cst
namespace cuda {
enum thread_scope {
    thread_scope_system = __HIP_MEMORY_SCOPE_SYSTEM,
    thread_scope_device = __HIP_MEMORY_SCOPE_AGENT,
    thread_scope_block = __HIP_MEMORY_SCOPE_WORKGROUP,
    thread_scope_thread = __HIP_MEMORY_SCOPE_SINGLETHREAD,
};
using ::std::memory_order;
using ::std::memory_order_relaxed;
using ::std::memory_order_acquire;
using ::std::memory_order_release;
using ::std::memory_order_acq_rel;
using ::std::memory_order_seq_cst;

// `Held` is the value itself, or a reference to it.
template <class T, thread_scope scope, class Held> struct offramp_atomic {
    // Clang's take only numbers, so a struct moves as an integer of its size.
    template <class A, class B> using IfFits = typename ::std::conditional<sizeof(A) == sizeof(T), A, B>::type;
    using Bits = IfFits<unsigned char, IfFits<unsigned short, IfFits<unsigned, unsigned long long>>>;
    using value_type = T;
    Held value;
    OFFRAMP_BOTH T* at() const { return (T*)&value; }
    OFFRAMP_BOTH Bits* bits() const { return (Bits*)&value; }
    OFFRAMP_BOTH T load(memory_order order = memory_order_seq_cst) const { return __builtin_bit_cast(T, __hip_atomic_load(bits(), (int)order, scope)); }
    OFFRAMP_BOTH void store(T x, memory_order order = memory_order_seq_cst) const { __hip_atomic_store(bits(), __builtin_bit_cast(Bits, x), (int)order, scope); }
    OFFRAMP_BOTH T fetch_add(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_add(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_sub(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_add(at(), -x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_and(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_and(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_or(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_or(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_xor(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_xor(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_min(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_min(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T fetch_max(T x, memory_order order = memory_order_seq_cst) const { return __hip_atomic_fetch_max(at(), x, (int)order, scope); }
    OFFRAMP_BOTH T exchange(T x, memory_order order = memory_order_seq_cst) const { return __builtin_bit_cast(T, __hip_atomic_exchange(bits(), __builtin_bit_cast(Bits, x), (int)order, scope)); }
    OFFRAMP_BOTH bool compare_exchange_strong(T& expected, T x, memory_order = memory_order_seq_cst, memory_order = memory_order_seq_cst) const {
        Bits seen = __builtin_bit_cast(Bits, expected);
        if (__hip_atomic_compare_exchange_strong(bits(), &seen, __builtin_bit_cast(Bits, x), __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST, scope)) return true;
        return expected = __builtin_bit_cast(T, seen), false;
    }
    template <class... Orders> OFFRAMP_BOTH bool compare_exchange_weak(T& expected, T x, Orders...) const { return compare_exchange_strong(expected, x); }
    OFFRAMP_BOTH operator T() const { return load(); }
    OFFRAMP_BOTH T operator++(int) const { return fetch_add(1); }
    OFFRAMP_BOTH T operator--(int) const { return fetch_sub(1); }
    OFFRAMP_BOTH T operator++() const { return fetch_add(1) + 1; }
    OFFRAMP_BOTH T operator--() const { return fetch_sub(1) - 1; }
    OFFRAMP_BOTH T operator+=(T x) const { return fetch_add(x) + x; }
    OFFRAMP_BOTH T operator-=(T x) const { return fetch_sub(x) - x; }
    OFFRAMP_BOTH T operator&=(T x) const { return fetch_and(x) & x; }
    OFFRAMP_BOTH T operator|=(T x) const { return fetch_or(x) | x; }
    OFFRAMP_BOTH T operator^=(T x) const { return fetch_xor(x) ^ x; }
};
template <class T, thread_scope scope = thread_scope_system> struct atomic_ref : offramp_atomic<T, scope, T&> {
    OFFRAMP_BOTH explicit atomic_ref(T& value) : offramp_atomic<T, scope, T&>{value} {}
    OFFRAMP_BOTH T operator=(T x) const { return this->store(x), x; }
};
template <class T, thread_scope scope = thread_scope_system> struct alignas(sizeof(T)) atomic : offramp_atomic<T, scope, T> {
    atomic() = default;
    OFFRAMP_BOTH constexpr atomic(T value) : offramp_atomic<T, scope, T>{value} {}
    OFFRAMP_BOTH T operator=(T x) { return this->store(x), x; }
};
OFFRAMP_DEVICE void atomic_thread_fence(memory_order, thread_scope scope = thread_scope_system) {
    scope == thread_scope_system ? __threadfence_system() : scope == thread_scope_device ? __threadfence() : __threadfence_block();
}
}  // namespace cuda

//: cuda::std::atomic cuda::std::atomic_ref
// The standard library's own are for the host alone.
namespace cuda { namespace std {
template <class T> using atomic = cuda::atomic<T, thread_scope_system>;
template <class T> using atomic_ref = cuda::atomic_ref<T, thread_scope_system>;
} }
#endif
