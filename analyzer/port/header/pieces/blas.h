// What hipBLAS lacks.
#if 1

//: *
#define CUBLAS_GEMM_DEFAULT_TENSOR_OP HIPBLAS_GEMM_DEFAULT  // hipBLAS uses matrix cores unasked.
#define CUBLAS_GEMM_DFALT_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO0 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO1 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO2 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO3 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO4 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO5 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO6 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO7 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO8 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO9 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO10 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO11 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO12 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO13 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO14 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO15 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO16 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO17 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO18 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO19 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO20 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO21 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO22 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO23 HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO0_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO1_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO2_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO3_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO4_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO5_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO6_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO7_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO8_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO9_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO10_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO11_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO12_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO13_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO14_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_GEMM_ALGO15_TENSOR_OP HIPBLAS_GEMM_DEFAULT
#define CUBLAS_VERSION 120000  // The API that this header offers.
#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 0
#define cublasGetStatusString hipblasStatusToString
#define cublasGetStatusName hipblasStatusToString
#define cublasGetCudartVersion() ((size_t)CUDART_VERSION)
#define cublasDataType_t hipDataType

//: offramp_compute_type
#ifdef __cplusplus
// CUDA also takes a data type where it wants a compute type.
inline hipblasComputeType_t offramp_compute_type(hipblasComputeType_t type) { return type; }
inline hipblasComputeType_t offramp_compute_type(hipDataType type) {
    if (type == HIP_R_16F) return HIPBLAS_COMPUTE_16F;
    if (type == HIP_R_32I) return HIPBLAS_COMPUTE_32I;
    return type == HIP_R_64F || type == HIP_C_64F ? HIPBLAS_COMPUTE_64F : HIPBLAS_COMPUTE_32F;
}
#else
#define offramp_compute_type(type) type
#endif

//: *
#define cublasGemmEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc, compute, algorithm) hipblasGemmEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc, offramp_compute_type(compute), algorithm)
#define cublasGemmBatchedEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc, count, compute, algorithm) hipblasGemmBatchedEx(handle, ta, tb, m, n, k, alpha, (const void**)(A), Atype, lda, (const void**)(B), Btype, ldb, beta, (void**)(C), Ctype, ldc, count, offramp_compute_type(compute), algorithm)
#define cublasGemmStridedBatchedEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, sa, B, Btype, ldb, sb, beta, C, Ctype, ldc, sc, count, compute, algorithm) hipblasGemmStridedBatchedEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, sa, B, Btype, ldb, sb, beta, C, Ctype, ldc, sc, count, offramp_compute_type(compute), algorithm)
#define cublasSgetriBatched(handle, n, A, lda, pivots, ...) hipblasSgetriBatched(handle, n, (float**)(A), lda, (int*)(pivots), __VA_ARGS__)
#define cublasSgetrsBatched(handle, trans, n, columns, A, ...) hipblasSgetrsBatched(handle, trans, n, columns, (float**)(A), __VA_ARGS__)
#define cublasDgetriBatched(handle, n, A, lda, pivots, ...) hipblasDgetriBatched(handle, n, (double**)(A), lda, (int*)(pivots), __VA_ARGS__)
#define cublasDgetrsBatched(handle, trans, n, columns, A, ...) hipblasDgetrsBatched(handle, trans, n, columns, (double**)(A), __VA_ARGS__)
#define cublasCgetriBatched(handle, n, A, lda, pivots, ...) hipblasCgetriBatched(handle, n, (hipFloatComplex**)(A), lda, (int*)(pivots), __VA_ARGS__)
#define cublasCgetrsBatched(handle, trans, n, columns, A, ...) hipblasCgetrsBatched(handle, trans, n, columns, (hipFloatComplex**)(A), __VA_ARGS__)
#define cublasZgetriBatched(handle, n, A, lda, pivots, ...) hipblasZgetriBatched(handle, n, (hipDoubleComplex**)(A), lda, (int*)(pivots), __VA_ARGS__)
#define cublasZgetrsBatched(handle, trans, n, columns, A, ...) hipblasZgetrsBatched(handle, trans, n, columns, (hipDoubleComplex**)(A), __VA_ARGS__)
#define cublasSgemmEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc) hipblasGemmEx(handle, ta, tb, m, n, k, alpha, A, Atype, lda, B, Btype, ldb, beta, C, Ctype, ldc, HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT)

//: cublasContext cublasHandle_t cublasCreate cublasCreate_v2 if cublasContext
// The project declares this handle by itself, to spare an #include. hipBLAS's is a void*.
typedef struct cublasContext* cublasHandle_t;
static inline hipblasStatus_t cublasCreate(cublasHandle_t* handle) { return hipblasCreate((void**)handle); }
#define cublasCreate_v2 cublasCreate
#endif
