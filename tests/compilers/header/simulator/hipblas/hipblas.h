// A hipBLAS that computes nothing, and writes down the last call. Its constants are the real ones.
#pragma once
#include <sstream>

enum hipblasStatus_t { HIPBLAS_STATUS_SUCCESS, HIPBLAS_STATUS_NOT_INITIALIZED, HIPBLAS_STATUS_INVALID_VALUE = 3 };
enum hipblasOperation_t { HIPBLAS_OP_N = 111, HIPBLAS_OP_T, HIPBLAS_OP_C };
enum hipblasFillMode_t { HIPBLAS_FILL_MODE_UPPER = 121, HIPBLAS_FILL_MODE_LOWER };
enum hipblasDiagType_t { HIPBLAS_DIAG_NON_UNIT = 131, HIPBLAS_DIAG_UNIT };
enum hipblasSideMode_t { HIPBLAS_SIDE_LEFT = 141, HIPBLAS_SIDE_RIGHT };
using hipblasHandle_t = int*;  // To its stream

inline std::string last_call;
inline int handles;

// A pointer is written as the first value that it points to.
template <class T> auto shown(T value) { if constexpr (std::is_pointer_v<T>) return *value; else return value; }
template <class... T> hipblasStatus_t called(T... arguments) {
    std::ostringstream text;
    ((text << shown(arguments) << " "), ...);
    return last_call = text.str(), HIPBLAS_STATUS_SUCCESS;
}

inline hipblasStatus_t hipblasCreate(hipblasHandle_t* handle) { return handles++, *handle = new int(), HIPBLAS_STATUS_SUCCESS; }
inline hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) { return handles--, delete handle, HIPBLAS_STATUS_SUCCESS; }
inline hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, int stream) { return *handle = stream, HIPBLAS_STATUS_SUCCESS; }
template <class... T> hipblasStatus_t hipblasDtrmm(hipblasHandle_t handle, T... rest) { return called(handle, rest...); }
template <class... T> hipblasStatus_t hipblasSgemm(hipblasHandle_t handle, hipblasOperation_t first, T... rest) {
    return first < HIPBLAS_OP_N ? HIPBLAS_STATUS_INVALID_VALUE : called(handle, first, rest...);
}
inline hipblasStatus_t hipblasSdot(hipblasHandle_t, int, const float* x, int, const float* y, int, float* result) {
    return *result = *x * *y, HIPBLAS_STATUS_SUCCESS;
}
