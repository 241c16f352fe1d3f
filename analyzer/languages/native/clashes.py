"""Finds a project's functions and operators that HIP has too, and CUDA lacks."""

import re
from collections.abc import Iterator

from analyzer.languages.native.code import Code, WordFilter
from analyzer.languages.native.dialect import TYPE_PARAMETER
from analyzer.languages.native.preprocessor import macro_parts
from analyzer.languages.native.vectors import VECTOR
from analyzer.sites import Overload

is_vector = re.compile(rf"{VECTOR}|\w+##\w+").fullmatch
_vectors_among = WordFilter(is_vector)
_ALIAS = re.compile(rf"typedef\s+{VECTOR}\s+(\w+)\s*;|using\s+(\w+)\s*=\s*{VECTOR}\s*;")
_PARAMETER = r"[\s\\]*+(?:const\s+)?(\w++(?:\s*##\s*\w+)?)[\w\s&]*+"
_OPERATOR = re.compile(
    rf"operator\s*+([-+*/%^|&<>]{{1,2}}=?|\w+(?:\s*##\s*=)?)\s*\({_PARAMETER}(?:,{_PARAMETER})?\)"
)
# HIP's other vector operators are templates, which lose to a project's own. A word is a macro's.
_CLASHING_SIGN = re.compile(r"[*/]|[-+*/%^|&]=|<<=|>>=|\w.*")
_READS_A_VECTOR = re.compile(rf"operator\s*>>\s*\([\w\s:]++&\s*\w*\s*,\s*(?:{VECTOR})\s*&")
_ARITHMETIC = re.compile(r"[-+*/]=?")
_NUMBERS = {"int", "float", "double"}
_WIDE = (
    r"(?:float|double|long\s+long(?:\s+int)?|unsigned\s+(?:long|short)(?:\s+int)?"
    r"|(?:(?:std)?::)?(?:size_t|u?int64_t|uint16_t))"
)
_ATOMIC = re.compile(rf"atomic\w+\s*\(\s*{_WIDE}\s*\*[\w\s]*(?:,[\w\s:]+){{1,2}}\)")
_ATOMICS = (
    "atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicExch", "atomicCAS", "atomicAnd",
    "atomicOr", "atomicXor",
)  # fmt: skip
_GENERIC = re.compile(r"m..\s*\(\s*(?:const\s+)?(\w+)\s+\w+\s*,\s*(?:const\s+)?\1\s+\w+\s*\)")
_GENERIC_HEAD = re.compile(r"(?m)^template\s*<\s*\w+\s+(\w+)\s*>[\w\s]*\b\1\s*\Z")
# HIP has one type for both, so overloads on them would be one function defined twice.
_ERROR_HANDLER = re.compile(
    r"\b(\w++)\s*+\(\s*+(?:const\s+)?(cudaError(?:_t)?|CUresult)\b[^(){};]*+\)"
)
# Projects define these for older GPUs.
_HALF_MATHS = re.compile(
    r"h2?(?:sin|cos|(?:exp|log)(?:2|10)?|r?sqrt|rcp|ceil|floor|trunc|rint)|__h(?:max|min|abs)"
)
# Clang builds these in, where GCC has a header that a project can do without, or none.
_BUILT_IN = r"__rdtsc|_mm_(?:pause|prefetch|[lms]fence)|powif?"
_supplied_among = WordFilter(re.compile(f"{_HALF_MATHS.pattern}|{_BUILT_IN}").fullmatch)
_DEFINITION = re.compile(r"\w+\s*\([^(){};]*\)(?=\s*(?:\{|OFFRAMP_PREFERRED))")
_DECLARED = re.compile(r"(\s*noexcept|)[\s\\]*(?:(OFFRAMP_PREFERRED)|[{;])")


def find(code: Code) -> Iterator[Overload]:
    found = [(match, "" if is_vector(type) else type) for match, type in operators(code)]
    if "operator" in code.words and _vectors_among(code.words):
        parameters = _given_vectors(code) if found else set()
        found = [
            (m, "" if type in parameters and code.in_macro(m.start()) else type)
            for m, type in found
        ]
        found += ((match, "") for match in _generic_operators(code))
    for match, alias in (*found, *((match, "") for match in _functions(code))):
        if declared := _DECLARED.match(code.text, match.end()):
            line, guard = code.line_at(match.start()), code.guard_at(match.start())
            yield Overload(line, code.after_text(declared.end(1)), guard, bool(declared[2]), alias)


def has_vector_operators(code: Code) -> bool:
    if "operator" not in code.words or not (types := _vectors_among(code.words)):
        return False
    types.update(vector_aliases(code))
    return bool(_READS_A_VECTOR.search(code.text)) or any(
        not types.isdisjoint(match.groups()) or code.in_macro(match.start())
        for match in _OPERATOR.finditer(code.text)
    )


def vector_aliases(code: Code) -> list[str]:
    found = _ALIAS.finditer(code.text) if _vectors_among(code.words) else ()
    return [match[1] or match[2] for match in found]


def operators(code: Code) -> Iterator[tuple[re.Match[str], str]]:
    """Each with the name of its type. It clashes if that stands for a vector."""
    for match in _OPERATOR.finditer(code.text) if "operator" in code.words else ():
        sign, first, second = ("".join((part or "").split()) for part in match.groups())
        if "template" in code.before(match.start()):
            clashes = bool(second and is_vector(first)) and sign.endswith("=")
        else:
            clashes = first == second if second else sign == "-"
        if clashes and (not second or _CLASHING_SIGN.fullmatch(sign)):
            yield match, first


def _given_vectors(code: Code) -> set[str]:
    """The parameters of this file's macros that a call here gives a vector's type."""
    heads = (macro_parts(each) for each in code.directives if "operator" in each.text)
    macros = {head[0]: re.findall(r"\w+", head[1] or "") for head in heads if head}
    return {
        parameter
        for offset, name in code.find(macros)
        for parameter, given in zip(
            macros[name], code.arguments(offset + len(name)) or (), strict=False
        )
        if is_vector(given)
    }


def _generic_operators(code: Code) -> Iterator[re.Match[str]]:
    """Templates on one operand's whole type, which fit a vector as well as HIP's do."""
    for match in _OPERATOR.finditer(code.text):
        sign, *operands = match.groups()
        types = set(TYPE_PARAMETER.findall(code.before(match.start())))
        is_generic = not types.isdisjoint(operands) and types.union(_NUMBERS).issuperset(operands)
        if is_generic and _ARITHMETIC.fullmatch(sign) and not _NUMBERS.isdisjoint(operands):
            yield match


def _functions(code: Code) -> Iterator[re.Match[str]]:
    for offset, _ in code.find(_ATOMICS):
        if (match := _ATOMIC.match(code.text, offset)) and "template" not in code.before(offset):
            yield match
    for offset, word in code.find(_supplied_among(code.words)):
        head = code.before(offset)
        may_clash = ("half" in head or not _HALF_MATHS.fullmatch(word)) and "template" not in head
        if may_clash and (match := _DEFINITION.match(code.text, offset)):
            yield match
    # Clang has these as `__device__` templates.
    for offset, _ in code.find(("min", "max")) if "__device__" in code.words else ():
        match = _GENERIC.match(code.text, offset)
        if match and "__device__" in (head := code.before(offset)) and _GENERIC_HEAD.search(head):
            yield match
    if "CUresult" in code.words:
        handlers = list(_ERROR_HANDLER.finditer(code.text))
        for_driver = {match[1] for match in handlers if match[2] == "CUresult"}
        for match in handlers:
            is_twin = match[1] in for_driver and match[2] != "CUresult"
            if is_twin and "template" not in code.before(match.start()):
                yield match
