"""nvcc's options and NVIDIA's libraries, with what HIP's compiler takes in their place.

nvcc accepts one dash or two before an option, and `=` or a space before its value.
"""

import textwrap
from collections.abc import Iterable
from pathlib import Path

RENAMED = {
    "rdc=true": "-fgpu-rdc",
    "relocatable-device-code=true": "-fgpu-rdc",
    "fmad=false": "-ffp-contract=off",
    "ftz=true": "-fgpu-flush-denormals-to-zero",
    "default-stream=per-thread": "-fgpu-default-stream=per-thread",
}
DROPPED_WITH_VALUE = (
    "gencode", "generate-code", "arch", "gpu-architecture", "code", "gpu-code", "Xptxas",
    "ptxas-options", "Xcudafe", "Xnvlink", "Xfatbin", "maxrregcount", "ccbin", "compiler-bindir",
    "threads", "split-compile", "diag-suppress", "diag_suppress", "cudart", "prec-div", "prec-sqrt",
    "rdc", "relocatable-device-code", "fmad", "ftz", "default-stream", "machine", "keep-dir",
    "diag-error", "diag-warn", "compress-mode", "cudadevrt", "dopt", "Ofast-compile",
    "split-compile-extended", "static-global-template-stub", "device-entity-has-hidden-visibility",
)  # fmt: skip
# Clang's -ffast-math also reorders sums and assumes finite values, so nothing replaces nvcc's.
DROPPED = (
    "use_fast_math", "use-fast-math", "lineinfo", "generate-line-info", "expt-relaxed-constexpr",
    "expt-extended-lambda", "extended-lambda", "Wno-deprecated-gpu-targets", "resource-usage",
    "res-usage", "forward-unknown-to-host-compiler", "allow-unsupported-compiler", "restrict",
    "extra-device-vectorization", "source-in-ptx", "src-in-ptx", "display_error_number",
    "display-error-number", "keep-device-functions", "keep", "dlto", "dlink-time-opt",
    "forward-unknown-to-host-linker", "forward-unknown-opts", "no-compress", "objdir-as-tempdir",
    "disable-warnings",
)  # fmt: skip
LIKE_NVCC = ("-fno-strict-aliasing", "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis")
"""nvcc forgives a pointer cast to another type, a missing `return` and an argument that was never
set. Without these, Clang takes such code for unreachable, and drops or reorders what is near it."""
FOR_THE_HOST = ("Xcompiler", "compiler-options")
"""Their value is a list of options, which HIP's compiler takes directly."""

LIBRARIES = {
    "cuda": "amdhip64", "cuda_driver": "amdhip64", "cudart": "amdhip64", "cudadevrt": "amdhip64",
    "culibos": "amdhip64", "cublas": "hipblas", "cublasLt": "hipblaslt", "cufft": "hipfft",
    "curand": "hiprand", "cusparse": "hipsparse", "cusolver": "hipsolver", "nccl": "rccl",
    "nvrtc": "hiprtc", "nvToolsExt": "roctx64", "nvtx3": "roctx64",
}  # fmt: skip
"""A name that ends in `_static` goes the same way."""

_WITHOUT_COUNTERPART = (
    "nvidia-ml", "nvml", "cudnn", "cupti", "cufftw", "cuFile", "nvjpeg", "nvJitLink", "nvfatbin",
    "nppc", "nppial", "nppicc", "nppidei", "nppif", "nppig", "nppim", "nppist",
    "nppisu", "nppitc", "npps",
)  # fmt: skip
COUNTERPARTS = LIBRARIES | dict.fromkeys(_WITHOUT_COUNTERPART, "")
"""HIP's build leaves out those with none, so that only the programs that call them fail to link."""


def is_library(name: str) -> bool:
    return name.strip('"').removesuffix("_static") in LIBRARIES


def filled(template: str, **tables: Iterable[str]) -> str:
    """A file of this folder, with each `@NAME@` replaced by a table's words."""
    text = Path(__file__).with_name(template).read_text(encoding="utf-8")
    for name, words in tables.items():
        unbroken = " ".join(word.replace(" ", "\0") for word in words)
        lines = textwrap.wrap(unbroken, 90, break_on_hyphens=False, break_long_words=False)
        text = text.replace(f"@{name}@", "\n      ".join(lines).replace("\0", " "))
    return text
