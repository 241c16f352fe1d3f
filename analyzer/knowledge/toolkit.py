"""The macros that NVIDIA's headers define, by which code asks whether one was included."""

import re
from functools import cache
from typing import NamedTuple


class Defined(NamedTuple):
    library: str
    header: str
    """A pattern for the paths that bring the library in. Empty if nvcc always does."""
    guards: str
    versions: str = ""


_DEFINED = (
    Defined("CUDA runtime", "", r"__(?:DRIVER_TYPES|VECTOR_TYPES|CUDA_RUNTIME(?:_API)?)_H__"),
    Defined("CUDA driver", r"\bcuda\.h|cudaGL|cudaTypedefs", "__cuda_cuda_h__"),
    Defined(
        "CUDA device", r"_(?:fp16|bf16|fp8)\.h", r"__CUDA_(?:FP16|BF16|FP8)_(?:H|TYPES_EXIST)__"
    ),
    Defined("cuBLAS", "(?:cu|hip)blas", "CUBLAS_(?:API|V2)_H_", r"CUBLAS_VER(?:SION|_M\w+)"),
    Defined("cuFFT", "(?:cu|hip)fft", "_CUFFT_H_", r"CUFFT_VER(?:SION|_M\w+)"),
    Defined("cuRAND", "(?:cu|hip)rand", "CURAND_(?:KERNEL_)?H_", r"CURAND_VER(?:SION|_M\w+)"),
    Defined(
        "cuSPARSE", "(?:cu|hip)sparse", "CUSPARSE(?:API|_H_)", r"CUSPARSE_VER(?:SION|_M\w+)"
    ),
    Defined(
        "cuSOLVER", "(?:cu|hip)solver", "CUSOLVER(?:_COMMON|DN)_H_", r"CUSOLVER_VER(?:SION|_M\w+)"
    ),
    Defined("NVRTC", "(?:nv|hip)rtc", "__NVRTC_H__"),
    Defined("NCCL", "[nr]ccl", "", "NCCL_(?:H_|MAJOR|MINOR|VERSION_CODE)"),  # RCCL keeps them all.
    Defined("cuDNN", "cudnn", "CUDNN_H_", "CUDNN_(?:MAJOR|MINOR|VERSION)"),
    Defined("NPP", r"\bnpp", r"NV_NPP\w*_H", r"NPP_VER(?:SION(?:_M\w+)?|_M\w+)"),
    Defined("nvJPEG", "nvjpeg", "NVJPEGAPI", r"NVJPEG_VER_M\w+"),
    Defined("TensorRT", "nvinfer", "NV_INFER_H", "NV_TENSORRT_(?:MAJOR|MINOR|VERSION)"),
    Defined("OptiX", "optix", "", "OPTIX_VERSION"),
)  # fmt: skip
GUARD = re.compile(rf"\b(?:{'|'.join(row.guards for row in _DEFINED if row.guards)})\b")


@cache
def defined_by(macro: str) -> Defined | None:
    return next(
        (row for row in _DEFINED if re.fullmatch(f"{row.guards}|{row.versions}", macro)), None
    )
