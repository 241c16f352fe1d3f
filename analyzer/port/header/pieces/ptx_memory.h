// PTX's copies and addresses. Those in global memory are generic already.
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
#endif
