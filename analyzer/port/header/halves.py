"""Writes the comparisons and clamped arithmetic that HIP lacks or gets wrong for 16-bit floats.

The comparisons have PTX's names. A pair's operator holds where it does for both values.
"""

import re
from collections.abc import Iterator

from analyzer.port.header import conversions
from analyzer.port.header.instructions.opcodes import FLOAT_COMPARISONS

_SIGNS = {"neu": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OVER = "OFFRAMP_OVER_HIP OFFRAMP_BOTH"


def half() -> Iterator[str]:
    yield "\n//: *\n"
    for test in FLOAT_COMPARISONS:
        low, high = _tests(test)
        head = f"template <class T> OFFRAMP_DEVICE unsigned __h{test}2_mask(T a, T b)"
        yield f"{head} {{ return ({low} ? 0xffffu : 0) | ({high} ? 0xffff0000u : 0); }}\n"
    yield from _functions("__half", each="ne", both="ne equ ltu leu gtu geu")
    guarded = "\n//: {}\n#ifndef __HIP_NO_HALF_OPERATORS__\n{}#endif\n".format
    singles = (_single("__half", f"operator{_SIGNS[test]}", test) for test in ("le", "ge"))
    yield guarded("+half +__half +nv_half +__nv_half", "".join(singles))
    yield guarded("+half2 +__half2 +nv_half2 +__nv_half2", _operators("__half2", "neu le ge"))
    yield from conversions.half()


def bfloat16() -> Iterator[str]:
    yield from _functions("__hip_bfloat16", each="ne gt equ neu ltu leu gtu geu", both="ne neu")
    yield "\n//: +nv_bfloat162 +__nv_bfloat162\n"
    yield _operators("__hip_bfloat162", "neu lt le gt ge")
    yield from conversions.bfloat16()


def _functions(one: str, each: str, both: str) -> Iterator[str]:
    """`each` names the comparisons that give a result for each value, and `both` for the pair."""
    pair = f"{one}2"
    yield "\n//: +*\n"
    yield _single(one, "__hne", "ne")
    for test in each.split():
        value = "offramp_ones(a, {}, {})".format(*_tests(test))
        yield f"{_OVER} {pair} __h{test}2({pair} a, {pair} b) {{ return {value}; }}\n"
    for test in both.split():
        yield _both(pair, f"__hb{test}2", test)
    for operation, names in (("add", "ab"), ("sub", "ab"), ("mul", "ab"), ("fma", "abc")):
        for type, name, clamp in ((one, operation, "unit"), (pair, f"{operation}2", "units")):
            parameters = ", ".join(f"{type} {name}" for name in names)
            head = f"OFFRAMP_OVER_HIP OFFRAMP_DEVICE {type} __h{name}_sat({parameters})"
            yield f"{head} {{ return offramp_{clamp}(__h{name}({', '.join(names)})); }}\n"


def _operators(pair: str, tests: str) -> str:
    return "".join(_both(pair, f"operator{_SIGNS[test]}", test) for test in tests.split())


def _single(type: str, name: str, test: str) -> str:
    return _predicate(type, name, _on_floats(test))


def _both(pair: str, name: str, test: str) -> str:
    return _predicate(pair, name, " && ".join(_tests(test)))


def _predicate(type: str, name: str, value: str) -> str:
    return f"{_OVER} bool {name}(const {type}& a, const {type}& b) {{ return {value}; }}\n"


def _tests(test: str) -> list[str]:
    return [f"({_on_floats(test, member)})" for member in (".x", ".y")]


def _on_floats(test: str, member: str = "") -> str:
    return re.sub(r"\b[ab]\b", rf"(float)\g<0>{member}", FLOAT_COMPARISONS[test])
