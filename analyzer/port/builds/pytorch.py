"""Fixes the options of a PyTorch extension. ROCm's PyTorch renames its sources, but not these."""

import ast
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator

from analyzer.port.builds import flags
from analyzer.report import Edit
from analyzer.spans import Lines, Span

HOW = "install PyTorch for ROCm, and build the extension as before"

_FUNCTION = '''\
def gpu_options(options, gpu_only=False):
    """Written by `offramp port`. With PyTorch for ROCm, Clang gets these in place of nvcc's."""
{imports}    import torch

    if not torch.version.hip:
        return options
    if not gpu_only:
        if not isinstance(options, dict):
            options = {{"cxx": options or [], "nvcc": options}}
        return {{**options, "nvcc": gpu_options(options.get("nvcc"), gpu_only=True)}}
    options = list(options or [])
{translation}    # Without these, Clang miscompiles code that nvcc forgives.
    more = "{like_nvcc}"
    return options + more.split()


'''
_TRANSLATION = """\
    text = "\\0" + "\\0".join(options) + "\\0"
    for old, new in (
{}
    ):
        text = re.sub(old, new, text)
    options = [option for option in text.split("\\0") if option]
"""
# Each keyword that takes options, with the end of the call that goes around its value
_ENDS = {"extra_compile_args": ")", "extra_cuda_cflags": ", gpu_only=True)"}
_WITHOUT_OPTIONS = {
    "CUDAExtension": "extra_compile_args=gpu_options({})",
    "load": "extra_cuda_cflags=gpu_options([], gpu_only=True)",
}
_FOR_THE_CPU = ("CppExtension", "Extension", "Pybind11Extension")


def edits(text: str, builds: Collection[int]) -> list[Edit]:
    """Wraps the options of each extension. `builds` are the lines that name one of PyTorch's."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    lines, left = Lines(text), {*_FOR_THE_CPU, *_takers(tree)}
    found = [(top, edit) for top in tree.body for edit in _edits(top, lines, builds, left)]
    if not found or re.search(r"\bgpu_options\b", text):
        return []
    first = found[0][0]
    line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
    while line > 1 and text.startswith("#", lines.starts[line - 2]):
        line -= 1
    if text[lines.starts[first.lineno - 1] :][: first.col_offset].strip():
        return []
    return [Edit(Span(line, 1, line, 1), _function(text)), *(edit for _, edit in found)]


def _function(text: str) -> str:
    rules = textwrap.indent("\n".join(_rules(text)), " " * 8)
    return _FUNCTION.format(
        imports=rules and "    import re\n\n",
        translation=rules and _TRANSLATION.format(rules),
        like_nvcc=" ".join(flags.LIKE_NVCC),
    )


def _edits(
    statement: ast.stmt, lines: Lines, builds: Collection[int], left: Collection[str]
) -> Iterator[Edit]:
    """`left` names the functions whose options are not wrapped."""
    for call in (node for node in ast.walk(statement) if isinstance(node, ast.Call)):
        name = getattr(call.func, "id", "") or getattr(call.func, "attr", "")
        given = [word for word in call.keywords if word.arg in _ENDS]
        for word in given if name not in left else ():
            start, end = _offsets(word.value, lines)
            yield Edit(lines.span(start, start), "gpu_options(")
            yield Edit(lines.span(end, end), _ENDS[word.arg or ""])
        is_build = name in _WITHOUT_OPTIONS and call.func.end_lineno in builds
        if is_build and not given and _takes_more(call):
            yield _one_more(call, _WITHOUT_OPTIONS[name], lines)


def _takers(tree: ast.Module) -> Iterator[str]:
    """The file's own functions that take options. They count on the shape that those have now."""
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if any(each.arg in _ENDS for each in (*function.args.args, *function.args.kwonlyargs)):
            yield function.name


def _takes_more(call: ast.Call) -> bool:
    """Not where the options may be among what is unpacked, or given by position."""
    is_starred = any(isinstance(value, ast.Starred) for value in call.args)
    names = [word.arg for word in call.keywords]
    return bool(call.args or names) and len(call.args) < 4 and not is_starred and all(names)


def _one_more(call: ast.Call, argument: str, lines: Lines) -> Edit:
    if call.keywords:
        _, end = _offsets(call.keywords[-1], lines)
        return Edit(lines.span(end, end), f", {argument}")
    # The last argument may stand in brackets, which are not part of its node.
    start, end = _offsets(call.args[-1], lines)[1], _offsets(call, lines)[1] - 1
    has_comma = "," in re.sub("#.*", "", lines.text[start:end])
    return Edit(lines.span(end, end), argument if has_comma else f", {argument}")


def _offsets(node: ast.expr | ast.keyword, lines: Lines) -> tuple[int, int]:
    def offset(line: int, column: int) -> int:  # Python counts columns in bytes.
        start = lines.starts[line - 1]
        return start + len(lines.text[start : start + column].encode()[:column].decode())

    last = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
    return offset(node.lineno, node.col_offset), last


def _rules(text: str) -> Iterator[str]:
    """A pattern and its replacement, for each option that the file names."""

    def named(names: tuple[str, ...]) -> str:
        return "|".join(name for name in names if f"-{name}" in text)

    for old, new in flags.RENAMED.items():
        name, value = old.split("=")
        if f"-{name}" in text and value in text:
            yield rf'(r"\x00--?{name}[= \x00]{value}", "\0{new}"),'
    if names := named(flags.DROPPED_WITH_VALUE):
        yield rf'(r"\x00--?({names})[= \x00][^\x00]*", ""),'
    if names := named(flags.DROPPED):
        yield rf'(r"\x00--?({names})(?=\x00)", ""),'
    if names := named(flags.FOR_THE_HOST):
        split = r"""lambda found: re.sub("^|[ ,'\"]", "\0", found[2])"""
        yield rf'(r"\x00--?({names})[= \x00]([^\x00]*)", {split}),'
    if "std=c++11" in text or "std=c++14" in text:
        yield r'(r"--?std=c\+\+1[14]", "-std=c++17"),'
    if "__CUDA_NO_HALF" in text:
        yield '("-U__CUDA_NO_HALF", "-U__HIP_NO_HALF"),'
