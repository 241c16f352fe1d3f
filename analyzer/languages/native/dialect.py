"""Expressions and statements that nvcc accepts and Clang does not, or reads another way."""

import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.lines import at
from analyzer.languages.native.code import Code
from analyzer.languages.native.functions import Function, macros_in, template_parameters
from analyzer.languages.native.variables import declaration, plain

_OPEN_TEMPLATE = re.compile(r"(?:^|[^<\w])\w+<[\w\s,:*+/.-]*$")
_CLOSE_TEMPLATE = re.compile(r"[\w\s,:*+/.-]*>\s*(?:\(|<\s*<\s*<|::|\w+\s*(?:[(=]|$))")
_NEEDS_CONSTANT = re.compile(r"\bconstexpr\b[^=(]*=[^(]*$|\b__shared__\b.*\[[^](]*$", re.DOTALL)
_LAUNCH_OBJECT = re.compile(r"\b(\w+)(?:\.|->)\w+(?=[\w\s,:*+/-]*>\s*<<<)")
_MEMBER_OF = re.compile(r"(?<![.>])(\w+)(\.|->)(?=\w++\s*+[^.(<-])")
TYPE_PARAMETER = re.compile(r"\b(?:class|typename)\s+(\w+)\s*[,>=]")
_MEMBER_TEMPLATE = re.compile(r"(?:\.|->)(\w+)<[\w\s,]+>\s*\(")
_STATIC_TEMPLATE = re.compile(r">::(\w+)<[\w\s,]+>\s*\(")
_CLASS_TEMPLATE = re.compile(r"\b(\w+)<([\w\s,]+)$")
_OBJECT = re.compile(r"(?<![\w.>])\w+$")
_DIM3_LIST = re.compile(r"dim3\s*(?:\w+\s*=?\s*)?\{")
_ARRAY_LIST = re.compile(r"\]\s*=\s*\{(?=\s*[A-Za-z_])")
_ARRAY_TYPE = re.compile(r"\b(float|int|unsigned(?:\s+int)?)\s+\w+\s*\[[^]]*$")
_SUM = re.compile(r"(?:[A-Za-z_]\w*+(?!\s*\()|\d++(?!\w)|[\s()*/+-])+")
_SIGNED_OR_WIDE = {"int", "long", "size_t", "int64_t", "uint64_t", "longlong"}
_NUMBERS = _SIGNED_OR_WIDE | {"unsigned", "float", "double"}
_SKIPPED_START = re.compile(
    r"case\b(?:[^:;{}]|::)*+(?P<colon>:)(?:[^{};]*;){0,20}?\s*(?:const\s+)?"
    r"(?:unsigned|int|float|double|bool|auto|size_t)[\s*]+(?P<name>\w+)\s*="
    r"[^{}]{0,2000}?(?=\b(?:case|default)\b)"
)
_MAY_DECLARE = re.compile(r"(?:\w(?<!return)[\s*&]|[>,])[\s*&]*+([A-Za-z_]\w*+)\s*+[=;,\[(]")
_GLUED_MACRO = re.compile(r'""(?=([A-Z][A-Za-z0-9_]{2,}|__[a-z]+__))')
_NO_LOOP = re.compile(r"[ \t\n]*+(?!(?:for|while|do)\b)(if\b|\{|\}|[a-z]\w*+\s*+[=\[]|\w++ \w++ =)")
_ADDRESS = re.compile(r"(?:void\s*\*|CUdeviceptr\b)\s*(?:const\s+|__restrict__\s+)?(\w+)\s*[,;)=]")
_PLAIN_SUM = re.compile(r"(\w+)\s*(\+=?)(?:[\w .+*/()\[\]]|->|::)+")
_FRACTION = re.compile(r"-?(?:\d*\.\d+|\d+\.)(?:e-?\d+)?f?")
_ONLY_ON_DEVICE = ("rsqrtf", "rsqrt", "rcbrtf", "erfinvf", "erfinv", "normcdff", "normcdf")
_USES_STD = re.compile(r"using (?:namespace std\b|std::m(?:in|ax)\b)")


def find(code: Code, for_nvcc: bool) -> Iterator[Fact]:
    if "using" in code.words and (using := _USES_STD.search(code.text)):
        yield kinds.UsesStd(*at(code.line_at(using.start()), "std"))
    yield from _address_arithmetic(code, for_nvcc)
    finders = (_constants, _member_templates, _narrowing, _single_tokens, _unrolls, _host_maths)
    for finder in finders if for_nvcc else ():
        yield from finder(code)


def _address_arithmetic(code: Code, for_nvcc: bool) -> Iterator[Fact]:
    """Sums on `void *`, and on `CUdeviceptr`, which is an integer in CUDA and `void *` in HIP."""
    if not (for_nvcc or "CUdeviceptr" in code.words):
        return
    for match in _ADDRESS.finditer(code.text):
        function, is_void = code.function_at(match.start()), match[0].startswith("void")
        if not function or (is_void and not for_nvcc):
            continue
        body = code.text[match.end() - 1 : min(function.end, match.end() + 6000)]
        for use in re.finditer(rf"{match[1]}\s*[-+](?![->+])", body):
            offset = match.end() - 1 + use.start()
            before = code.text[max(0, offset - 40) : offset]
            is_operand = re.search(r"(?:[=(,;{}]|return)\s*$", before)
            if is_operand and declaration(code, match[1], offset)[1] == match.end(1):
                kind = kinds.VoidArithmetic if is_void else kinds.DevicePointerSum
                pointer = "CUdeviceptr"
                if is_void:
                    pointer = "const " * code.before(match.start()).endswith("const ") + "void *"
                yield kind(*code.at(offset, match[1]), _in_bytes(code, offset, pointer))


def _in_bytes(code: Code, offset: int, pointer: str) -> tuple[kinds.Change, ...]:
    """The sum keeps its type. A difference may be an address or a distance, so it is left."""
    end = code.item_ranges(offset, offset + 300)[0][1]
    if not (parts := _PLAIN_SUM.fullmatch(code.text[offset:end].rstrip())):
        return ()
    opening, closing = f"({pointer})((char *)", code.after_text(offset + parts.end())
    if parts[2] == "+":
        return (code.before_text(offset), opening), (closing, ")")
    sign = code.span(offset + parts.start(2), offset + parts.end(2))
    return (sign, f"= {opening}{parts[1]} +"), (closing, ")")


def _constants(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(("this",)):
        if code.text.startswith("->", offset + 4):
            before, after = (
                x.replace("->", ".") for x in (code.before(offset), code.after(offset))
            )
            in_template = _OPEN_TEMPLATE.search(before[-80:]) and _CLOSE_TEMPLATE.match(after)
            if in_template or _NEEDS_CONSTANT.search(before[-120:]):
                changes = _through_type(code, offset)
                yield kinds.ConstantOfObject(*code.at(offset, word), changes)
    for launch in re.finditer(r"<\s*<\s*<", code.text):
        head = code.before(launch.start())[-120:]
        for use in _LAUNCH_OBJECT.finditer(head + "<<<"):
            offset = launch.start() - len(head) + use.start()
            declared = declaration(code, use[1], offset)[0]
            if declared.endswith(("&", "*")) and "constexpr" not in declared:
                yield kinds.ConstantOfObject(*code.at(offset, use[1]), _through_type(code, offset))


def _through_type(code: Code, offset: int) -> tuple[kinds.Change, ...]:
    if not (use := _MEMBER_OF.match(code.text, offset)):
        return ()
    owner = "*" * (use[2] == "->") + use[1]
    return ((code.span(*use.span()), f"std::remove_reference<decltype({owner})>::type::"),)


def _member_templates(code: Code) -> Iterator[Fact]:
    forms = ((_MEMBER_TEMPLATE, _is_dependent_object), (_STATIC_TEMPLATE, _is_dependent_class))
    for pattern, is_dependent in forms if "template" in code.words else ():
        for match in pattern.finditer(code.text):
            function = code.function_at(match.start())
            if function and is_dependent(code, function, match.start()):
                word = code.before_text(match.start(1)), "template "
                yield kinds.MemberTemplate(*code.at(match.start(1), match[1]), (word,))


def _is_dependent_object(code: Code, function: Function, end: int) -> bool:
    owner = _OBJECT.search(code.text[max(0, end - 40) : end])
    declared = owner and plain(declaration(code, owner[0], end)[0]).rstrip("*&")
    return declared in TYPE_PARAMETER.findall(function.qualifiers)


def _is_dependent_class(code: Code, function: Function, end: int) -> bool:
    """A member's own class is known already, whatever its arguments."""
    owner = _CLASS_TEMPLATE.search(code.text[max(0, end - 120) : end])
    if not owner or f"{owner[1]}<" in function.qualifiers:
        return False
    given = re.findall(r"\w+", owner[2])
    return not template_parameters(function.qualifiers).isdisjoint(given)


def _narrowing(code: Code) -> Iterator[Fact]:
    lists = [(m.end(), "dim3") for m in _DIM3_LIST.finditer(code.text)]
    for match in _ARRAY_LIST.finditer(code.text):
        if array := _ARRAY_TYPE.search(code.before(match.start())[-80:]):
            lists.append((match.end(), array[1].split()[0]))
    for start, wanted in lists:
        for first, last in code.item_ranges(start, start + 400)[:4]:
            item = code.text[first:last]
            types = _types_in(code, item.strip(), first)
            is_other = len(types) == 1 and wanted not in types
            if types and (types <= _SIGNED_OR_WIDE if wanted == "dim3" else is_other):
                site = code.at(
                    first + len(item) - len(item.lstrip()), item.strip()[:40], until=last
                )
                yield kinds.Narrowing(*site)


def _types_in(code: Code, item: str, offset: int) -> set[str]:
    """The types of the variables in a sum, or nothing if it may be constant or is not a sum."""
    if re.fullmatch(r"(?:thread|block)Idx\.[xyz]", item):
        return {"unsigned"}
    names = re.findall(r"[A-Za-z_]\w*", item)[:4] if _SUM.fullmatch(item) else []
    declared = [declaration(code, name, offset)[0] for name in names]
    types = {plain(each).replace("unsignedint", "unsigned") for each in declared}
    varies = any("const" not in each for each in declared)
    return types if varies and types <= _NUMBERS else set()


def _single_tokens(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(("register",)):
        if re.match(r"register\s+[\w:]+[\s*&]+\w", code.after(offset)):
            yield kinds.RegisterKeyword(*code.at(offset, word))
    for match in _GLUED_MACRO.finditer(code.text):
        if code.function_at(match.start()) or match[1].startswith("__"):
            space = code.before_text(match.end()), " "
            yield kinds.GluedMacro(*code.at(match.end(), match[1]), (space,))
    for offset, _ in code.find(("case",)):
        function = code.function_at(offset)
        jump = function and function.is_device and _SKIPPED_START.match(code.text, offset)
        if function and jump and "case" not in code.text[offset + 1 : jump.start("name")]:
            site = code.at(jump.start("name"), jump["name"])
            yield kinds.SkippedInitialiser(*site, _in_braces(code, jump, function))


def _in_braces(code: Code, case: re.Match[str], function: Function) -> tuple[kinds.Change, ...]:
    """Not where a later case may use one of this one's variables."""
    start, end = case.end("colon"), case.start() + len(case[0].rstrip())
    declared = set(_MAY_DECLARE.findall(code.text, start, end))
    depths = accumulate((c == "{") - (c == "}") for c in code.text[end : function.end])
    rest = sum(1 for _ in takewhile(lambda depth: depth >= 0, depths))
    later = re.findall(r"\w+", code.text[end : end + rest])
    if code.directive_names(start, end) or declared.intersection(later):
        return ()
    return (code.after_text(start), " {"), (code.after_text(end), " }")


def _unrolls(code: Code) -> Iterator[Fact]:
    for directive in code.directives:
        is_unroll = directive.name == "pragma" and directive.text.split()[:1] == ["unroll"]
        if is_unroll and _NO_LOOP.match(code.text, directive.end):
            anchor = "".join(code.after(directive.end).split())[:60]
            removal = code.directive_span(directive.start, directive.end), ""
            site = code.at_directive(directive, "#pragma unroll", anchor)
            yield kinds.StrayUnroll(*site, (removal,))


def _host_maths(code: Code) -> Iterator[Fact]:
    for offset, word in code.find(("min", "max", *_ONLY_ON_DEVICE)):
        function = code.function_at(offset)
        is_qualified = code.text[max(0, offset - 8) : offset].rstrip().endswith((".", "->", "::"))
        if is_qualified or not (function and offset > function.body and _on_host(code, function)):
            continue
        given = code.arguments(offset + len(word)) or []
        if word in _ONLY_ON_DEVICE and given:
            yield kinds.DeviceMathsOnHost(*code.at(offset, word))
        elif len(given) == 2 and any(_is_fraction(code, each, offset) for each in given):
            yield kinds.HostMinMax(*code.at(offset, word))


def _on_host(code: Code, function: Function) -> bool:
    """A macro before the name may mean `__device__`, and so may a declaration in a class."""
    may_be_device = macros_in(function.qualifiers) or "constexpr" in function.qualifiers
    if function.is_device or may_be_device or function.qualifiers.rstrip().endswith("::"):
        return False
    body = code.text[function.body : min(function.end, function.body + 20_000)]
    return not re.search(r"__device__|\]\s*[A-Z_]{4}|LAMBDA", body)


def _is_fraction(code: Code, argument: str, offset: int) -> bool:
    declared = declaration(code, argument, offset)[0] if argument.isidentifier() else ""
    return bool(_FRACTION.fullmatch(argument)) or plain(declared) in ("float", "double")
