"""Finds the places in C++ that the patch may edit."""

import re
from collections.abc import Iterator, Sequence

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.languages.native import clashes, early_errors, passes
from analyzer.languages.native.assembly import is_replaced
from analyzer.languages.native.code import Code
from analyzer.languages.native.preprocessor import (
    EDGE,
    ELSE,
    ENDIF,
    IF,
    NVIDIA_MACRO,
    OTHER_VENDOR,
    Arm,
)
from analyzer.sites import Assembly, Branch, Conditional, Sites
from analyzer.spans import Span

_FIRST_TOKEN = re.compile(rf"\S|[{EDGE}{IF}{ELSE}{ENDIF}]")
_GPU_CODE = re.compile(r"__(?:device|global|host|shared)__|<<<|\b(?:cuda[A-Z]|threadIdx|thrust)")
_ONLY_ERRORS = re.compile(
    r"(?:\s*+(?:\w*(?i:assert|trap|printf|abort)\w*\s*\(|return\b)[^;]*;)+\s*"
)
_ONLY_BUILT_INS = re.compile(r"(?:\s*+extern[\w\s]+\b(?:threadIdx|blockIdx|blockDim|gridDim);)+\s*")
_ASM = re.compile(
    rf'\w+(?:\s+_*(?:volatile|inline)_*)*\s*\(((?:R?""|[\s{IF}{ELSE}{ENDIF}])++)(?=[:)])'
)
_OWN_MACRO = re.compile(r"\b(?!defined\b)[A-Za-z_]\w*")
_OPERAND = re.compile(r'[\s,:]*+((?:""|\w+)\s*\()')
_CLOBBERS = re.compile(r'(?:[\s,:]|"")*+\)')
_END_OF_LINE = re.compile(r"\s*;[ \t]*(?=\n)")
_RESERVED = (
    "__", "offramp_", "cu", "CU", "nv", "NV", "nccl", "warpSize", "thrust", "cooperative_groups",
    "min", "max", "umin", "umax", "llm", "ullm", "atomic", "half", "htanh", "h2tanh", "make_",
    "fdivide", "Cub", "Warp", "Lane", "rsqrt", "rcbrt", "sinpi", "cospi", "sincos", "normcdf",
    "erfinv", "pow", "MASK",
)  # fmt: skip
_NEVER_SIMPLE = ("tensor-core", "hopper")
_WORD = re.compile(r"\w+")
_ENDING = re.compile(r"\(\s*+([A-Z][a-z]\w++)\s*+\(")
_INLINE = {"inline", "static", "__inline__", "__forceinline__"}
_NO_VALUE = re.compile(r"(?:defined[\s(]*|#\s*)\Z")
_STATUS_TYPES = (
    "cudaError", "cudaError_t", "cudaError_enum", "CUresult", "cublasStatus_t", "cufftResult",
    "cufftResult_t",
)  # fmt: skip
_SCOPED = re.compile(r"(\w+::)(\w+)")
_PRAGMA_BODY = re.compile(r"\s*\w+\s+(#\s*pragma\s+((?:unroll|hd_|nv_)[\w ]*?))\s*")
_HAS_INCLUDE = re.compile(r'__has_include\s*\(\s*[<"]([\w./]+)[>"]\s*\)')
_CHEVRONS = re.compile(r"^<\s*<\s*<|>\s*>\s*>$")


def find(code: Code, facts: Sequence[Fact], embedded: Sequence[Fact]) -> Sites:
    seen = set(map(type, facts))
    tested = {word for arm in code.arms for word in _WORD.findall(arm.condition)}
    return Sites(
        top=_top(code),
        words=sorted(word for word in code.words if word.startswith(_RESERVED))
        + ["operator"] * clashes.has_vector_operators(code),
        in_strings=frozenset(fact.line for fact in embedded),
        conditionals=list(_conditionals(code)),
        assembly=list(_assembly(code, facts)) if kinds.Ptx in seen else [],
        early_errors=list(early_errors.find(code)),
        one_sided=list(passes.find(code)),
        overloads=list(clashes.find(code)),
        vector_aliases=clashes.vector_aliases(code),
        chevrons=list(_chevrons(code, facts)) if kinds.SpacedLaunch in seen else [],
        switches=sorted(filter(OTHER_VENDOR.search, tested)),
        endings=sorted(set(_ENDING.findall(code.text))),
        arch_values=list(_arch_values(code)),
        status_scopes=list(_status_scopes(code)),
        pragmas=list(_pragmas(code)),
        header_tests=list(_header_tests(code)),
    )


def _holds_line_numbers(code: Code) -> bool:
    """Then a line that moved would change a constant in what nvcc emits."""
    return not code.words.isdisjoint(("assert", "__LINE__"))


def _after_include_guard(code: Code) -> int:
    opening = code.directives[:2]
    if code.arms and not code.arms[0].condition and code.arms[0].start == opening[0].start:
        last = opening[-1]
    elif opening and opening[0].text.split() == ["once"]:
        last = opening[0]
    else:
        return 0
    return 0 if code.text[: last.start].strip() else last.end + 1


def _top(code: Code) -> Span:
    first = _FIRST_TOKEN.search(code.text, _after_include_guard(code))
    if first is None:
        return Span(1, 1, 1, 1)
    line = code.line_at(first.start())
    text = code.source.text
    start = len(text) - len(text.split("\n", line - 1)[-1])  # Without indexing every line.
    if (comment := text.rfind("*/", start, code.source_offset(first.start()))) >= 0:
        return code.source.span(comment + 2, comment + 2)
    if _holds_line_numbers(code) and text[start - 2 : start] == "\n\n":
        return code.source.span(start - 1, start)
    return code.source.span(start, start)


def _conditionals(code: Code) -> Iterator[Conditional]:
    for arm in code.arms:
        if arm is arm.chain[0] and any(NVIDIA_MACRO.search(a.condition) for a in arm.chain):
            branches = [_branch(code, other) for other in arm.chain]
            in_function = code.function_at(arm.start) is not None
            marks = [_defined_as(code, other) for other in arm.chain]
            for_both = marks[0] == {"__host__", "__device__"}
            for_device = marks == [{"__device__"}, set()]
            yield Conditional(branches, arm.outer, in_function, for_both, for_device)


def _defined_as(code: Code, arm: Arm) -> set[str] | None:
    """The words in the bodies of an arm's macros, if it has no other directives."""
    words = set(code.text[arm.body : min(arm.end, arm.body + 2000)].split()) - _INLINE
    return words if code.directive_names(arm.body, arm.end) == {"define"} else None


def _arch_values(code: Code) -> Iterator[tuple[Span, str]]:
    for offset, word in code.find(("__CUDA_ARCH__",)):
        if not _NO_VALUE.search(code.text, max(0, offset - 20), offset):
            yield code.span(offset, offset + len(word)), code.guard_at(offset)


def _status_scopes(code: Code) -> Iterator[tuple[Span, str]]:
    for offset, _ in code.find(_STATUS_TYPES):
        if match := _SCOPED.match(code.text, offset):
            start = offset - 2 * code.text.endswith("::", 0, offset)
            yield code.span(start, match.end(1)), match[2]


def _pragmas(code: Code) -> Iterator[tuple[Span, str, str]]:
    for directive in code.directives:
        if directive.name == "define" and (match := _PRAGMA_BODY.fullmatch(directive.text)):
            start = directive.end - len(directive.text)
            span = code.span(start + match.start(1), start + match.end(1))
            yield span, f'_Pragma("{match[2]}")', code.guard_at(directive.start)


def _header_tests(code: Code) -> Iterator[tuple[Span, str]]:
    """Not in an `#if` that provides for another vendor by itself."""
    for arm in code.arms:
        if "__has_include" in arm.condition and not any(
            OTHER_VENDOR.search(other.condition.upper()) for other in arm.chain[:20]
        ):
            start, end = code.source.offsets(code.directive_span(arm.start, arm.body))
            for test in _HAS_INCLUDE.finditer(code.source.text, start, end):
                yield code.source.span(*test.span()), test[1]


def _branch(code: Code, arm: Arm) -> Branch:
    span = code.directive_span(arm.start, arm.body)
    start, end = code.source.offsets(span)
    written = code.source.text[start:end]
    return Branch(span, written, arm.condition, code.line_at(arm.end), _content(code, arm))


def _content(code: Code, arm: Arm) -> str:
    body = code.text[arm.body : min(arm.end, arm.body + 2000)]
    directives = code.directive_names(arm.body, arm.end) - {"if", "ifdef", "else", "elif", "endif"}
    if _ONLY_BUILT_INS.fullmatch(body):
        return "built-ins"
    if _GPU_CODE.search(body) or "include" in directives:
        return "gpu"
    if directives == {"error"} or _ONLY_ERRORS.fullmatch(body):
        return "error"
    if "_Pragma" in body or "#pragma" in body or (directives == {"pragma"} and not body.strip()):
        return "pragmas"
    if not directives.isdisjoint(("define", "undef")) and ";" not in body:
        return "macros"
    return "code" if body.strip() else "nothing"


def _assembly(code: Code, facts: Sequence[Fact]) -> Iterator[Assembly]:
    text = code.text
    hard = {f.line for f in facts if isinstance(f, kinds.Ptx) and f.family in _NEVER_SIMPLE}
    for offset, _ in code.find(("asm", "__asm__", "__asm")):
        if code.line_at(offset) in hard or is_replaced(code, offset):
            continue
        head = _ASM.match(text, offset)
        if not head or not (template := _template(code, *head.span(1))):
            continue
        operands, position = [], head.end()
        while operand := _OPERAND.match(text, position):
            position = code.item_ranges(operand.end(), operand.end() + 500)[-1][1]
            start, end = code.source.offsets(code.span(operand.end(), position))
            operands.append((code.strings.get(operand.start(1), ""), code.source.text[start:end]))
            position += 1
        tail = _CLOBBERS.match(text, position)
        if not tail or code.directive_names(head.end(), tail.end()):
            continue
        before = text[text.rfind("\n", 0, offset) + 1 : offset]
        rest = _END_OF_LINE.match(text, tail.end())
        stands_alone = rest and not before.strip(" \t") and not code.in_macro(offset)
        end = code.source_offset(rest.end() if rest else tail.end())
        has_branches = code.directive_names(offset, head.end())  # No macro's argument may.
        takes_lines = stands_alone and (has_branches or not _holds_line_numbers(code))
        indent = _indent(code, offset) if takes_lines else None
        if has_branches and indent is None:
            continue
        yield Assembly(
            code.span(offset, tail.end()),
            template,
            operands,
            code.guard_at(offset),
            indent,
            code.source.span(end, end),
        )


def _template(code: Code, start: int, end: int) -> str:
    """Where an `#if` chooses by GPU or toolkit, the plain instructions of its `#else`."""
    strings = []
    arms = code.arms if code.directive_names(start, end) else ()
    for arm in (arm for arm in arms if start <= arm.start < end and arm.condition):
        if arm.chain[-1].condition or _OWN_MACRO.search(NVIDIA_MACRO.sub("", arm.condition)):
            return ""
        strings += code.strings_in(start, arm.start)
        start = arm.end
    return "".join(strings + code.strings_in(start, end))


def _indent(code: Code, offset: int) -> str | None:
    """None if a comment stands before the statement."""
    before = code.source.text[
        code.source.starts[code.line_at(offset) - 1] : code.source_offset(offset)
    ]
    return None if before.strip() else before


def _chevrons(code: Code, facts: Sequence[Fact]) -> Iterator[tuple[Span, str]]:
    for span in (fact.span for fact in facts if type(fact) is kinds.SpacedLaunch and fact.span):
        start, end = code.source.offsets(span)
        for match in _CHEVRONS.finditer(code.source.text[start:end]):
            if len(match[0]) > 3:
                plain = match[0][0] * 3 + "\n" * match[0].count("\n")
                yield code.source.span(start + match.start(), start + match.end()), plain
