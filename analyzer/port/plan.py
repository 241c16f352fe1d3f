"""Plans the patch from a scan's facts and findings. It needs none of the source."""

import posixpath
from typing import NamedTuple

from analyzer import kinds
from analyzer.languages.native.preprocessor import NVIDIA_MACRO
from analyzer.linking.repository import File
from analyzer.port import applied, header, layout, switches
from analyzer.port.builds import edit_builds
from analyzer.port.builds.existing import builds_for_hip
from analyzer.port.coverage import Coverage
from analyzer.port.draft import Draft
from analyzer.port.guards import Guards
from analyzer.port.includes import Includes
from analyzer.port.kernels import KernelEdits
from analyzer.port.neutral import edit_python
from analyzer.port.reach import Reach
from analyzer.report import FileReport, Finding
from analyzer.rules.engine import Engine


class Planned(NamedTuple):
    files: list[FileReport]
    generated: dict[str, str]
    notes: list[str]


def plan_patch(engine: Engine, reports: list[FileReport]) -> Planned:
    """The reports with their edits, and the files to generate."""
    draft = Draft(engine, reports)
    if not engine.target.platform.shares_source:
        edit_python(draft)
        return Planned(draft.finish(), {}, draft.notes)
    generated = _Planner(draft).run()
    return Planned(draft.finish(), generated, draft.notes)


class _Planner:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.reach = draft, Reach(draft)
        self.coverage, self.kernels = Coverage(draft, self.reach), KernelEdits(draft)
        self._with_hip = list(filter(self._includes_hip, self.reach.files))
        # The project builds these for HIP already, so each guard takes the branch that it chose.
        has_build = bool(self._with_hip) and draft.repository.derive(builds_for_hip)
        self._built = set(self.reach.compiled_with(self._with_hip) if has_build else ())
        guarded = [file for file in self.reach.files if file not in self._built]
        self.guards = Guards(draft, guarded, self._cannot_compile)

    def run(self) -> dict[str, str]:
        """Gives the files to generate, by path."""
        draft, reach, kernels, guards = self.draft, self.reach, self.kernels, self.guards
        for file in reach.files:
            if file not in self._built:
                guards.edit(file, file.path in reach.translated)
            kernels.edit(file, guards)
        starts = self._starts()
        users = [*filter(reach.has_header, reach.files), *starts]
        # A finished port needs no header, and is left to its own build.
        names, switched = self._switches() if users else ([], set())
        folder = layout.choose_folder(draft.repository, {*users, *kernels.need_macros, *switched})
        self._edit_includes(folder, starts, switched)
        covered = reach.compiled_with(users)
        for file in covered:
            draft.credit(file, self.coverage.fixes(file))
        helpers = (name for names in kernels.helpers.values() for name in names)
        texts = self.coverage.headers(covered, helpers) if users else {}
        applied.settle(draft, reach, self.coverage, starts, texts.values())
        if kernels.need_macros:
            texts[layout.MACROS] = layout.macros_header()
        if switched:
            texts[layout.SWITCHES] = switches.header(names)
        generated = {posixpath.join(folder, name): text for name, text in texts.items()}
        if left := sum(path.endswith(".cu") for path in reach.unbuilt()):
            draft.notes.append(
                f"Vendored .cu files that no build names were left ({left:,}). To patch them, list "
                "their folder under `own` in offramp.toml."
            )
        unpatched = draft.engine.twins.keys() - {file.path for file in reach.files}
        if twins := sum(path.endswith(".cu") for path in unpatched):
            draft.notes.append(
                f".cu files that already have a HIP version in the project were left ({twins:,})."
            )
        if users or reach.translated:
            generated |= edit_builds(draft, folder, texts.values())
        return generated

    def _switches(self) -> tuple[list[str], set[File]]:
        """The macros that turn on a port begun by hand, and the files that test them."""
        files = [file for file in self.reach.files if file.path not in self.reach.translated]
        names, early = switches.own_switches(self.draft), switches.waiting_for_platform(files)
        return names + [switches.PLATFORM] * bool(early), switches.testing(names, files) | early

    def _cannot_compile(self, file: File, finding: Finding) -> bool:
        return self.coverage.lacks(finding) and not self.kernels.replaces(file, finding)

    def _starts(self) -> list[File]:
        """The files that must begin with the header.

        Where PyTorch or the project itself provides for HIP, only those that need more.
        """
        reach = self.reach
        provided = reach.includers(self._with_hip)
        needy = reach.includers(filter(self._needs_more, reach.files)) if provided else ()
        excused = (provided - set(needy)) | reach.left_to_pytorch
        wanting = (file for file in reach.files if file.path not in excused)
        return [file for file in wanting if file.language != "hip" and reach.lacks_header(file)]

    def _includes_hip(self, file: File) -> bool:
        """One under a macro of unknown meaning does not count, since nothing may define that."""
        includes = (fact for fact in file.of(kinds.Include) if fact.symbol.startswith("hip/"))
        return any(self.draft.engine.macros.holds(fact.guard) for fact in includes)

    def _needs_more(self, file: File) -> bool:
        """A port made by hand may have met the 64-lane wavefront in its own way."""
        if file in self.kernels.helpers or self._turns_on_cuda(file):
            return True
        return any(
            finding.breaks_build or finding.action == "rename"
            for finding in self.coverage.fixes(file)
            if finding.always_built or file not in self._built
        )

    def _turns_on_cuda(self, file: File) -> bool:
        """Whether the edited conditions let HIP into a branch that needs the header."""
        return any(
            NVIDIA_MACRO.search(fact.guard)
            and not self.draft.engine.macros.holds(fact.guard)
            and self.guards.reaches(file, fact.guard)
            and header.wants(fact.symbol)
            for fact in file.facts
        )

    def _edit_includes(self, folder: str, starts: list[File], switched: set[File]) -> None:
        includes = Includes(self.draft, folder, self.reach)
        needs_header = set(starts)
        for file in self.reach.files:
            includes.add_at_top(
                file, file in needs_header, file in self.kernels.need_macros, file in switched
            )
            for fact in self.reach.redirects(file):
                includes.redirect(file, fact)
            includes.pass_tests(file)
