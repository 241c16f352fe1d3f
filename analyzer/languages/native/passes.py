"""Functions that an `#if` on `__CUDA_ARCH__` defines one way for the GPU, and another for the host.

In each of its passes nvcc checks only the calls of that side's code. Clang checks them all, so
both sides must be able to call either version.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from analyzer.languages.native.code import Code
from analyzer.languages.native.functions import Function
from analyzer.languages.native.preprocessor import Arm, macro_parts
from analyzer.languages.native.signatures import SPECIALISES, qualifier_place, spaces_in
from analyzer.sites import OneSided

_UNDECLARED = ("inline", "static", "template")  # Another may have a declaration to match.


def find(code: Code) -> Iterator[OneSided]:
    arms = [arm for arm in code.arms if _splits_passes(arm) and not code.function_at(arm.start)]
    if not arms:
        return
    starts = [arm.start for arm in arms]

    def arm_at(offset: int) -> Arm | None:
        arm = arms[bisect(starts, offset) - 1]
        return arm if arm.start < offset < arm.end else None

    macros = (each for each in code.directives if each.name == "define")
    versions = [(parts[0], each.start, "macro") for each in macros if (parts := macro_parts(each))]
    versions += ((each.name, each.start, _side(each)) for each in code.functions)
    sides = defaultdict(set)
    for name, offset, side in versions:
        if arm := arm_at(offset):
            sides[name, arm.chain[0].start].add(side)
    for function in code.functions:
        arm, side = arm_at(function.start), _side(function)
        found = sides[function.name, arm.chain[0].start] if arm else ()
        if side and "device" in found and ("host" in found or "macro" in found):
            place = qualifier_place(code, function)
            yield OneSided(code.guard_at(function.start), place, side == "device")


def _splits_passes(arm: Arm) -> bool:
    return "__CUDA_ARCH__" in arm.chain[0].condition and len(arm.chain) > 1


def _side(function: Function) -> str:
    """Empty where the function is for both, or cannot take another qualifier."""
    words = function.qualifiers
    if function.is_kernel or SPECIALISES.search(words) or words.rstrip().endswith("::"):
        return ""
    if "OFFRAMP_" in words or not any(word in words for word in _UNDECLARED):
        return ""
    return {"__device__": "device", "__host__": "host", "": "host"}.get(spaces_in(words), "")
