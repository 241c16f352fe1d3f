"""Extends a preprocessor condition so that HIP takes the branch that nvcc would."""

import re
from functools import lru_cache
from typing import NamedTuple

from analyzer.languages.native.preprocessor import NVIDIA_MACRO
from analyzer.linking.expressions import Value, evaluate

DEVICE = "defined(__HIP_DEVICE_COMPILE__)"
COMPILER = "defined(__HIPCC__)"
_PLATFORM = "defined(__HIP_PLATFORM_AMD__)"
_STRUCTURE = re.compile(r"[()]|&&|\|\|")
_GROUP = re.compile(r"(!?\s*\()(.*)(\))", re.DOTALL)
_SPACE = re.compile(r"/\*.*?\*/|\\\n", re.DOTALL)
_SHUT_OUT = re.compile(rf" && !{re.escape(DEVICE)}")
_DEEPEST = 12


class Nvcc(NamedTuple):
    """The NVIDIA build whose branches HIP is to take."""

    arch: int
    version: int

    def value(self, name: str, on_device: bool = True) -> Value:
        """0 for one of NVIDIA's macros that is undefined, and None for any other macro."""
        if not NVIDIA_MACRO.fullmatch(name):
            return None
        return {
            "__CUDA_ARCH__": self.arch * on_device,
            "__CUDACC__": 1,
            "__NVCC__": 1,
            "__CUDACC_EXTENDED_LAMBDA__": 1,
            "__CUDACC_VER_MAJOR__": self.version // 1000,
            "__CUDACC_VER_MINOR__": self.version % 1000 // 10,
            "CUDA_VERSION": self.version,
            "CUDART_VERSION": self.version,
        }.get(name, 0)


UNPATCHED = Nvcc(0, 0)


def _holds(condition: str, nvcc: Nvcc, on_device: bool) -> bool | None:
    def value(name: str) -> Value:
        known = nvcc.value(name, on_device)
        return known and (0 if nvcc is UNPATCHED else known)

    def defined(name: str) -> Value:
        return None if (known := value(name)) is None else int(known > 0)

    result = evaluate(_SPACE.sub(" ", condition), value, defined)
    return None if result is None else bool(result)


@lru_cache(maxsize=4096)
def extend(condition: str, nvcc: Nvcc, depth: int = 0) -> str | None:
    """The condition with HIP's macros added where they are needed, or None if it is too complex.

    nvcc defines none of those, so for nvcc it means what it did.
    """
    if not NVIDIA_MACRO.search(condition):
        return condition
    core = condition.strip()
    today = _holds(core, UNPATCHED, False)
    wanted = (_holds(core, nvcc, True), _holds(core, nvcc, False))
    if today is not None and None not in wanted:
        new: str | None = _extend_whole(core, today, wanted[0] != today, wanted[1] != today, depth)
    else:
        new = _extend_parts(core, nvcc, depth + 1) if depth < _DEEPEST else None
    return new and condition.replace(core, new, 1)


def unextended(condition: str) -> str:
    """Without an earlier patch's answer for the GPU, so that each run chooses the same GPU."""
    return _SHUT_OUT.sub("", condition) if "__CUDA_ARCH__" in condition else condition


def _extend_whole(core: str, today: bool, on_device: bool, on_host: bool, depth: int) -> str:
    """`on_device` and `on_host` say in which of the compiler's passes the answer must change."""
    if not (on_device or on_host):
        return core
    hip = COMPILER if "__CUDA" in core or "__NVCC__" in core else _PLATFORM
    if on_device != on_host:
        hip = DEVICE if on_device else f"({hip} && !{DEVICE})"
    if today:
        return f"({core}) && !{hip}" if len(_split(core, "||")) > 1 else f"{core} && !{hip}"
    new = f"({core}) || {hip}" if len(_split(core, "&&")) > 1 else f"{core} || {hip}"
    return f"({new})" if depth else new


def _extend_parts(core: str, nvcc: Nvcc, depth: int) -> str | None:
    for sign in ("||", "&&"):
        if len(parts := _split(core, sign)) > 1:
            extended = [extend(part, nvcc, depth) for part in parts]
            return None if None in extended else sign.join(filter(None, extended))
    group = _GROUP.fullmatch(core)
    if group and _is_balanced(group[2]) and (inner := extend(group[2], nvcc, depth)):
        return group[1] + inner + group[3]
    return None


def _split(text: str, sign: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for match in _STRUCTURE.finditer(text):
        depth += (match[0] == "(") - (match[0] == ")")
        if not depth and match[0] == sign:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _is_balanced(text: str) -> bool:
    depth = 0
    return all((depth := depth + (c == "(") - (c == ")")) >= 0 for c in text) and not depth
