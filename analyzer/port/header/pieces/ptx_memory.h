// PTX's loads, stores and atomics on generic addresses. Those in global memory are generic already.
#ifdef __HIP__

//: offramp_ptx_cp_async offramp_ptx_cp_async_commit_group offramp_ptx_cp_async_wait_group offramp_ptx_cp_async_wait_all
// The copy is done when it returns, so there is never anything to wait for.
OFFRAMP_DEVICE void offramp_ptx_cp_async(size_t to, size_t from, unsigned bytes, unsigned read = 16) {
    if (read >= bytes) __builtin_memcpy(__builtin_assume_aligned((void*)to, 4), __builtin_assume_aligned((void*)from, 4), bytes);
    else for (unsigned i = 0; i < bytes; i++) ((char*)to)[i] = i < read ? ((char*)from)[i] : 0;
}
OFFRAMP_DEVICE void offramp_ptx_cp_async_commit_group() {}
OFFRAMP_DEVICE void offramp_ptx_cp_async_wait_group(int) {}
OFFRAMP_DEVICE void offramp_ptx_cp_async_wait_all() {}

//: *
OFFRAMP_DEVICE size_t offramp_shared(size_t at) { return (size_t)__cvta_shared_to_generic(at); }
OFFRAMP_DEVICE size_t offramp_ptx_cvta_to_shared_u64(size_t at) { return __cvta_generic_to_shared((void*)at); }
OFFRAMP_DEVICE size_t offramp_ptx_cvta_to_global_u64(size_t at) { return at; }
OFFRAMP_DEVICE void offramp_ptx_prefetch(size_t) {}  // A hint, which changes no result.
OFFRAMP_DEVICE unsigned char offramp_ptx_ld_u8(size_t at) { return *(const unsigned char*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_u8(size_t at, unsigned char x) { *(unsigned char*)at = x; }
OFFRAMP_DEVICE unsigned char offramp_ptx_ld_volatile_u8(size_t at) { return *(const volatile unsigned char*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_u8(size_t at, unsigned char x) { *(volatile unsigned char*)at = x; }
OFFRAMP_DEVICE signed char offramp_ptx_ld_s8(size_t at) { return *(const signed char*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_s8(size_t at, signed char x) { *(signed char*)at = x; }
OFFRAMP_DEVICE signed char offramp_ptx_ld_volatile_s8(size_t at) { return *(const volatile signed char*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_s8(size_t at, signed char x) { *(volatile signed char*)at = x; }
OFFRAMP_DEVICE unsigned short offramp_ptx_ld_u16(size_t at) { return *(offramp_untyped<unsigned short>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_u16(size_t at, unsigned short x) { *(offramp_untyped<unsigned short>::type*)at = x; }
OFFRAMP_DEVICE unsigned short offramp_ptx_ld_volatile_u16(size_t at) { return *(volatile offramp_untyped<unsigned short>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_u16(size_t at, unsigned short x) { *(volatile offramp_untyped<unsigned short>::type*)at = x; }
OFFRAMP_DEVICE short offramp_ptx_ld_s16(size_t at) { return *(offramp_untyped<short>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_s16(size_t at, short x) { *(offramp_untyped<short>::type*)at = x; }
OFFRAMP_DEVICE short offramp_ptx_ld_volatile_s16(size_t at) { return *(volatile offramp_untyped<short>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_s16(size_t at, short x) { *(volatile offramp_untyped<short>::type*)at = x; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_u32(size_t at) { return *(offramp_untyped<unsigned>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_u32(size_t at, offramp_b32 x) { *(offramp_untyped<unsigned>::type*)at = x.bits; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_volatile_u32(size_t at) { return *(volatile offramp_untyped<unsigned>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_u32(size_t at, offramp_b32 x) { *(volatile offramp_untyped<unsigned>::type*)at = x.bits; }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_relaxed_gpu_u32(size_t at) { return __hip_atomic_load((unsigned*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_acquire_gpu_u32(size_t at) { return __hip_atomic_load((unsigned*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_gpu_u32(size_t at, offramp_b32 x) { __hip_atomic_store((unsigned*)at, x.bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_release_gpu_u32(size_t at, offramp_b32 x) { __hip_atomic_store((unsigned*)at, x.bits, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_relaxed_sys_u32(size_t at) { return __hip_atomic_load((unsigned*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE offramp_b32 offramp_ptx_ld_acquire_sys_u32(size_t at) { return __hip_atomic_load((unsigned*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_sys_u32(size_t at, offramp_b32 x) { __hip_atomic_store((unsigned*)at, x.bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_release_sys_u32(size_t at, offramp_b32 x) { __hip_atomic_store((unsigned*)at, x.bits, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE unsigned offramp_ptx_atom_add_u32(size_t at, unsigned x) { return atomicAdd((unsigned*)at, x); }
OFFRAMP_DEVICE void offramp_ptx_red_add_u32(size_t at, unsigned x) { atomicAdd((unsigned*)at, x); }
OFFRAMP_DEVICE int offramp_ptx_ld_s32(size_t at) { return *(offramp_untyped<int>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_s32(size_t at, int x) { *(offramp_untyped<int>::type*)at = x; }
OFFRAMP_DEVICE int offramp_ptx_ld_volatile_s32(size_t at) { return *(volatile offramp_untyped<int>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_s32(size_t at, int x) { *(volatile offramp_untyped<int>::type*)at = x; }
OFFRAMP_DEVICE int offramp_ptx_ld_relaxed_gpu_s32(size_t at) { return __hip_atomic_load((int*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE int offramp_ptx_ld_acquire_gpu_s32(size_t at) { return __hip_atomic_load((int*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_gpu_s32(size_t at, int x) { __hip_atomic_store((int*)at, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_release_gpu_s32(size_t at, int x) { __hip_atomic_store((int*)at, x, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE int offramp_ptx_ld_relaxed_sys_s32(size_t at) { return __hip_atomic_load((int*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE int offramp_ptx_ld_acquire_sys_s32(size_t at) { return __hip_atomic_load((int*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_sys_s32(size_t at, int x) { __hip_atomic_store((int*)at, x, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_release_sys_s32(size_t at, int x) { __hip_atomic_store((int*)at, x, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE int offramp_ptx_atom_add_s32(size_t at, int x) { return atomicAdd((int*)at, x); }
OFFRAMP_DEVICE void offramp_ptx_red_add_s32(size_t at, int x) { atomicAdd((int*)at, x); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_u64(size_t at) { return *(offramp_untyped<unsigned long long>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_u64(size_t at, offramp_b64 x) { *(offramp_untyped<unsigned long long>::type*)at = x.bits; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_volatile_u64(size_t at) { return *(volatile offramp_untyped<unsigned long long>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_u64(size_t at, offramp_b64 x) { *(volatile offramp_untyped<unsigned long long>::type*)at = x.bits; }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_relaxed_gpu_u64(size_t at) { return __hip_atomic_load((unsigned long long*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_acquire_gpu_u64(size_t at) { return __hip_atomic_load((unsigned long long*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_gpu_u64(size_t at, offramp_b64 x) { __hip_atomic_store((unsigned long long*)at, x.bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE void offramp_ptx_st_release_gpu_u64(size_t at, offramp_b64 x) { __hip_atomic_store((unsigned long long*)at, x.bits, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_relaxed_sys_u64(size_t at) { return __hip_atomic_load((unsigned long long*)at, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE offramp_b64 offramp_ptx_ld_acquire_sys_u64(size_t at) { return __hip_atomic_load((unsigned long long*)at, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_relaxed_sys_u64(size_t at, offramp_b64 x) { __hip_atomic_store((unsigned long long*)at, x.bits, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE void offramp_ptx_st_release_sys_u64(size_t at, offramp_b64 x) { __hip_atomic_store((unsigned long long*)at, x.bits, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM); }
OFFRAMP_DEVICE unsigned long long offramp_ptx_atom_add_u64(size_t at, unsigned long long x) { return atomicAdd((unsigned long long*)at, x); }
OFFRAMP_DEVICE void offramp_ptx_red_add_u64(size_t at, unsigned long long x) { atomicAdd((unsigned long long*)at, x); }
OFFRAMP_DEVICE long long offramp_ptx_ld_s64(size_t at) { return *(offramp_untyped<long long>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_s64(size_t at, long long x) { *(offramp_untyped<long long>::type*)at = x; }
OFFRAMP_DEVICE long long offramp_ptx_ld_volatile_s64(size_t at) { return *(volatile offramp_untyped<long long>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_s64(size_t at, long long x) { *(volatile offramp_untyped<long long>::type*)at = x; }
OFFRAMP_DEVICE float offramp_ptx_ld_f32(size_t at) { return *(offramp_untyped<float>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_f32(size_t at, float x) { *(offramp_untyped<float>::type*)at = x; }
OFFRAMP_DEVICE float offramp_ptx_ld_volatile_f32(size_t at) { return *(volatile offramp_untyped<float>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_f32(size_t at, float x) { *(volatile offramp_untyped<float>::type*)at = x; }
OFFRAMP_DEVICE float offramp_ptx_atom_add_f32(size_t at, float x) { return atomicAdd((float*)at, x); }
OFFRAMP_DEVICE void offramp_ptx_red_add_f32(size_t at, float x) { atomicAdd((float*)at, x); }
OFFRAMP_DEVICE double offramp_ptx_ld_f64(size_t at) { return *(offramp_untyped<double>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_f64(size_t at, double x) { *(offramp_untyped<double>::type*)at = x; }
OFFRAMP_DEVICE double offramp_ptx_ld_volatile_f64(size_t at) { return *(volatile offramp_untyped<double>::type*)at; }
OFFRAMP_DEVICE void offramp_ptx_st_volatile_f64(size_t at, double x) { *(volatile offramp_untyped<double>::type*)at = x; }
OFFRAMP_DEVICE double offramp_ptx_atom_add_f64(size_t at, double x) { return atomicAdd((double*)at, x); }
OFFRAMP_DEVICE void offramp_ptx_red_add_f64(size_t at, double x) { atomicAdd((double*)at, x); }
#endif
