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
SPECIALISES = re.compile(r"template\s*<\s*>")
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
    yield from _bare_declarations(code)
    for function in code.functions:
        if function.is_kernel or macros_in(function.qualifiers) or function.name.isupper():
            continue
        if not SPECIALISES.search(function.qualifiers) and _stands_alone(code, function):
            yield from _definition(code, function)


def spaces_in(qualifiers: str) -> str:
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
    marks = _marks_among(code.words)
    for offset, word in code.find({"__device__", *marks}):
        match = _PROTOTYPE.match(code.text, offset + len(word), offset + 600)
        if match and not code.function_at(offset) and not code.in_macro(offset):
            qualifiers = code.before(offset) + code.text[offset : match.start(1)]
            if (written := _written(word, qualifiers, marks)) and "friend" not in qualifiers:
                name, owner = "".join(match[1].split()), _enclosing_class(code, offset)
                site = code.at(match.start(1), name)
                signature, start = _signature(match[2], match[3]), code.before_text(offset)
                yield kinds.Prototype(*site, owner, signature, written, start)


def _written(word: str, qualifiers: str, marks: set[str]) -> str:
    """Where a prototype says that it runs. Empty if that is unclear, or if `word` is not first."""
    macros, spaces = macros_in(qualifiers), spaces_in(qualifiers)
    if word == "__device__":
        return spaces if not macros or "__host__" in spaces else ""
    marking = [each for each in qualifiers.split() if each in macros & marks] or [word]
    return " ".join(marking) if marking[0] == word else ""


def _bare_declarations(code: Code) -> Iterator[Fact]:
    """Those that name no space, of functions that this file defines with one."""
    defined = defaultdict(list)
    for function in code.functions:
        defined["".join(function.name.split())].append(function)
    for match, before in _bare_prototypes(code):
        name, offset = "".join(match[1].split()), match.start(1)
        for function in defined.get(name, [])[:_MOST_OVERLOADS]:
            words = spaces_in(function.qualifiers).split() or sorted(macros_in(function.qualifiers))
            if words and not function.is_kernel and _defines(code, function, match, before):
                written = " ".join(words)
                changes = ((_place_in(code, before, offset), f"{written} "),)
                is_plain = _can_repeat(code, function, offset, before)
                is_member = "::" in function.qualifiers[-4:]
                site = code.at(offset, name)
                yield kinds.BareDeclaration(*site, changes * is_plain, written, is_member)
                break


def _can_repeat(code: Code, function: Function, offset: int, before: str) -> bool:
    """Whether a definition's words mean the same at its declaration, which is at `offset`."""
    if code.guard_at(offset) != code.guard_at(function.start):
        return False
    if spaces_in(function.qualifiers):
        return True
    between = (each for each in code.directives if offset < each.start < function.start)
    macros = macros_in(function.qualifiers)
    is_late = any(d.name == "include" or not macros.isdisjoint(d.text.split()[:1]) for d in between)
    return not is_late and "inline" not in before  # The macro may say that too.


def _bare_prototypes(code: Code) -> Iterator[tuple[re.Match[str], str]]:
    """Each with what stands before its name."""
    ends = [0, *(function.end for function in code.functions)]
    for start, function in zip(ends, code.functions, strict=False):
        for end in _PROTOTYPE_END.finditer(code.text, start, function.start):
            first = end.start() - len(code.before(end.start()))
            # Of a long one only the end is in sight, without the words that it may start with.
            is_whole = not code.before(first).strip()
            if is_whole and (match := _PROTOTYPE.fullmatch(code.text, first, end.end())):
                before = code.text[first : match.start(1)]
                if not (spaces_in(before) or macros_in(before) or code.in_macro(end.start())):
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
        signature, spaces = _signature(head[2], head[3]), spaces_in(function.qualifiers)
        site, start = (
            code.at(function.start, "".join(head[1].split())),
            qualifier_place(code, function),
        )
        is_inline = "inline" in function.qualifiers
        yield kinds.FunctionBody(
            *site, owner[1] if owner else "", signature, spaces, start, is_inline
        )
