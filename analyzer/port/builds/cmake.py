"""Adds `-DUSE_HIP=ON` to a CMake project. A generated module does the work: see `hip.cmake`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from analyzer.knowledge.targets import Target
from analyzer.languages.cmake import TOKEN
from analyzer.port.builds import flags
from analyzer.port.builds.needs import Needs
from analyzer.report import Edit
from analyzer.spans import Lines

MODULE = "hip.cmake"
HOW = "cmake -DUSE_HIP=ON (CMAKE_HIP_COMPILER and CMAKE_HIP_ARCHITECTURES choose clang and the GPU)"
_INCLUDED = re.compile(rf"/offramp\d*/{MODULE}\)")  # A project may have a hip.cmake of its own.
_CHECKS = ("check_compiler_flag", "check_linker_flag")
_LIST_OF_LANGUAGES = re.compile(r"\w*(?:LANGUAGES|LANGS)", re.IGNORECASE)
_MOST_PROJECTS = 10
_PACKAGES = ("CUDA", "CUDATOOLKIT", "THRUST", "CUB", "CCCL", "NCCL")
_RUNS_NVCC = re.compile(r"_NVCC_EXECUTABLE}|\bcuda_(?:compile_|wrap_srcs)", re.IGNORECASE)


class _Command(NamedTuple):
    name: str
    start: int
    end: int
    arguments: list[tuple[int, str]]


class Script:
    """One CMake file."""

    def __init__(self, text: str) -> None:
        self._lines = Lines(text)
        commands = list(_commands(text))
        self._projects = [command for command in commands if command.name == "project"]
        self._first = commands[0].start if commands else 0
        self._changes = [change for command in commands for change in _changes(command)]

    @property
    def has_project(self) -> bool:
        return bool(self._projects)

    @property
    def uses_cuda(self) -> bool:
        return bool(self._changes)

    def edits(self) -> list[Edit]:
        return [Edit(self._lines.span(start, end), new) for start, end, new in self._changes]

    def includes(self, module: str) -> list[Edit]:
        """Of the module at this relative path. Each branch of an `if` may name the project."""
        include = f"include(${{CMAKE_CURRENT_LIST_DIR}}/{module})"
        first_change = self._changes[0][0] if self._changes else len(self._lines.text)
        if not self._projects or first_change < self._projects[0].start:
            return [Edit(self._lines.span(self._first, self._first), f"{include}\n")]
        return [self._beside(project, include) for project in self._projects[:_MOST_PROJECTS]]

    def _beside(self, project: _Command, include: str) -> Edit:
        span = self._lines.span
        if any(_changes(project)):
            return Edit(span(project.start, project.start), f"{include}\n")
        # After it, the module can enable HIP for every folder below.
        end = self._lines.starts[span(project.end, project.end).line] - 1
        rest = self._lines.text[project.end : end].strip()
        end = end if not rest or (rest.startswith("#") and "[[" not in rest) else project.end
        return Edit(span(end, end), f"\n{include}" + "\n" * (end == project.end and bool(rest)))


def is_patched(text: str) -> bool:
    return bool(_INCLUDED.search(text))


def runs_nvcc(text: str) -> bool:
    """Whether commands of the project's own may run it, by a name that the module sets."""
    return bool(_RUNS_NVCC.search(text))


def module(target: Target, needs: Needs) -> str:
    counterparts = flags.COUNTERPARTS | {"toolkit": ""}
    return flags.filled(
        MODULE,
        ARCH=[target.arch],
        AS_HIP=needs.as_hip,
        LINKED=['"${HIP_RUNTIME_LIBRARY}"', *needs.libraries],
        DEFINED=["__HIP_PLATFORM_AMD__", *needs.macros],
        LIBRARIES=(f"{old}={new}" for old, new in counterparts.items()),
        RENAMED=(f'"{old} {new}"' for old, new in flags.RENAMED.items()),
        DROPPED_WITH_VALUE=flags.DROPPED_WITH_VALUE,
        DROPPED=flags.DROPPED,
        LIKE_NVCC=flags.LIKE_NVCC,
    )


def _commands(text: str) -> Iterator[_Command]:
    depth, command = 0, _Command("", 0, 0, [])
    for token in TOKEN.finditer(text):
        if token[0] == "\n" or token["comment"]:
            continue
        depth += (token[0] == "(") - (token[0] == ")" and depth > 0)
        if depth:
            command.arguments.append((token.start(), token[0]))
        elif token[0] == ")":
            yield command._replace(end=token.end(), arguments=command.arguments[1:])
        else:
            command = _Command(token[0].lower(), token.start(), 0, [])


def _languages(command: _Command) -> list[tuple[int, str]]:
    """The arguments that name languages."""
    name, words = command.name, command.arguments
    if name == "enable_language":
        return words
    if name in _CHECKS:
        return words[:1]
    if name in ("set", "list"):
        variable = words[name == "list" :][:1]
        is_wanted = variable and _LIST_OF_LANGUAGES.fullmatch(variable[0][1])
        return words[1 + (name == "list") :] if is_wanted else []
    return words[1:] if name == "project" else []  # Its first argument is its name.


def _changes(command: _Command) -> Iterator[tuple[int, int, str]]:
    words = command.arguments
    for start, word in _languages(command):
        if word.strip('"') == "CUDA":
            yield start, start + len(word), "${GPU_LANGUAGE}"
    if command.name == "find_package" and words and words[0][1].strip('"').upper() in _PACKAGES:
        yield command.start, command.start + len(command.name), "find_gpu_package"
    elif command.name == "find_library" and any(flags.is_library(word) for _, word in words[1:3]):
        yield command.start, command.start + len(command.name), "find_gpu_library"
    elif command.name == "include" and words and words[0][1] in ("FindCUDA", "FindCUDAToolkit"):
        package = words[0][1].removeprefix("Find")
        yield command.start, command.end, f"find_gpu_package({package})"
