"""Marks: the offsets of words that may concern a GPU. Code without one is not parsed or walked."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from analyzer.knowledge.packages import find_module, modules
from analyzer.languages.python.outline import Function, Import, kernel_language

_WORDS = b"""
    cuda cudnn cufft nccl nvidia nvcc nvprof nsys ncu trtexec tensorrt libcu libnv gpu xpu rocm
    .hip _hip 'hip "hip float8 448 tf32 _precision gradscaler .major device_name import_module
    __global__ __device__ __shfl asm triton numba cupy .jit .kernel a100 h100 h200 b200 v100 rtx
    "sm_ 'sm_ num_warps num_stages num_ctas cpp_extension
""".split()
_BUILD_MODULES = ("setuptools", "distutils", "skbuild", "torch.utils.cpp_extension")
_COMPILES = re.compile(r"RawKernel|RawModule|SourceModule|nvrtc|nvcc|hipcc|cuda_cflags|options ?=")
_MOST_WATCHED = 200

_ALIAS = re.compile(r"\n(\w++) = torch\.(?:cuda|backends|version)[\w.]*+ *+(?=\n)")


class Marks:
    def __init__(self, text: str, imports: list[Import], words: Iterable[bytes] = _WORDS) -> None:
        """`words` narrows the search to those already found in the whole file."""
        self.source = text.encode()
        self.is_build = any(each.module.startswith(_BUILD_MODULES) for each in imports)
        self._watched = 0
        lowered = self.source.lower()
        self.words = [word for word in words if word in lowered]
        sought = [*self.words, *([b'"', b"'"] if self.is_build else [])]
        if not {b"cupy", b"cuda"}.isdisjoint(self.words) and _COMPILES.search(text):
            sought += (b'"-', b"'-")
        self._offsets = [offset for word in sought for offset in _find(word, lowered)]
        names = {each.module.partition(".")[0] for each in imports if _is_known(each.module)}
        for name in names:
            # Only where it is imported: `torch` and `ray` are everywhere else too.
            self._offsets += (
                offset
                for offset in _find(name.encode(), self.source)
                if self.source.endswith((b"from ", b"import ", b", "), 0, offset)
            )
        watched = {each.name for each in imports if each.name != "*" and _is_watched(each.meaning)}
        watched.update(_ALIAS.findall(text) if " = torch." in text else ())
        self.watch(sorted(watched), 0, len(self.source))

    def __bool__(self) -> bool:
        return bool(self._offsets)

    def between(self, start: int, end: int) -> bool:
        index = bisect_left(self._offsets, start)
        return index < len(self._offsets) and self._offsets[index] < end

    def lines(self) -> list[int]:
        """The line of each mark."""
        gaps = pairwise([0, *self._offsets])
        return list(accumulate((self.source.count(b"\n", *gap) for gap in gaps), initial=1))[1:]

    def watch(self, names: list[str], start: int, end: int) -> bool:
        """Mark the uses of names that turn out to matter. False once too many are watched."""
        for name in names:
            self._watched += 1
            if self._watched <= _MOST_WATCHED:
                self._offsets += _find_whole(name.encode(), self.source, start, end)
        self._offsets.sort()
        return self._watched <= _MOST_WATCHED


def _find(word: bytes, source: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Several times faster than a regular expression with many alternatives."""
    while (start := source.find(word, start, end)) >= 0:
        yield start
        start += len(word)


def _find_whole(word: bytes, source: bytes, start: int, end: int) -> Iterator[int]:
    for offset in _find(word, source, start, end):
        before, after = (
            source[offset - 1 : offset],
            source[offset + len(word) : offset + len(word) + 1],
        )
        if not (before.isalnum() or after.isalnum()):
            yield offset


def _is_known(module: str) -> bool:
    return module.partition(".")[0] in modules() or find_module(module) is not None


@lru_cache(maxsize=10_000)
def _is_watched(meaning: str) -> bool:
    """Whether a name that an import binds to this needs following wherever it is used."""
    package = find_module(meaning)
    if package is None:
        return False
    if package.name in ("torch", "triton", "jax"):
        return "." in meaning and any(word in meaning.lower().encode() for word in _WORDS)
    return "bound" in package.traits or bool(kernel_language([meaning]))


def without_unmarked(
    text: str, marked: list[int], functions: list[Function], code: list[str], imports: list[Import]
) -> str:
    """The file with its unmarked functions emptied, as parsing is most of the cost of reading.

    CuTe kernels are emptied too, since each is rewritten whole. Every line keeps its number.
    """
    lines = text.split("\n")
    meanings = {each.name: each.meaning for each in imports}
    emptied = 0
    for first, last, indent, name in functions:
        if first <= emptied:
            continue
        top, dot, rest = code[first - 2].strip().removeprefix("@").partition(".")
        is_marked = bisect_left(marked, first) < bisect_right(marked, last)
        if last > first and (
            not is_marked or kernel_language([meanings.get(top, "") + dot + rest]) == "cute"
        ):
            head = f"{indent}def {name.rpartition('.')[2]}():"
            lines[first - 1 : last] = [head, *[""] * (last - first - 1), f"{indent} pass"]
            emptied = last
    return "\n".join(lines)
