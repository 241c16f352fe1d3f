"""Objects that nvcc constructs and Clang does not: in shared memory, and on the wrong side."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.lines import at
from analyzer.languages.native.code import Code, WordFilter
from analyzer.languages.native.functions import Function, macros_in
from analyzer.languages.native.signatures import CLASS, qualifier_place

_SHARED_OBJECT = re.compile(
    r"\w+\s+(?:__align__\(\d+\)\s+)?(?P<type>([A-Za-z_][\w:]*)(?:<[^;(){}\n]*>)?)\s+"
    r"(?P<name>\w+)\s*(?P<bounds>(?:\[[^][;,]*\])*)(?=[\[;])"
)
_means_shared = WordFilter(re.compile(r"__shared__|[A-Z_]*SHARED[A-Z_]*").fullmatch)
_CONSTRUCTS = re.compile(r"\s*\(\s*(?:[^(),=]+=[^()]*)?\)\s*(?::(?!:)|\{\s*[^\s}])")
_MEMBER_VALUE = re.compile(r"(?:^|;)\s*(?:float|double|int|unsigned|bool)\s+\w+\s*=")
_ALIAS = re.compile(r"using\s+(\w+)\s*=\s*(\w+)|typedef\s+(\w+)\s*(?:<[^;]{0,200}>)?\s*(\w+)\s*;")
_OF_TEMPLATE = r"(?:\w++::)*+(\w++)<[^;]{1,60}>"
_TEMPLATE_ALIAS = re.compile(
    rf"\n(?:typedef {_OF_TEMPLATE} *(\w++)|using (\w++) = {_OF_TEMPLATE});"
)
_MAKES_ONE = re.compile(r"\w+\s*(?:<[^;(){}]{0,200}>\s*)?(?:[({]|\w+\s*[;({])")


def find(code: Code, for_nvcc: bool) -> Iterator[Fact]:
    for alias in _TEMPLATE_ALIAS.finditer(code.text):
        name, original = alias[2] or alias[3], alias[1] or alias[4]
        yield kinds.TemplateAlias(*at(code.line_at(alias.end()), name), original)
    if not for_nvcc:
        return
    yield from _shared_objects(code)
    classes = [m for i, _ in code.find(("struct", "class")) if (m := CLASS.match(code.text, i))]
    for opening in classes:
        body = code.text[opening.end() : opening.end() + 2000].partition("};")[0]
        has_constructor = any(map(_CONSTRUCTS.match, body.split(f" {opening[1]}")[1:]))
        if has_constructor or _MEMBER_VALUE.search(re.split("[{(]", body)[0]):
            yield kinds.ConstructedType(*code.at(opening.start(1), opening[1]))
    yield from _made_on_the_host(code, {opening[1] for opening in classes})


def _made_on_the_host(code: Code, classes: Collection[str]) -> Iterator[Fact]:
    """Host code that makes an object whose every constructor is `__device__` alone.

    nvcc allows it in templates and inline functions. It sets the members and skips the body, which
    Clang would run, so there is an edit only where the bodies are empty.
    """
    members = defaultdict(list)
    for function in code.functions if classes else ():
        if (name := function.name.lstrip("~")) in classes:
            members[name].append(function)
    names = {name: name for name, found in members.items() if all(map(_is_for_device, found))}
    for alias in _ALIAS.finditer(code.text) if names else ():
        if original := names.get(alias[2] or alias[3]):
            names[alias[1] or alias[4]] = original
    for offset, word in code.find(names):
        if names[word] in members and _host_makes(code, offset):
            found = members.pop(names[word])
            has_body = any(code.text[each.body + 1 : each.end - 1].strip() for each in found)
            changes = tuple((qualifier_place(code, each), "OFFRAMP_HOST ") for each in found)
            yield kinds.DeviceConstructor(*code.at(offset, word), () if has_body else changes)


def _is_for_device(member: Function) -> bool:
    words = member.qualifiers
    is_in_class = not words.rstrip().endswith("::")
    return is_in_class and member.is_device and not ("__host__" in words or macros_in(words))


def _host_makes(code: Code, offset: int) -> bool:
    """Whether the type that is named here is constructed, in a body or by `return {`."""
    if not (made := _MAKES_ONE.match(code.text, offset)):
        return False
    inside = code.function_at(offset)
    function = inside or code.function_at(made.end())
    if not function or function.is_device or macros_in(function.qualifiers):
        return False
    if not inside:
        return re.search(r"return\s*\{", code.text[function.body : function.end]) is not None
    return offset > function.body and "__device__" not in code.text[function.body : offset]


def _unconstructed(code: Code, declared: re.Match[str]) -> tuple[kinds.Change, ...]:
    """The macro makes the name a reference, which a lambda that captures by value would copy."""
    start, end = declared.start("type"), declared.end()
    function = code.function_at(start)
    is_plain = code.text[end] == ";" and "\n" not in declared[0]
    if not (function and is_plain) or code.text.find("[=", end, function.end) >= 0:
        return ()
    arguments = ", ".join(declared.group("name", "bounds", "type"))
    return ((code.span(start, end), f"OFFRAMP_RAW({arguments})"),)


def _shared_objects(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(_means_shared(code.words)):
        match = _SHARED_OBJECT.match(code.text, offset)
        if match and "extern" not in code.before(offset):
            scope, _, name = match[2].rpartition("::")
            site = code.at(match.start(2), name)
            yield kinds.SharedObject(*site, _unconstructed(code, match), scope, word)
