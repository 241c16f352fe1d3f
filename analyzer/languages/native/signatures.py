"""Where functions say that they run.

nvcc merges the `__host__` and `__device__` of a function's declarations. To Clang they are part
of its signature.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native.code import Code, WordFilter
from analyzer.languages.native.functions import Function, macros_in
from analyzer.spans import Span

_HEAD = r"[^(){}=;]*?(\boperator\s*(?:\(\)|[^\s\w(]+)|(?:~|\b)\w++)\s*\(([^(){};]*)\)\s*(const)?\s*"
_PROTOTYPE = re.compile(f"{_HEAD};")
_DEFINITION = re.compile(rf"{_HEAD}(?::(?!:)|\Z)")  # A constructor may go on to its members.
_PROTOTYPE_END = re.compile(r"\)\s*+(?:const\s*+)?;")
_MOST_OVERLOADS = 30
_PARAMETER_NAME = re.compile(
    r"(?<=[\w*&>])(?:\s+|(?<=[*&]))(?!int\b|const\b)\w+\s*(?:=[^,]*)?(?=,|$)"
)
CLASS = re.compile(
    r"\b(?:struct|class)\s+(?:__\w+__\s*\(\w+\)\s*)?(\w++)"
    r"(?:\s*+<[^;(){}]{0,200}>)?[^;(){}<>:]{0,200}+(?::[^;(){}]{0,500}+)?\{"
)
_OWNER = re.compile(r"(\w+)\s*(?:<[^<>]*>)?\s*::\s*$")
_marks_among = WordFilter(
    re.compile(r"(?=[A-Z_]+$)\w*?(?:HOST|DEV|CUDA|GPU|FUNC|CALLABLE|HD|BOTH|HYBRID)").match
)
_SPECIALISES = re.compile(r"template\s*<\s*>")
_INSTANTIATION = re.compile(
    r"template\s+(?!class\b|struct\b)(?P<head>\w[\w\s*&:]{0,200}?[\s*&])(?P<name>\w++)\s*"
    r"(?:<[^;(){}]{0,200}>\s*)?\([^;{}]{0,600}\)\s*;"
)
_TEMPLATE = re.compile(
    r"\btemplate\s*<(?!\s*>)((?:[^<>;{}]|<(?:[^<>;{}]|<[^<>;{}]*+>)*+>){1,500}+)>"
    r"([^;{}()]{0,300}?)\b(\w++)\s*\("
)
_BEFORE_QUALIFIERS = re.compile(
    r'(?:\s|template\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*+>)*+>)*+>|extern\s*""|\[\[.*?\]\]'
    r"|(?:public|protected|private)\s*:)*+"
)


def find(code: Code, for_nvcc: bool) -> Iterator[Fact]:
    """Any header may reach nvcc, with macros for its qualifiers or the members of a template."""
    yield from (prototypes := list(_prototypes(code)))
    if not for_nvcc:
        member = "::" if prototypes else ">::"
        for function in code.functions if member in code.text else ():
            if function.qualifiers.endswith(member) and not macros_in(function.qualifiers):
                yield from _definition(code, function)
        return
    needs_templates = _SPECIALISES.search(code.text) or _INSTANTIATION.search(code.text)
    templates = _templates(code) if needs_templates else {}
    yield from _instantiations(code, templates)
    yield from _wider_specialisations(code, templates)
    yield from _bare_declarations(code)
    for function in code.functions:
        if function.is_kernel or macros_in(function.qualifiers):
            continue
        if _SPECIALISES.search(function.qualifiers):
            if len(found := templates.get(function.name, set())) == 1:
                yield from _specialisation(code, function, *min(found))
            continue
        if not function.name.isupper() and _stands_alone(code, function):
            yield from _definition(code, function)


def _templates(code: Code) -> dict[str, set[tuple[str, tuple[str, ...]]]]:
    """By name, the spaces and the macros of each function template, defined or only declared."""
    templates: dict[str, set[tuple[str, tuple[str, ...]]]] = {}
    for parameters, qualifiers, name in _TEMPLATE.findall(code.text):
        macros = macros_in(qualifiers) - macros_in(parameters)
        templates.setdefault(name, set()).add((_spaces(qualifiers), tuple(sorted(macros))))
    return templates


def _specialisation(
    code: Code, function: Function, spaces: str, macros: tuple[str, ...]
) -> Iterator[Fact]:
    """`spaces` and `macros` are its template's."""
    site, start = code.at(function.start, function.name), qualifier_place(code, function)
    written = _spaces(function.qualifiers)
    if absent := [space for space in spaces.split() if space not in written]:
        if "__device__" in spaces and not macros:
            yield kinds.BareSpecialisation(*site, ((start, f"{' '.join(absent)} "),))
    elif len(macros) == 1 and not spaces and written != "__host__ __device__":
        # Where it names no space, a host compiler may read it, and knows only the macro.
        word = {"__host__": "__device__", "__device__": "__host__"}.get(written, macros[0])
        yield kinds.MacroSpecialisation(*site, ((start, f"{word} "),), macros[0], written)


def _instantiations(
    code: Code, templates: dict[str, set[tuple[str, tuple[str, ...]]]]
) -> Iterator[Fact]:
    """Those that name no space, of a `__device__` template."""
    for match in _INSTANTIATION.finditer(code.text) if templates else ():
        found = templates.get(match["name"], set())
        spaces, macros = min(found) if len(found) == 1 else ("", ())
        is_bare = not (_spaces(match["head"]) or macros_in(match["head"]))
        if is_bare and "__device__" in spaces and not macros:
            change = code.before_text(match.start("head")), f"{spaces} "
            yield kinds.BareSpecialisation(*code.at(match.start("name"), match["name"]), (change,))


def _wider_specialisations(
    code: Code, templates: dict[str, set[tuple[str, tuple[str, ...]]]]
) -> Iterator[Fact]:
    """Of a `__device__` template, where all of them run on the host too."""
    by_name = defaultdict(list)
    for function in code.functions if templates else ():
        is_for_device = templates.get(function.name) == {("__device__", ())}
        if is_for_device and _SPECIALISES.search(function.qualifiers):
            by_name[function.name].append(function)
    wider = {
        name: functions
        for name, functions in by_name.items()
        if all(_spaces(each.qualifiers) == "__host__ __device__" for each in functions)
    }
    changes = defaultdict(list)
    for match in _TEMPLATE.finditer(code.text) if wider else ():
        if match[3] in wider:
            start = code.before_text(match.start(2) + match[2].index("__device__"))
            changes[match[3]].append((start, "OFFRAMP_HOST "))
    for name, functions in wider.items():
        for function in functions:
            yield kinds.BareSpecialisation(*code.at(function.start, name), tuple(changes[name]))


def _spaces(qualifiers: str) -> str:
    return " ".join(word for word in ("__host__", "__device__") if word in qualifiers)


def qualifier_place(code: Code, function: Function) -> Span:
    """Where another `__host__` or `__device__` can go."""
    return _place_in(code, function.qualifiers, function.start)


def _place_in(code: Code, qualifiers: str, end: int) -> Span:
    skipped = _BEFORE_QUALIFIERS.match(qualifiers)
    return code.before_text(end - len(qualifiers) + (skipped.end() if skipped else 0))


def _signature(parameters: str, const: object) -> str:
    types = _PARAMETER_NAME.sub("", " ".join(parameters.split()))
    return "".join(types.split())[:200] + " const" * bool(const)


def _prototypes(code: Code) -> Iterator[Fact]:
    for offset, word in code.find({"__device__", *_marks_among(code.words)}):
        match = _PROTOTYPE.match(code.text, offset + len(word), offset + 600)
        if match and not code.function_at(offset) and not code.in_macro(offset):
            qualifiers = code.before(offset) + code.text[offset : match.start(1)]
            if macros_in(qualifiers) <= {word} and "friend" not in qualifiers:
                name, owner = "".join(match[1].split()), _enclosing_class(code, offset)
                site = code.at(match.start(1), name)
                signature, start = _signature(match[2], match[3]), code.before_text(offset)
                written = _spaces(qualifiers) if word == "__device__" else word
                yield kinds.Prototype(*site, owner, signature, written, start)


def _bare_declarations(code: Code) -> Iterator[Fact]:
    """Those that name no space, of functions that this file defines with one."""
    defined = defaultdict(list)
    for function in code.functions:
        defined["".join(function.name.split())].append(function)
    for match, before in _bare_prototypes(code):
        name, offset = "".join(match[1].split()), match.start(1)
        for function in defined.get(name, [])[:_MOST_OVERLOADS]:
            words = _spaces(function.qualifiers).split() or sorted(macros_in(function.qualifiers))
            if words and not function.is_kernel and _defines(code, function, match, before):
                written = " ".join(words)
                changes = ((_place_in(code, before, offset), f"{written} "),)
                # Under another guard, a compiler that knows no such word may see the declaration.
                is_plain = code.guard_at(offset) == code.guard_at(function.start)
                is_member = "::" in function.qualifiers[-4:]
                site = code.at(offset, name)
                yield kinds.BareDeclaration(*site, changes * is_plain, written, is_member)
                break


def _bare_prototypes(code: Code) -> Iterator[tuple[re.Match[str], str]]:
    """Each with what stands before its name."""
    ends = [0, *(function.end for function in code.functions)]
    for start, function in zip(ends, code.functions, strict=False):
        for end in _PROTOTYPE_END.finditer(code.text, start, function.start):
            first = end.start() - len(code.before(end.start()))
            if match := _PROTOTYPE.fullmatch(code.text, first, end.end()):
                before = code.text[first : match.start(1)]
                if not (_spaces(before) or macros_in(before) or code.in_macro(end.start())):
                    yield match, before


def _defines(code: Code, function: Function, prototype: re.Match[str], before: str) -> bool:
    body = next(_definition(code, function), None)
    if not body or body.signature != _signature(prototype[2], prototype[3]):
        return False
    owner = "" if "friend" in before else _enclosing_class(code, prototype.start(1))
    return owner == body.owner and not _enclosing_class(code, function.start)


def _enclosing_class(code: Code, offset: int) -> str:
    before = code.text[max(0, offset - 8000) : offset]
    for opening in reversed(list(CLASS.finditer(before))[-5:]):
        rest = before[opening.end() :]
        if rest.count("{") == rest.count("}") and "\n};" not in rest:
            return opening[1]
    return ""


def _stands_alone(code: Code, function: Function) -> bool:
    """Whether a definition is outside any class, as far as its name and indentation show."""
    line_start = code.text.rfind("\n", max(0, function.start - 300), function.start) + 1
    return "::" in function.qualifiers[-4:] or not code.text[line_start].isspace()


def _definition(code: Code, function: Function) -> Iterator[kinds.FunctionBody]:
    head = _DEFINITION.match(code.text[function.start : function.body][:600])
    if head and "constexpr" not in function.qualifiers:
        owner = (
            _OWNER.search(function.qualifiers[-80:]) if "::" in function.qualifiers[-4:] else None
        )
        signature, spaces = _signature(head[2], head[3]), _spaces(function.qualifiers)
        site, start = (
            code.at(function.start, "".join(head[1].split())),
            qualifier_place(code, function),
        )
        is_inline = "inline" in function.qualifiers
        yield kinds.FunctionBody(
            *site, owner[1] if owner else "", signature, spaces, start, is_inline
        )
