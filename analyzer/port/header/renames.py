"""The catalogue's counterparts that a plain `#define` can stand for."""

import re
from functools import cache

from analyzer.knowledge.catalogue import LIBRARIES, Entry, lookup, names
from analyzer.knowledge.targets import DEFAULT_TARGET, TARGETS, Target

# HIP has these names with another meaning: MI300's FP8 has a different exponent bias, and the
# atomics' arguments differ. rocWMMA lays its fragments out differently.
_UNFAITHFUL = re.compile(r"__nv_atomic_|__NV_E\dM\d|__nv_\w*fp[468]|CUDA_[RC]_8F_")
# These come from packages that ROCm does not install by default, or have no drop-in header.
_UNSERVED = {"WMMA", "libcu++", "PyTorch", "NVSHMEM", "cuTENSOR", "cuSPARSELt", "cuFile"}
_TEXTURE = re.compile(
    r"(?:tex|surf)(?:[123]D|Cubemap)|cu(?:da)?\w*(?:Tex(?:ture|Ref|Object)|Surf(?:ace|Ref|Object))"
)
# Each family of status codes, with HIP's type and the largest value that the type can hold.
_STATUSES = {
    "cudaError[A-Z]": ("hipError_t", 2047),
    "CUDA_ERROR_": ("hipError_t", 1535),
    "CUBLAS_STATUS_": ("hipblasStatus_t", 15),
    r"CUFFT_(LICENSE_ERROR|MISSING_DEPENDENCY|NV\w+_FAILURE)": ("hipfftResult", 31),
    "CUSOLVER_STATUS_": ("int", 255),  # Too many for HIP's type. A `case` takes an int.
}
# CUDA has these as tags, which may follow `struct` or `enum`. HIP's own names are typedefs.
_TAGS = {
    r"hipGraphicsResource": r"_\g<0>",
    r"hipLaunchParams": r"\g<0>_t",
    r"hipExternal\w+HandleType": r"\g<0>_enum",
    r"hipExternal(\w+Desc|Semaphore(Signal|Wait)Params)": r"\g<0>_st",
}


def is_drop_in(entry: Entry) -> bool:
    """Whether the library's replacement takes the same calls. It is one for every AMD target."""
    replacement = LIBRARIES[entry.library].replacement(TARGETS[DEFAULT_TARGET])
    return replacement.api == "same" and entry.library not in _UNSERVED


def counterpart(name: str) -> str | None:
    entry = lookup(name)
    if not entry or not is_drop_in(entry) or _UNFAITHFUL.match(name):
        return None
    return entry.hip or _unused_statuses().get(name)


def rename(name: str) -> str | None:
    hip = counterpart(name) if name.isidentifier() else None
    return _tag(hip) if hip and hip != name else None


def _tag(hip: str) -> str:
    matches = ((re.fullmatch(pattern, hip), tag) for pattern, tag in _TAGS.items())
    return next((match.expand(tag) for match, tag in matches if match), hip)


def is_number(name: str) -> bool:
    """Whether a status code becomes a bare value, which no `cudaError::` can qualify."""
    return name in _unused_statuses()


def lacks_hardware(name: str, target: Target) -> bool:
    if _TEXTURE.match(name):
        return not target.textures
    entry = lookup(name)
    return bool(entry and entry.library == "Graphics interop" and not target.graphics)


@cache
def _unused_statuses() -> dict[str, str]:
    """Values for the errors that HIP never reports, so that a `switch` over them still builds."""
    values: dict[str, str] = {}
    for pattern, (hip_type, top) in _STATUSES.items():
        entries = filter(None, map(lookup, filter(re.compile(pattern).match, names())))
        missing = (entry.name for entry in entries if entry.kind == "constant" and not entry.hip)
        values |= {name: f"(({hip_type}){top - n})" for n, name in enumerate(missing)}
    return values
