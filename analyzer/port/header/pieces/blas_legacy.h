// cuBLAS's legacy API, on hipBLAS.
#if 1

//: offramp_blas_state
// The whole program shares these. Each device has its own handle, and so its own stream.
struct offramp_blas_state_t { hipblasHandle_t handles[256]; hipblasStatus_t error; };
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) struct offramp_blas_state_t offramp_blas_state;
#ifdef __cplusplus
}
#endif

//: offramp_blas_slot
static inline hipblasHandle_t* offramp_blas_slot(void) {
    int device;
    return hipGetDevice(&device) == hipSuccess && device < 256 ? &offramp_blas_state.handles[device] : NULL;
}

//: offramp_blas_handle
// Null if there can be none, which every routine then reports.
static inline hipblasHandle_t offramp_blas_handle(void) {
    hipblasHandle_t* slot = offramp_blas_slot();
    if (slot && !*slot && hipblasCreate(slot) != HIPBLAS_STATUS_SUCCESS) *slot = NULL;
    return slot ? *slot : NULL;
}

//: offramp_blas_note
static inline void offramp_blas_note(hipblasStatus_t status) {
    if (status != HIPBLAS_STATUS_SUCCESS) offramp_blas_state.error = status;
}

//: offramp_blas_option
// An unknown letter gives a value that hipBLAS refuses.
static inline int offramp_blas_option(char letter, const char* letters, int first) {
    const char* found = strchr(letters, letter | 32);
    return found ? first + (int)(found - letters) : 0;
}

//: *
static inline hipblasOperation_t offramp_blas_operation(char letter) { return (hipblasOperation_t)offramp_blas_option(letter, "ntc", HIPBLAS_OP_N); }
static inline hipblasFillMode_t offramp_blas_fill(char letter) { return (hipblasFillMode_t)offramp_blas_option(letter, "ul", HIPBLAS_FILL_MODE_UPPER); }
static inline hipblasDiagType_t offramp_blas_diagonal(char letter) { return (hipblasDiagType_t)offramp_blas_option(letter, "nu", HIPBLAS_DIAG_NON_UNIT); }
static inline hipblasSideMode_t offramp_blas_side(char letter) { return (hipblasSideMode_t)offramp_blas_option(letter, "lr", HIPBLAS_SIDE_LEFT); }
static inline hipblasStatus_t cublasInit(void) { return offramp_blas_handle() ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_NOT_INITIALIZED; }
static inline hipblasStatus_t cublasSetKernelStream(hipStream_t stream) { return hipblasSetStream(offramp_blas_handle(), stream); }
static inline hipblasStatus_t cublasFree(void* memory) { return hipFree(memory) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_INTERNAL_ERROR; }

//: cublasAlloc
static inline hipblasStatus_t cublasAlloc(int count, int size, void** memory) {
    if (count <= 0 || size <= 0) return HIPBLAS_STATUS_INVALID_VALUE;
    return hipMalloc(memory, (size_t)count * size) == hipSuccess ? HIPBLAS_STATUS_SUCCESS : HIPBLAS_STATUS_ALLOC_FAILED;
}

//: cublasShutdown
static inline hipblasStatus_t cublasShutdown(void) {
    hipblasHandle_t* slot = offramp_blas_slot();
    hipblasStatus_t status = slot && *slot ? hipblasDestroy(*slot) : HIPBLAS_STATUS_SUCCESS;
    if (slot) *slot = NULL;
    return status;
}

//: cublasGetError
static inline hipblasStatus_t cublasGetError(void) {
    hipblasStatus_t last = offramp_blas_state.error;
    offramp_blas_state.error = HIPBLAS_STATUS_SUCCESS;
    return last;
}

#endif
