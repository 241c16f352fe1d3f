"""CUDA names in code, the file's own look-alikes, and signs of another vendor's API."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.knowledge.catalogue import looks_like_cuda, lookup, lookup_header
from analyzer.languages.native import namespaces
from analyzer.languages.native.code import Code, WordFilter
from analyzer.languages.native.declarations import declares, redeclares
from analyzer.languages.native.functions import Function

_OTHER_API = re.compile(
    r"hip(?:blas|fft|rand|sparse|solver|rtc|cub)?[A-Z]\w{3}|__builtin_amdgcn_|ck_tile$"
)
_HIP_OR_STAND_IN = re.compile(r"^hip/|(?:^|/)offramp\d*/compat\w*\.h$")
_STRONG = frozenset(("threadIdx", "blockIdx", "__syncthreads"))


@lru_cache(maxsize=200_000)
def _classify(word: str) -> Literal["name", "family", "other-api", "look-alike"] | None:
    if word in namespaces.NAMESPACES:
        return None
    if entry := lookup(word):
        return "family" if entry.by_family and not word.startswith("__") else "name"
    if _OTHER_API.match(word) or word in ("sycl", "dpct"):
        return "other-api"
    return "look-alike" if looks_like_cuda(word) else None


_classified = WordFilter(_classify)


def find(code: Code) -> Iterator[Fact]:
    classes = {word: _classify(word) for word in _classified(code.words)}
    declared: set[str] = set()
    marked: set[Function | None] = set()
    others: set[tuple[str, str]] = set()
    for offset, word in code.find(classes):
        kind = classes[word]
        if kind == "other-api":
            sign = ("intel" if word in ("sycl", "dpct") else "amd", code.guard_at(offset))
            if sign not in others:
                others.add(sign)
                yield kinds.OtherApi(*code.at(offset, sign[0]))
            continue
        if word.startswith(("CUTE_", "CUTLASS_")):
            # These stand on every loop, so each function reports one.
            if (function := code.function_at(offset)) in marked:
                continue
            marked.add(function)
        before = code.text[max(0, offset - 8) : offset].rstrip()
        is_member = namespaces.MEMBER.search(before[-3:])
        if kind in ("look-alike", "family"):
            if word not in declared and (is_member or declares(code, offset, word)):
                declared.add(word)
                yield kinds.Declaration(*code.at(offset, word))
            if word not in declared:
                site = code.at(offset, word)
                yield kinds.Name(*site, True) if kind == "family" else kinds.LookAlike(*site)
        elif not (is_member and _is_generic(word) and not before.endswith("::")):
            if is_own := redeclares(code, offset, word):
                yield kinds.CudaDeclaration(*code.at(offset, word), code.statement(offset))
            if not (is_own and _is_generic(word)):
                yield kinds.Name(*code.at(offset, word))
    yield from namespaces.find(code)


@lru_cache(maxsize=50_000)
def _is_generic(name: str) -> bool:
    """Names such as `float4` and `atomicAdd`, which code without CUDA has too."""
    entry = lookup(name)
    if entry is None or name in _STRONG or (entry.kind == "keyword" and name.startswith("__")):
        return False
    return name.startswith("cuda::") or (
        (entry.library == "CUDA device" or entry.hip == name) and not looks_like_cuda(name)
    )


def is_ambiguous(fact: Fact) -> bool:
    """Whether a fact means CUDA only in a file that shows other signs of it."""
    return isinstance(fact, kinds.Name) and _is_generic(fact.symbol)


def shows_gpu(fact: Fact) -> bool:
    if isinstance(fact, kinds.Include):
        return bool(_HIP_OR_STAND_IN.search(fact.symbol) or lookup_header(fact.symbol))
    return isinstance(fact, kinds.Launch | kinds.OtherApi | kinds.Name) and not is_ambiguous(fact)
