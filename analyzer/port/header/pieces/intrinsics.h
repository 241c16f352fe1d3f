// Device functions that HIP lacks.
#ifdef __HIP__

//: +MASK1 +MASK2
// HIP's header leaves these two defined, and the project has its own use for them.
#pragma pop_macro("MASK1")
#pragma pop_macro("MASK2")

//: +uint3
#ifdef threadIdx
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
template <class Index> struct offramp_index : Index {
    OFFRAMP_DEVICE operator uint3() const { return uint3(this->x, this->y, this->z); }
};
extern const __device__ __attribute__((weak)) offramp_index<__hip_builtin_threadIdx_t> threadIdx;
extern const __device__ __attribute__((weak)) offramp_index<__hip_builtin_blockIdx_t> blockIdx;
extern const __device__ __attribute__((weak)) offramp_index<__hip_builtin_blockDim_t> blockDim;
extern const __device__ __attribute__((weak)) offramp_index<__hip_builtin_gridDim_t> gridDim;
#endif

//: +__ldg
template <int = 0> OFFRAMP_DEVICE ushort4 __ldg(const ushort4* at) { return *at; }

//: offramp_promoted
// The type of `a + b`, for two integer types of which one is narrower than `int`
template <class A, class B> using offramp_promoted = typename std::enable_if<
    std::is_integral<A>::value && std::is_integral<B>::value && !std::is_same<A, B>::value &&
    (sizeof(A) < 4 || sizeof(B) < 4), typename std::common_type<A, B>::type>::type;

//: +min
// On the host, HIP's `min` takes only `int`, and would silently truncate anything else.
#define OFFRAMP_MIN(R, A, B) template <int = 0> OFFRAMP_BOTH R (min)(A a, B b) { return (R)a < (R)b || b != b ? (R)a : (R)b; }
OFFRAMP_MIN(unsigned, unsigned, unsigned)
OFFRAMP_MIN(unsigned, int, unsigned)
OFFRAMP_MIN(unsigned, unsigned, int)
OFFRAMP_MIN(long, long, long)
OFFRAMP_MIN(unsigned long, unsigned long, unsigned long)
OFFRAMP_MIN(unsigned long, long, unsigned long)
OFFRAMP_MIN(unsigned long, unsigned long, long)
OFFRAMP_MIN(long long, long long, long long)
OFFRAMP_MIN(unsigned long long, unsigned long long, unsigned long long)
OFFRAMP_MIN(unsigned long long, long long, unsigned long long)
OFFRAMP_MIN(unsigned long long, unsigned long long, long long)
OFFRAMP_MIN(float, float, float)
OFFRAMP_MIN(double, double, double)
OFFRAMP_MIN(double, float, double)
OFFRAMP_MIN(double, double, float)
#ifdef __clang__  // On the device, its own would give a double for `min(255, pixel)`.
template <class A, class B, class R = offramp_promoted<A, B>> OFFRAMP_OVER_HIP OFFRAMP_BOTH R (min)(A a, B b) { return (R)a < (R)b ? a : b; }
#endif

//: +max
// On the host, HIP's `max` takes only `int`, and would silently truncate anything else.
#define OFFRAMP_MAX(R, A, B) template <int = 0> OFFRAMP_BOTH R (max)(A a, B b) { return (R)a > (R)b || b != b ? (R)a : (R)b; }
OFFRAMP_MAX(unsigned, unsigned, unsigned)
OFFRAMP_MAX(unsigned, int, unsigned)
OFFRAMP_MAX(unsigned, unsigned, int)
OFFRAMP_MAX(long, long, long)
OFFRAMP_MAX(unsigned long, unsigned long, unsigned long)
OFFRAMP_MAX(unsigned long, long, unsigned long)
OFFRAMP_MAX(unsigned long, unsigned long, long)
OFFRAMP_MAX(long long, long long, long long)
OFFRAMP_MAX(unsigned long long, unsigned long long, unsigned long long)
OFFRAMP_MAX(unsigned long long, long long, unsigned long long)
OFFRAMP_MAX(unsigned long long, unsigned long long, long long)
OFFRAMP_MAX(float, float, float)
OFFRAMP_MAX(double, double, double)
OFFRAMP_MAX(double, float, double)
OFFRAMP_MAX(double, double, float)
#ifdef __clang__  // On the device, its own would give a double for `max(255, pixel)`.
template <class A, class B, class R = offramp_promoted<A, B>> OFFRAMP_OVER_HIP OFFRAMP_BOTH R (max)(A a, B b) { return (R)a > (R)b ? a : b; }
#endif

//: *
OFFRAMP_BOTH unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
OFFRAMP_BOTH unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }
OFFRAMP_BOTH long long llmin(long long a, long long b) { return a < b ? a : b; }
OFFRAMP_BOTH long long llmax(long long a, long long b) { return a > b ? a : b; }
OFFRAMP_BOTH unsigned long long ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
OFFRAMP_BOTH unsigned long long ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }
OFFRAMP_DEVICE float __tanhf(float x) { return tanhf(x); }
OFFRAMP_DEVICE double fdivide(double a, double b) { return a / b; }
OFFRAMP_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
OFFRAMP_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
OFFRAMP_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }
OFFRAMP_DEVICE void __trap() { __builtin_trap(); }
OFFRAMP_DEVICE void __brkpt() { __builtin_debugtrap(); }
OFFRAMP_DEVICE unsigned __isShared(const void* at) { return __builtin_amdgcn_is_shared((const __attribute__((address_space(0))) void*)at); }
OFFRAMP_DEVICE unsigned __isLocal(const void* at) { return __builtin_amdgcn_is_private((const __attribute__((address_space(0))) void*)at); }
OFFRAMP_DEVICE unsigned __isGlobal(const void* at) { return !__isShared(at) && !__isLocal(at); }  // AMD's constants are in global memory.
OFFRAMP_DEVICE size_t __cvta_generic_to_global(const void* at) { return (size_t)at; }
OFFRAMP_DEVICE void* __cvta_global_to_generic(size_t at) { return (void*)at; }
OFFRAMP_DEVICE size_t __cvta_generic_to_shared(const void* at) { return (size_t)(const __attribute__((address_space(3))) void*)at; }
OFFRAMP_DEVICE void* __cvta_shared_to_generic(size_t at) { return (void*)(__attribute__((address_space(3))) void*)at; }

//: __nanosleep
// CUDA promises a sleep of between no time and twice that asked. A step here is 64 clock cycles.
OFFRAMP_DEVICE void __nanosleep(unsigned nanoseconds) {
    for (unsigned left = (nanoseconds < 1000000 ? nanoseconds : 1000000) / 64; left; left--) __builtin_amdgcn_s_sleep(1);
}

//: offramp_load_fresh
// Reads past the compute unit's own cache, as code that polls another block's result expects.
template <class T> OFFRAMP_DEVICE T offramp_load_fresh(const T* at) {
    using Word = typename std::conditional<alignof(T) % 4 == 0, unsigned, unsigned char>::type;
    Word words[sizeof(T) / sizeof(Word)];
    for (unsigned i = 0; i < sizeof(T) / sizeof(Word); i++) words[i] = ((const volatile typename offramp_untyped<Word>::type*)at)[i];
    return offramp_as<T>(words);
}

//: *
template <class T> OFFRAMP_DEVICE T __ldca(const T* at) { return *at; }
template <class T> OFFRAMP_DEVICE T __ldcs(const T* at) { return *at; }
template <class T> OFFRAMP_DEVICE T __ldlu(const T* at) { return *at; }
template <class T> OFFRAMP_DEVICE T __ldcg(const T* at) { return offramp_load_fresh(at); }
template <class T> OFFRAMP_DEVICE T __ldcv(const T* at) { return offramp_load_fresh(at); }
template <class T> OFFRAMP_DEVICE void __stwb(T* at, typename std::decay<T>::type x) { *at = x; }
template <class T> OFFRAMP_DEVICE void __stcg(T* at, typename std::decay<T>::type x) { *at = x; }
template <class T> OFFRAMP_DEVICE void __stcs(T* at, typename std::decay<T>::type x) { *at = x; }
template <class T> OFFRAMP_DEVICE void __stwt(T* at, typename std::decay<T>::type x) { *at = x; }

//: +atomicAnd +atomicOr +atomicXor +atomicAnd_block +atomicOr_block +atomicXor_block +atomicAnd_system +atomicOr_system +atomicXor_system
template <int = 0> OFFRAMP_DEVICE long long atomicAnd(long long* at, long long x) { return atomicAnd((unsigned long long*)at, (unsigned long long)x); }
template <int = 0> OFFRAMP_DEVICE long long atomicOr(long long* at, long long x) { return atomicOr((unsigned long long*)at, (unsigned long long)x); }
template <int = 0> OFFRAMP_DEVICE long long atomicXor(long long* at, long long x) { return atomicXor((unsigned long long*)at, (unsigned long long)x); }
template <int = 0> OFFRAMP_DEVICE long long atomicAnd_system(long long* at, long long x) { return atomicAnd_system((unsigned long long*)at, (unsigned long long)x); }
template <int = 0> OFFRAMP_DEVICE long long atomicOr_system(long long* at, long long x) { return atomicOr_system((unsigned long long*)at, (unsigned long long)x); }
template <int = 0> OFFRAMP_DEVICE long long atomicXor_system(long long* at, long long x) { return atomicXor_system((unsigned long long*)at, (unsigned long long)x); }

//: *
template <class T, class V> OFFRAMP_DEVICE T atomicAdd_block(T* at, V x) { return atomicAdd(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicSub_block(T* at, V x) { return atomicSub(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicExch_block(T* at, V x) { return atomicExch(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicMin_block(T* at, V x) { return atomicMin(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicMax_block(T* at, V x) { return atomicMax(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicAnd_block(T* at, V x) { return atomicAnd(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicOr_block(T* at, V x) { return atomicOr(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicXor_block(T* at, V x) { return atomicXor(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicInc_block(T* at, V x) { return atomicInc(at, (T)x); }
template <class T, class V> OFFRAMP_DEVICE T atomicDec_block(T* at, V x) { return atomicDec(at, (T)x); }
template <class T, class U, class V> OFFRAMP_DEVICE T atomicCAS_block(T* at, U expected, V x) { return atomicCAS(at, (T)expected, (T)x); }

//: offramp_atomic_update
template <class Bits, int scope = __HIP_MEMORY_SCOPE_AGENT, class T, class F> OFFRAMP_DEVICE T offramp_atomic_update(T* at, F next) {
    Bits old = __hip_atomic_load((Bits*)at, __ATOMIC_RELAXED, scope);
    while (!__hip_atomic_compare_exchange_weak((Bits*)at, &old, offramp_as<Bits>(next(offramp_as<T>(old))), __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope)) {}
    return offramp_as<T>(old);
}

//: *
OFFRAMP_DEVICE unsigned atomicInc_system(unsigned* at, unsigned top) { return offramp_atomic_update<unsigned, __HIP_MEMORY_SCOPE_SYSTEM>(at, [=](unsigned old) { return old >= top ? 0 : old + 1; }); }
OFFRAMP_DEVICE unsigned atomicDec_system(unsigned* at, unsigned top) { return offramp_atomic_update<unsigned, __HIP_MEMORY_SCOPE_SYSTEM>(at, [=](unsigned old) { return old == 0 || old > top ? top : old - 1; }); }

//: *
#define __NV_ATOMIC_RELAXED __ATOMIC_RELAXED
#define __NV_ATOMIC_CONSUME __ATOMIC_CONSUME
#define __NV_ATOMIC_ACQUIRE __ATOMIC_ACQUIRE
#define __NV_ATOMIC_RELEASE __ATOMIC_RELEASE
#define __NV_ATOMIC_ACQ_REL __ATOMIC_ACQ_REL
#define __NV_ATOMIC_SEQ_CST __ATOMIC_SEQ_CST
#define __NV_THREAD_SCOPE_THREAD __HIP_MEMORY_SCOPE_SINGLETHREAD
#define __NV_THREAD_SCOPE_BLOCK __HIP_MEMORY_SCOPE_WORKGROUP
#define __NV_THREAD_SCOPE_DEVICE __HIP_MEMORY_SCOPE_AGENT
#define __NV_THREAD_SCOPE_SYSTEM __HIP_MEMORY_SCOPE_SYSTEM
template <class T> OFFRAMP_DEVICE T __nv_atomic_load_n(const T* at, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_load(at, order, scope); }
template <class T, class V> OFFRAMP_DEVICE void __nv_atomic_store_n(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { __hip_atomic_store(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_add(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_add(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_sub(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_add(at, -(T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_and(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_and(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_or(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_or(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_xor(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_xor(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_min(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_min(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_fetch_max(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_fetch_max(at, (T)x, order, scope); }
template <class T, class V> OFFRAMP_DEVICE T __nv_atomic_exchange_n(T* at, V x, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { return __hip_atomic_exchange(at, (T)x, order, scope); }

//: __pipeline_memcpy_async __pipeline_commit __pipeline_wait_prior
// The copy is done when it returns, so there is never anything to wait for.
OFFRAMP_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
    __builtin_memcpy(to, from, bytes - zeros);
    __builtin_memset((char*)to + bytes - zeros, 0, zeros);
}
OFFRAMP_DEVICE void __pipeline_commit() {}
OFFRAMP_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
