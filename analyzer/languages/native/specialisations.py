"""Specialisations and instantiations that do not say that they run where their template does."""

import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native.code import Code
from analyzer.languages.native.functions import Function, macros_in
from analyzer.languages.native.signatures import SPECIALISES, qualifier_place, spaces_in

_INSTANTIATION = re.compile(
    r"template\s+(?!class\b|struct\b)(?P<head>\w[\w\s*&:]{0,200}?[\s*&])(?P<name>\w++)\s*"
    r"(?:<[^;(){}]{0,200}>\s*)?\([^;{}]{0,600}\)\s*;"
)
_TEMPLATE = re.compile(
    r"\btemplate\s*<(?!\s*>)((?:[^<>;{}]|<(?:[^<>;{}]|<[^<>;{}]*+>)*+>){1,500}+)>"
    r"([^;{}()]{0,300}?)\b(\w++)\s*\("
)

_Templates = dict[str, set[tuple[str, tuple[str, ...]]]]


def find(code: Code) -> Iterator[Fact]:
    if not (SPECIALISES.search(code.text) or _INSTANTIATION.search(code.text)):
        return
    templates = _templates(code)
    yield from _instantiations(code, templates)
    yield from _wider_specialisations(code, templates)
    for function in code.functions:
        found = templates.get(function.name, set())
        is_plain = not (function.is_kernel or macros_in(function.qualifiers))
        if len(found) == 1 and is_plain and SPECIALISES.search(function.qualifiers):
            yield from _specialisation(code, function, *min(found))


def _templates(code: Code) -> _Templates:
    """By name, the spaces and the macros of each function template, defined or only declared."""
    templates: _Templates = {}
    for parameters, qualifiers, name in _TEMPLATE.findall(code.text):
        macros = macros_in(qualifiers) - macros_in(parameters)
        templates.setdefault(name, set()).add((spaces_in(qualifiers), tuple(sorted(macros))))
    return templates


def _specialisation(
    code: Code, function: Function, spaces: str, macros: tuple[str, ...]
) -> Iterator[Fact]:
    """`spaces` and `macros` are its template's."""
    site, start = code.at(function.start, function.name), qualifier_place(code, function)
    written = spaces_in(function.qualifiers)
    if absent := [space for space in spaces.split() if space not in written]:
        if "__device__" in spaces and not macros:
            yield kinds.BareSpecialisation(*site, ((start, f"{' '.join(absent)} "),))
    elif len(macros) == 1 and not spaces and written != "__host__ __device__":
        # Where it names no space, a host compiler may read it, and knows only the macro.
        word = {"__host__": "__device__", "__device__": "__host__"}.get(written, macros[0])
        yield kinds.MacroSpecialisation(*site, ((start, f"{word} "),), macros[0], written)


def _instantiations(code: Code, templates: _Templates) -> Iterator[Fact]:
    """Those that name no space, of a `__device__` template."""
    for match in _INSTANTIATION.finditer(code.text) if templates else ():
        found = templates.get(match["name"], set())
        spaces, macros = min(found) if len(found) == 1 else ("", ())
        is_bare = not (spaces_in(match["head"]) or macros_in(match["head"]))
        if is_bare and "__device__" in spaces and not macros:
            change = code.before_text(match.start("head")), f"{spaces} "
            yield kinds.BareSpecialisation(*code.at(match.start("name"), match["name"]), (change,))


def _wider_specialisations(code: Code, templates: _Templates) -> Iterator[Fact]:
    """Of a `__device__` template, where all of them run on the host too."""
    by_name = defaultdict(list)
    for function in code.functions if templates else ():
        is_for_device = templates.get(function.name) == {("__device__", ())}
        if is_for_device and SPECIALISES.search(function.qualifiers):
            by_name[function.name].append(function)
    wider = {
        name: functions
        for name, functions in by_name.items()
        if all(spaces_in(each.qualifiers) == "__host__ __device__" for each in functions)
    }
    changes = defaultdict(list)
    for match in _TEMPLATE.finditer(code.text) if wider else ():
        if match[3] in wider:
            start = code.before_text(match.start(2) + match[2].index("__device__"))
            changes[match[3]].append((start, "OFFRAMP_HOST "))
    for name, functions in wider.items():
        for function in functions:
            yield kinds.BareSpecialisation(*code.at(function.start, name), tuple(changes[name]))
