"""Device functions that stop Clang even where nothing calls them.

nvcc checks a function's assembly and its calls only if a kernel reaches it. Clang does the same
for a function that is also `__host__`, and checks any other as it reads it.
"""

import re
from collections.abc import Iterator

from analyzer.knowledge.catalogue import lookup
from analyzer.languages.native.assembly import is_replaced
from analyzer.languages.native.code import Code, WordFilter
from analyzer.languages.native.functions import Function, macros_in
from analyzer.languages.native.signatures import SPECIALISES, qualifier_place
from analyzer.sites import EarlyError

_ASM = ("asm", "__asm__", "__asm")
_NVIDIAS_CONSTRAINT = re.compile(r"[=+&]*[hlfd]")
_NAMED_REGISTER = re.compile(r"(?<!%)%[a-z_]{2}")
_LONG_DOUBLE = re.compile(r"(?:exp|log|pow|sqrt|fabs|sin|cos|tanh?|floor|ceil|erf)l")
_for_the_host = WordFilter(
    lambda word: _LONG_DOUBLE.fullmatch(word) or (word.startswith("cuda") and lookup(word))
)
_INLINE = re.compile(r"inline|static|template")
_LONGEST_STATEMENT = 20_000


def find(code: Code) -> Iterator[EarlyError]:
    for offset, word in code.find({*_ASM, *_for_the_host(code.words)}):
        function = code.function_at(offset)
        if not (function and offset > function.body and _can_wait(function)):
            continue
        is_call = code.text.startswith("(", offset + len(word))
        if _is_refused(code, offset) if word in _ASM else is_call:
            place = qualifier_place(code, function)
            yield EarlyError(code.line_at(offset), code.guard_at(offset), function.name, place)


def _can_wait(function: Function) -> bool:
    """The host's pass must not emit it, and no other declaration may say where it runs."""
    words = function.qualifiers
    macros = macros_in(words)
    return (
        ("__device__" in words or any("DEV" in macro for macro in macros))
        and bool(macros or _INLINE.search(words))
        and not (function.is_kernel or "__host__" in words or "HOST" in words)
        and "OFFRAMP_EITHER" not in words
        and not (words.rstrip().endswith("::") or SPECIALISES.search(words))
    )


def _is_refused(code: Code, offset: int) -> bool:
    """Clang reads a statement's constraints and operands at once, and its instructions later."""
    strings = code.strings_in(offset, code.text.find(";", offset, offset + _LONGEST_STATEMENT))
    return not is_replaced(code, offset) and any(
        _NVIDIAS_CONSTRAINT.fullmatch(s) or _NAMED_REGISTER.search(s) for s in strings
    )
