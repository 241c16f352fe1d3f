// The runtime, for C and C++.
#if 1

//: *
#define CUDART_VERSION 12000  // The API that this header offers.
#define CUDA_VERSION 12000  // The API that this header offers.
#define CUSPARSE_VERSION 12000  // The API that this header offers.
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 0
#define CUDARTAPI
#define CUDAAPI
#define CUDART_CB
#define CUDA_CB
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __device_builtin__
#define __cudart_builtin__
#define __nv_pure__ __attribute__((pure))
#define __builtin_align__(bytes) __attribute__((aligned(bytes)))
#define cudaThreadExit hipDeviceReset
#define cudaThreadSetLimit hipDeviceSetLimit
#define cudaThreadGetLimit hipDeviceGetLimit
#define CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED hipDeviceAttributeVirtualMemoryManagementSupported
#define cuCtxDetach hipCtxDestroy  // The same, since HIP has no cuCtxAttach.
#define cusolver_int_t int
#define cuuint32_t uint32_t
#define cuuint64_t uint64_t
#define curand4 hiprand4
#define cuMemcpy(to, from, bytes) hipMemcpy(to, from, bytes, hipMemcpyDefault)
#define cuMemcpyAsync(to, from, bytes, stream) hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream)
#define cudaStreamDefault hipStreamDefault
#define cudaEventRecordDefault 0
#define cudaEventWaitDefault 0
#define cudaSharedmemCarveoutDefault (-1)
#define cudaSharedmemCarveoutMaxL1 0
#define cudaSharedmemCarveoutMaxShared 100

//: cudaGetDeviceProperties
// Host code sizes its launches for the 32-lane warps that kernels see.
static inline hipError_t cudaGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    hipError_t error = hipGetDeviceProperties(properties, device);
#pragma push_macro("warpSize")
#undef warpSize
    if (error == hipSuccess) properties->warpSize = 32;
#pragma pop_macro("warpSize")
    return error;
}

//: offramp_device_attribute
static inline hipError_t offramp_device_attribute(int* value, hipDeviceAttribute_t name, int device) {
    hipError_t error = hipDeviceGetAttribute(value, name, device);
    if (error == hipSuccess && name == hipDeviceAttributeWarpSize) *value = 32;
    return error;
}

//: *
#define cudaDeviceGetAttribute offramp_device_attribute
#define cuDeviceGetAttribute offramp_device_attribute

//: cudaMallocHost
#ifdef __cplusplus
#define cudaMallocHost hipHostMalloc
#else
#define cudaMallocHost(pointer, bytes) hipHostMalloc(pointer, bytes, 0)
#endif

//: *
static inline hipError_t cuMemAllocHost(void** pointer, size_t bytes) { return hipHostMalloc(pointer, bytes, 0); }
#endif
