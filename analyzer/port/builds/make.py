"""Adds `USE_HIP=1` to a Makefile. A word that is NVIDIA's becomes `$(if $(ON_HIP),new,old)`.

nvcc's options stay, since the script that takes its place translates them. Libraries and folders
change, since the host's compiler may be given those too.
"""

import re
from collections.abc import Iterator

from analyzer.knowledge.targets import Target
from analyzer.port.builds import flags
from analyzer.port.builds.needs import Needs
from analyzer.report import Edit
from analyzer.spans import Lines

HOW = (
    "make USE_HIP=1, from a clean tree (HIPCC, ROCM_PATH and HIP_ARCH choose the compiler, its "
    "folder and the GPU)"
)

_SWITCH = """\
# `make USE_HIP=1` builds for AMD GPUs.
ON_HIP := $(filter 1 ON,$(USE_HIP))
ROCM_PATH ?= /opt/rocm
"""
_COMPILER = "$(HIP_COMPILER)"
# The GPU is on the command line, so that a build's log says what it proves.
_SCRIPT = """\
HIP_ARCH ?= {arch}
HIP_COMPILER := bash '$(abspath $(dir $(lastword $(MAKEFILE_LIST))){path})' --offload-arch=$(HIP_ARCH)
"""  # noqa: E501
# Last, so that it adds to whatever the Makefile has set.
_HOST_COMPILERS = """
ifneq ($(ON_HIP),)
override CC += -D__HIP_PLATFORM_AMD__{defines} -I$(ROCM_PATH)/include
override CXX += -D__HIP_PLATFORM_AMD__{defines} -I$(ROCM_PATH)/include
export LIBRARY_PATH := $(ROCM_PATH)/lib$(addprefix :,$(LIBRARY_PATH))
endif
"""
_CHOICE = "$(if $(ON_HIP),"
_USES_HOST_COMPILER = re.compile(r"\$[({](?:CC|CXX)[)}]")
_LEADING_COMMENT = re.compile(r"(?:#.*\n)++\n|#!.*\n|")
_STATEMENT = re.compile(r"^(?:[^\n\\#]|\\.)++", re.MULTILINE | re.DOTALL)
_NO_COMMAND = re.compile(r"\s*(?:else\s+)?(?:ifn?(?:eq|def)|-?include|@?echo|@?printf)\b")
_RULE = re.compile(r"[^\t=:][^=:]*:(?![^;]*=)")
_REFERENCE = r"\$\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*+\))*+\))*+\)|\$\{\w++\}"
_QUOTED = r""""[^"()\n]*+(?:(?<=\$)\(\w++\)[^"()\n]*+)*+"|'[^'()\n]*+'"""
_PART = rf"""(?:{_REFERENCE}|{_QUOTED}|[^\s(),;"'\\])"""
_WORD = re.compile(
    rf"""(?<==)[ \t]*+
      (?P<found>(?P<mark>"?)\$\(shell\ (?:which|command\ -v)\ nvcc[^()\n]*+\)(?P=mark))
    | \$\((?:shell|info|warning|error|wildcard)\ (?:[^()]|{_REFERENCE})*+\)
    | (?<![^\s=,@])(?:
        (?P<compiler>(?P<quote>"?)(?:(?:{_REFERENCE}|{_QUOTED}|[\w./-])*?/)?nvcc(?P=quote))
      | -l(?P<library>{"|".join(flags.COUNTERPARTS)})(?:_static)?
      | (?P<folder>-[IL][ \t]*+(?={_PART}*?(?:/cuda[\d.-]*+/|\$[({{]\w*?CUDA)){_PART}++)
    )(?![^\s),;])""",
    re.VERBOSE,
)
_LONGEST_STATEMENT = 20_000


def edits(text: str, script: str, target: Target, needs: Needs) -> list[Edit]:
    """There are none unless the file names nvcc, or a library or folder of the toolkit's.

    `script` is the relative path of what runs in nvcc's place.
    """
    lines = Lines(text)
    found = [Edit(lines.span(start, end), new) for start, end, new in _replacements(text)]
    comment = _LEADING_COMMENT.match(text)
    top = comment.end() if comment else 0
    if found and _USES_HOST_COMPILER.search(text):
        ending = "\n" * (not text.endswith("\n")) + _HOST_COMPILERS.format(defines=needs.defines)
        found.append(Edit(lines.span(len(text), len(text)), ending))
    runs_script = any(_COMPILER in edit.text for edit in found)
    switch = f"{_SWITCH}{_SCRIPT.format(arch=target.arch, path=script) * runs_script}\n"
    return found and [Edit(lines.span(top, top), switch), *found]


def is_patched(text: str) -> bool:
    return _CHOICE in text


def switches(line: str, word: str) -> bool:
    """Whether an earlier patch keeps this word of a line from HIP's build."""
    rest = re.sub(_REFERENCE, lambda one: "" if one[0].startswith(_CHOICE) else one[0], line)
    return word in line and word not in rest


def _replacements(text: str) -> Iterator[tuple[int, int, str]]:
    for statement in _STATEMENT.finditer(text):
        code = statement[0]
        if len(code) > _LONGEST_STATEMENT or _NO_COMMAND.match(code) or _RULE.match(code):
            continue
        runs: list[tuple[int, int, list[str]]] = []
        for word in _WORD.finditer(text, *statement.span()):
            if (new := _for_hip(word)) is None:
                continue
            start, end = word.span("found" if word["found"] else 0)
            if runs and text[runs[-1][1] : start] == " ":
                runs[-1] = (runs[-1][0], end, [*runs[-1][2], new])
            else:
                runs.append((start, end, [new]))
        for start, end, words in runs:
            new = " ".join(dict.fromkeys(filter(None, words)))
            yield start, end, f"{_CHOICE}{new},{text[start:end]})"


def _for_hip(word: re.Match[str]) -> str | None:
    """None for a word that is to stay."""
    if word["compiler"] or word["found"]:
        is_a_choice = word.string[word.start() - 1 : word.start()] == ","
        return None if is_a_choice and not word["found"] else _COMPILER
    if word["library"]:
        counterpart = flags.COUNTERPARTS[word["library"]]
        return counterpart and f"-l{counterpart}"
    if folder := word["folder"]:
        # The old one stays, in case it is the project's own.
        rocm = (
            "-D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include"
            if folder[1] == "I"
            else "-L$(ROCM_PATH)/lib"
        )
        return f"{rocm} {folder}" if "$" in folder else rocm
    return None
