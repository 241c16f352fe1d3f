#include "check.h"
#include "compat_cublas.h"

int main() {
    float a = 10, b = 20, c = 30;
    CHECK(cublasInit() == HIPBLAS_STATUS_SUCCESS && cublasSetKernelStream(7) == HIPBLAS_STATUS_SUCCESS);
    cublasSgemm('t', 'N', 1, 2, 3, 0.5f, &a, 4, &b, 5, -1, &c, 6);
    CHECK(last_call == "7 112 111 1 2 3 0.5 10 4 20 5 -1 30 6 ");
    CHECK(cublasSdot(1, &a, 1, &b, 1) == 200);

    // Another device has a handle of its own, made at its first call. The product replaces B.
    current_device = 1;
    double x = 10, y = 20;
    cublasDtrmm('r', 'L', 'c', 'u', 1, 2, 0.5, &x, 3, &y, 4);
    CHECK(last_call == "0 142 122 113 132 1 2 0.5 10 3 20 4 20 4 ");
    CHECK(handles == 2 && cublasShutdown() == HIPBLAS_STATUS_SUCCESS && handles == 1);

    // An error is kept until it is read.
    CHECK(cublasGetError() == HIPBLAS_STATUS_SUCCESS);
    cublasSgemm('x', 'n', 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
    cublasSdot(1, &a, 1, &b, 1);
    CHECK(cublasGetError() == HIPBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasGetError() == HIPBLAS_STATUS_SUCCESS);
    return verdict();
}
