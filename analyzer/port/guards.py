"""Edits the `#if` lines that test nvcc's macros, which HIP leaves undefined.

HIP is given the branches of one NVIDIA GPU and toolkit: the newest whose code it can build. Where
a fast path needs tensor cores, it so takes the project's own path for older GPUs, in every file
that is compiled with it.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache

from analyzer import kinds
from analyzer.languages.native.preprocessor import NVIDIA_MACRO, OTHER_VENDOR
from analyzer.linking.expressions import Value, evaluate
from analyzer.linking.includes import backward, closure, forward
from analyzer.linking.macros import definitions
from analyzer.linking.repository import File
from analyzer.port.conditions import COMPILER, DEVICE, Nvcc, extend, unextended
from analyzer.port.draft import Draft
from analyzer.report import Edit, Finding
from analyzer.sites import Branch, Conditional

_ARCHS = (800, 750, 700, 610)
_VERSIONS = (12000, 11000, 10020, 9020)
_NEWEST = Nvcc(_ARCHS[0], _VERSIONS[0])
_RULES = ("cuda-arch-guard", "compiler-guard", "version-check")
_DIRECTIVE = re.compile(r"(#\s*)(if|elif)(n?def)?\b(.*)", re.DOTALL)
_THE_ARCH = re.compile(r"\(? ?(?:__CUDA_ARCH__|OFFRAMP_CUDA_ARCH\(\d+\)) ?\)?")
_CODE = ("code", "gpu")
_EMPTY = ("error", "nothing")
_LONGEST_CHAIN = 8


class Guards:
    def __init__(
        self, draft: Draft, files: Collection[File], lacks: Callable[[File, Finding], bool]
    ):
        """`files` are those to edit. `lacks` tells the findings that will not compile even then."""
        self._draft = draft
        self._definitions = draft.repository.derive(definitions)
        self.holds = cache(self._holds)
        self._obstacles = {file: list(self._find_obstacles(file, lacks)) for file in files}
        self._chosen = self._choose()

    def reaches(self, file: File, guard: str) -> bool:
        """Whether the patched build for HIP may compile a line."""
        if file not in self._obstacles:
            return bool(self._draft.engine.macros.holds(guard)) and not NVIDIA_MACRO.search(guard)
        nvcc = self._nvcc(file)
        return not guard or any(self.holds(guard, nvcc, device) is not False for device in (1, 0))

    def edit(self, file: File, is_translated: bool) -> None:
        for conditional in file.sites.conditionals if file.sites else ():
            if not self._is_wanted(file, conditional):
                continue
            if self._stays_empty(file, conditional):
                branch = conditional.branches[0]
                self._replace(file, branch, lambda old: f" ({old.strip()}) || {DEVICE}", safe=False)
                continue
            first = conditional.branches[0]
            if first.content == "built-ins":  # HIP declares them in both passes, as other types.
                self._replace(file, first, lambda old: f" ({old.strip()}) && !{COMPILER}")
                continue
            # Clang checks a kernel's calls in its pass for the host too.
            if conditional.marks_functions and self._is_for_device(file, first):
                self._replace(file, first, lambda old: f"{old.rstrip()} || {COMPILER}")
                continue
            if conditional.marks_for_device and self._is_for_device(file, first):
                self._mark_for_both(file, first)
                continue
            for branch in conditional.branches:
                # PyTorch renames __CUDACC__ by itself.
                if _macros(branch) - ({"__CUDACC__"} if is_translated else set()):
                    self._replace(file, branch, lambda old: extend(old, self._nvcc(file)))

    def arch(self, file: File) -> int:
        """What `__CUDA_ARCH__` stands for on HIP."""
        return self._nvcc(file).arch

    def is_only_in_pass(self, file: File, guard: str, on_device: bool) -> bool:
        """Whether HIP may compile a line in this one of its passes, and never in the other."""
        this, other = (self.holds(guard, self._nvcc(file), on) for on in (on_device, not on_device))
        return self.reaches(file, guard) and this is not False and other is False

    def _is_for_device(self, file: File, branch: Branch) -> bool:
        passes = [self.holds(branch.condition, self._nvcc(file), device) for device in (1, 0)]
        return passes == [True, False]

    def _mark_for_both(self, file: File, branch: Branch) -> None:
        """nvcc sees a device function in one pass and a host function in the other."""
        lines = range(branch.directive.line, branch.end_line)
        macros = [fact for fact in file.of(kinds.Macro) if fact.line in lines]
        both = (
            f"#define {fact.symbol} {fact.body.replace('__device__', '__host__ __device__')}"
            for fact in macros
        )
        head = "\n".join((f" {COMPILER}", *both, "#elif"))
        self._replace(file, branch, lambda old: head + old)

    def _nvcc(self, file: File) -> Nvcc:
        return self._chosen.get(file.path, _NEWEST)

    def _holds(self, guard: str, nvcc: Nvcc, on_device: int = 1, depth: int = 0) -> bool | None:
        """As `Macros.holds`, but with nvcc's macros, and those that are defined from them."""
        macros = self._draft.engine.macros

        def defined(name: str) -> Value:
            if (known := nvcc.value(name, bool(on_device))) is not None:
                return int(known > 0)
            if name == "__HIP_DEVICE_COMPILE__":
                return on_device
            guards = [fact.guard for _, fact in self._definitions.get(name, ())[:10]]
            if depth < _LONGEST_CHAIN and guards and all(map(NVIDIA_MACRO.search, guards)):
                answers = {self.holds(guard, nvcc, on_device, depth + 1) for guard in guards}
                return 1 if True in answers else None if None in answers else 0
            return macros.defined(name)

        def value(name: str) -> Value:
            if any(_THE_ARCH.fullmatch(f.body) for _, f in self._definitions.get(name, ())[:10]):
                name = "__CUDA_ARCH__"
            known = nvcc.value(name, bool(on_device))
            if known is None and defined(name) == 0:
                return 0
            return known if known is not None else 1 if macros.holds(name) else None

        result = evaluate(guard, value, defined)
        return None if result is None else bool(result)

    def _find_obstacles(
        self, file: File, lacks: Callable[[File, Finding], bool]
    ) -> Iterator[tuple[int, str]]:
        """The line and guard of each such finding that a guard could avoid."""
        lines = {f.line for f in self._draft.reports[file.path].findings if lacks(file, f)}
        if lines:
            guarded = (fact for fact in file.facts if fact.guard and fact.line in lines)
            yield from {(fact.line, unextended(fact.guard)) for fact in guarded}

    def _choose(self) -> dict[str, Nvcc]:
        preferring: dict[Nvcc, list[str]] = {}
        for file, obstacles in self._obstacles.items():
            guards = {guard for _, guard in obstacles}
            if guards and (best := self._best(file, guards)) != _NEWEST:
                preferring.setdefault(best, []).append(file.path)
        chosen: dict[str, Nvcc] = {}
        repository = self._draft.repository
        for nvcc, paths in preferring.items():
            for path in closure(
                closure(paths, repository.derive(backward)), repository.derive(forward)
            ):
                chosen[path] = Nvcc(*map(min, chosen.get(path, nvcc), nvcc))
        files = repository.files
        return {path: nvcc for path, nvcc in chosen.items() if not self._empties(files[path], nvcc)}

    def _empties(self, file: File, nvcc: Nvcc) -> bool:
        """Whether a function or file would build and do nothing, which is worse than an error."""

        def may_hold(condition: str, build: Nvcc) -> bool:
            return self.holds(unextended(condition) or "1", build) is not False

        def has_code(conditional: Conditional, build: Nvcc) -> bool:
            branches = conditional.branches
            taken = (b for b in branches if may_hold(b.condition, build))
            return next((branch.content for branch in taken), "nothing") in _CODE

        return any(
            may_hold(conditional.guard, nvcc)
            and has_code(conditional, _NEWEST)
            and not has_code(conditional, nvcc)
            for conditional in _essential(file, [at for at, _ in self._obstacles.get(file, ())])
        )

    def _best(self, file: File, guards: set[str]) -> Nvcc:
        """The newest build that empties nothing, and reaches the fewest of these guards."""

        def reached(nvcc: Nvcc) -> tuple[bool, int]:
            count = sum(self.holds(guard, nvcc) is not False for guard in guards)
            return self._empties(file, nvcc), count

        if not any(reached(_NEWEST)):
            return _NEWEST
        best = min((_NEWEST._replace(arch=arch) for arch in _ARCHS), key=reached)
        return min((best._replace(version=version) for version in _VERSIONS), key=reached)

    def _is_wanted(self, file: File, conditional: Conditional) -> bool:
        branches = conditional.branches
        contents = {branch.content for branch in branches}
        macros = set().union(*map(_macros, branches))
        if not self.reaches(file, conditional.guard) or contents <= {"pragmas", "nothing"}:
            return False
        if any(OTHER_VENDOR.search(branch.condition) for branch in branches):
            return False
        # A library that names the compiler is mostly working around one of nvcc's faults.
        if (
            file.scope == "vendored"
            and "gpu" not in contents
            and macros <= {"__CUDACC__", "__NVCC__"}
        ):
            return False
        # One that has its own macros for each compiler must not be told that HIP is nvcc.
        if (file.scope == "vendored" or "macros" in contents) and _knows_hip(file):
            return False
        return not self._turns_on_an_obstacle(file, conditional)

    def _turns_on_an_obstacle(self, file: File, conditional: Conditional) -> bool:
        """Whether the edit would swap a fallback that builds for code that cannot."""
        *firsts, last = conditional.branches
        if last.condition or not conditional.in_function or last.content in _EMPTY:
            return False
        start, end = firsts[0].directive.line, last.directive.line
        return not firsts[0].condition.startswith("!") and any(
            start < line < end and self.holds(guard, self._nvcc(file)) is not False
            for line, guard in self._obstacles[file]
        )

    def _stays_empty(self, file: File, conditional: Conditional) -> bool:
        """Whether code that HIP could build is kept for other GPUs, with nothing in its place."""
        first, *others = conditional.branches
        return (
            conditional.in_function
            and "__CUDA_ARCH__" in first.condition
            and "<" not in first.condition
            and first.content in _CODE
            and all(not other.condition and other.content in _EMPTY for other in others)
            and not self.reaches(file, first.condition)
            and not any(
                first.directive.line < at < first.end_line for at, _ in self._obstacles[file]
            )
        )

    def _replace(
        self, file: File, branch: Branch, change: Callable[[str], str | None], safe: bool = True
    ) -> None:
        if "\ufffd" in branch.written or not (parts := _DIRECTIVE.fullmatch(branch.written)):
            return
        mark, keyword, short_form, condition = parts.groups()
        condition = f" {branch.condition}" if short_form else condition
        if (changed := change(condition)) and changed != condition:
            line = branch.directive.line
            fixes = self._draft.findings_at(file, range(line, line + 1), _RULES)
            self._draft.add(
                file, [Edit(branch.directive, f"{mark}{keyword}{changed}", safe)], fixes
            )


def _macros(branch: Branch) -> set[str]:
    return set(NVIDIA_MACRO.findall(branch.condition))


def _essential(file: File, obstacles: Collection[int]) -> Iterator[Conditional]:
    """Those with one branch of code, and with an obstacle in it or an error in its place."""
    for conditional in file.sites.conditionals if file.sites else ():
        branches = conditional.branches
        contents = [branch.content for branch in branches]
        inside = range(branches[0].directive.line, branches[-1].end_line)
        if (
            sum(content in _CODE for content in contents) == 1
            and (conditional.in_function or _holds_every_kernel(file, conditional))
            and ("error" in contents or any(line in inside for line in obstacles))
        ):
            yield conditional


def _holds_every_kernel(file: File, conditional: Conditional) -> bool:
    inside = range(conditional.branches[0].directive.line, conditional.branches[-1].end_line)
    return {kernel.line in inside for kernel in file.of(kinds.Kernel)} == {True}


def _knows_hip(file: File) -> bool:
    """Whether a macro is defined for HIP's compiler alone. The patch never writes such a test."""
    tests = (
        test
        for fact in file.of(kinds.Macro)
        for test in fact.guard.split(" && (")
        if "__HIP" in test
    )
    return any(not NVIDIA_MACRO.search(test) for test in tests)
