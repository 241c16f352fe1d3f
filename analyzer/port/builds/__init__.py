"""The `USE_HIP` switch of each build, or what to add by hand where there can be none."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from analyzer.estimate.prose import listed
from analyzer.linking.repository import File
from analyzer.port import layout
from analyzer.port.builds import cmake, flags, make, pytorch, wrapper
from analyzer.port.builds.existing import is_editable, is_patched, switchable, text_of
from analyzer.port.builds.needs import Needs
from analyzer.port.draft import Draft
from analyzer.report import Edit, Finding

_OTHER_BUILDS = (
    "meson",
    "bazel",
    "autoconf",
    "msbuild",
    "make",
    "cmake",
    "cargo",
    "shell",
    "batch",
)
_BEYOND_THE_MODULE = re.compile(
    r"NVCC_EXECUTABLE|CUDA_PTX_COMPILATION|find_(?:path|program)|\bnvcc\b"
    r"|CUDAToolkit_(?:BIN|ROOT)|\bCOMMAND\b",
    re.IGNORECASE,
)
_OPTIONS = ("build-architecture", "build-nvcc-flag", "build-fast-math")
_SWITCHED = (*_OPTIONS, "build-compiler", "build-toolkit")
_LIBRARY = re.compile(r"(?:-l|CUDA::|CUDA_)?([A-Za-z]+)(?:_static|_driver|_LIBRAR\w+)?")


def edit_builds(draft: Draft, folder: str, headers: Iterable[str]) -> dict[str, str]:
    """Gives the files to generate, by path."""
    needs = Needs.of(draft, headers)
    builds = draft.repository.derive(switchable, draft.target.vendor)
    builds = [file for file in builds if not draft.engine.excuse(file)]
    module, script = (posixpath.join(folder, name) for name in (cmake.MODULE, wrapper.SCRIPT))
    lists = [file for file in builds if file.language == "cmake"]
    has_cmake = _edit_cmake(draft, lists, module)
    made = _edit_make(draft, [file for file in builds if file.language == "make"], script, needs)
    own = (file for file in draft.repository.files.values() if file.scope == "own")
    extensions = [
        file
        for file in own
        if file.language == "python" and is_editable(file) and not draft.engine.excuse(file)
    ]
    unreached = [file.path for file in extensions if not _edit_extension(draft, file)]
    ways = {cmake.HOW: has_cmake, make.HOW: bool(made), pytorch.HOW: bool(extensions)}
    draft.notes += [
        f"To build for {draft.target.label}: {how}." for how, has in ways.items() if has
    ]
    if unreached:
        draft.notes.append(
            f"Add by hand to {listed(unreached)}: with PyTorch for ROCm, give the GPU's compiler "
            f"`{' '.join(flags.LIKE_NVCC)}`, and none of nvcc's own options."
        )
    if needs.as_hip and not has_cmake:
        draft.notes.append(
            f"{listed(needs.as_hip)}: g++ cannot build ROCm's Thrust, which C++ sources include. "
            "Where nvcc does not build them now, give them to HIP's compiler."
        )
    draft.notes += _by_hand(draft, needs, has_build=any(ways.values()))
    generated = {module: cmake.module(draft.target, needs)} if has_cmake else {}
    if any(made.values()) or (has_cmake and any(cmake.runs_nvcc(text_of(file)) for file in lists)):
        generated[script] = wrapper.script(draft.target, needs)
    return generated


def _edit_cmake(draft: Draft, own: Sequence[File], module: str) -> bool:
    done = set(filter(is_patched, own))
    scripts = {file: draft.repository.derive(_script, file) for file in own}
    users = [file for file in own if scripts[file].uses_cuda]
    projects = {file.folder: file for file in own if scripts[file].has_project}
    tops = [_top(file.folder, projects) or file for file in users]
    for file in dict.fromkeys((*tops, *users)):
        includes = [] if file in done else scripts[file].includes(layout.path_from(file, module))
        _attach(draft, file, includes + scripts[file].edits())
    switched = tuple(f"{file.folder}/".lstrip("/") for file in (*tops, *done))
    earlier = tuple(f"{file.folder}/".lstrip("/") for file in done)
    for file in (file for file in own if file.path.startswith(switched)):
        lines = text_of(file).split("\n")
        for finding in draft.reports[file.path].findings:
            if _is_switched(finding) and not _BEYOND_THE_MODULE.search(lines[finding.line - 1]):
                is_done = file.path.startswith(earlier) and not draft.is_edited(file, finding)
                (draft.settle if is_done else draft.credit)(file, [finding] * finding.is_work)
    return bool(switched)


def _script(_: object, file: File) -> cmake.Script:
    return cmake.Script(text_of(file))


def _top(folder: str, projects: dict[str, File]) -> File | None:
    """The outermost project that a folder is in."""
    parts = folder.split("/")
    above = ("/".join(parts[:length]) for length in range(len(parts) + 1))
    return next((projects[folder] for folder in above if folder in projects), None)


def _edit_make(draft: Draft, files: Sequence[File], script: str, needs: Needs) -> dict[File, bool]:
    """Tells of each file that has the switch whether it runs the script."""
    made = {}
    for file in files:
        text, findings = text_of(file), draft.reports[file.path].findings
        if make.is_patched(text):
            lines, switched = text.split("\n"), filter(_is_switched, findings)
            draft.settle(file, (f for f in switched if make.switches(lines[f.line - 1], f.symbol)))
            made[file] = wrapper.SCRIPT in text
        elif findings and (
            edits := make.edits(text, layout.path_from(file, script), draft.target, needs)
        ):
            _attach(draft, file, edits)
            made[file] = wrapper.SCRIPT in edits[0].text
    # One file may set the options, and another run the compiler.
    was_patched = any(wrapper.SCRIPT in text_of(file) for file in files)
    for file in files if any(made.values()) else ():
        findings = draft.reports[file.path].findings
        options = [each for each in findings if each.rule in _OPTIONS and each.is_work]
        (draft.settle if was_patched else draft.credit)(file, options)
    return made


def _edit_extension(draft: Draft, file: File) -> bool:
    """Tells whether its options are provided for."""
    lines = range(file.lines + 1)
    found = draft.findings_at(file, lines, (*_OPTIONS, "option-macro"))
    options = [each for each in found if "PER_THREAD" not in each.symbol]
    builds = {each.line for each in draft.findings_at(file, lines, ("torch-extension",))}
    if "Written by `offramp port`" in text_of(file):
        draft.settle(file, options)
    elif "version.hip" not in text_of(file) and (edits := pytorch.edits(text_of(file), builds)):
        draft.add(file, edits, options)
    else:
        return False
    return True


def _attach(draft: Draft, file: File, edits: Sequence[Edit]) -> None:
    for edit in edits:
        is_insertion = edit.span.column == edit.span.end_column
        lines = range(0) if is_insertion else range(edit.span.line, edit.span.end_line + 1)
        draft.add(
            file, [edit], list(filter(_is_switched, draft.findings_at(file, lines, ("build-",))))
        )


def _is_switched(finding: Finding) -> bool:
    if finding.rule == "build-library":
        name = _LIBRARY.fullmatch(finding.symbol)
        return name is not None and name[1].lower() in map(str.lower, flags.LIBRARIES)
    return finding.rule in _SWITCHED


def _by_hand(draft: Draft, needs: Needs, has_build: bool) -> Iterator[str]:
    left = [
        file.path
        for file in draft.repository.files.values()
        if file.scope == "own"
        and file.language in _OTHER_BUILDS
        and any(
            finding.rule == "build-compiler"
            and finding.is_work
            and not draft.is_fixed(file, finding)
            for finding in draft.reports[file.path].findings
        )
    ]
    if has_build and not left:
        return
    where = f"Add by hand to {listed(left)}" if left else "To build"
    used = {
        finding.library.lower() for report in draft.reports.values() for finding in report.findings
    }
    libraries = (
        f" -l{new}" for old, new in flags.LIBRARIES.items() if old.lower().rstrip("3") in used
    )
    yield (
        f"{where}: in place of nvcc and its own options, use "
        f"`{draft.target.tool('compiler')} {' '.join(flags.LIKE_NVCC)} -std=c++17{needs.defines}` "
        "with the same -I and -D. "
        f"Give other C and C++ files `-D__HIP_PLATFORM_AMD__{needs.defines} -I/opt/rocm/include`. "
        "Link with "
        f"`-L/opt/rocm/lib -lamdhip64{''.join(libraries)}`."
    )
