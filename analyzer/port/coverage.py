"""What the generated header must hold for a project, and which findings it then fixes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import filterfalse

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.knowledge.catalogue import lookup
from analyzer.languages.native.preprocessor import OTHER_VENDOR
from analyzer.linking.ported import shim_for
from analyzer.linking.repository import File
from analyzer.port import header
from analyzer.port.draft import Draft
from analyzer.port.reach import Reach
from analyzer.report import Finding

# The header defines these names, or gives them CUDA's meaning.
_NAMES = frozenset(
    ("api-rename", "api-missing", "intrinsic-missing", "driver-context", "monitoring-api",
     "libcudacxx", "unknown-symbol", "warp-mask-32")
)  # fmt: skip
# The header keeps a warp at 32 lanes, so code that counts on that is right as it is.
WARP_RULES = frozenset(
    ("warp-size-32", "warp-size-constant", "ballot-32", "lane-mask-32", "warp-launch-shape")
)
# With the header, Clang accepts these.
_TOLERATED = frozenset(("index-copy", "narrowing", "register-keyword"))
# These are fixed where the header has its own version of the name.
_EXTENDED = ("missing-overload", "thrust-system", "host-maths", "return-before-collective")
_NO_COUNTERPART = (
    "ptx-", "api-missing", "intrinsic-missing", "header-missing", "wmma", "libcudacxx", "texture",
    "cutlass",
)  # fmt: skip
_PASTED_PREFIX = re.compile(r"\b((?:cu|nccl)[a-z]*)\s*##")


class Coverage:
    def __init__(self, draft: Draft, reach: Reach) -> None:
        self._draft, self._reach = draft, reach
        self._provides = cache(lambda name: header.provides(name, draft.target))
        self._is_for_hip = cache(self._is_only_for_hip)
        self.fixes = cache(self._fixes)

    def lacks(self, finding: Finding) -> bool:
        """Whether the finding's line cannot compile, even with the header."""
        return (
            finding.action not in ("none", "rename")
            and finding.state != "dead"
            and (finding.action != "edit" or finding.rule.startswith(_NO_COUNTERPART))
            and not self._provides(finding.symbol)
            and not header.has_counterpart(finding.symbol)
        )

    def headers(self, files: Collection[File], helpers: Iterable[str]) -> dict[str, str]:
        """The text of each header, by name. What an earlier patch changed counts too."""
        used = {file: self._names(file) for file in files}
        pasted = _pasted([file for file in files if file.path not in self._reach.translated])
        names = pasted.union(helpers, *used.values()) - self._shimmed(used)
        included = {include for file in files for include in self._includes(file)}
        return header.generate(set(filter(header.wants, names)), included)

    def _shimmed(self, used: Mapping[File, set[str]]) -> set[str]:
        """The names that are left to the project's own shims, since the header's could clash.

        A renaming macro or type cannot, so the header has it too if some file misses the shim.
        """
        shims: dict[str, set[File]] = defaultdict(set)
        declared = set()
        for file in used:
            for fact in self._definitions_for_hip(file):
                shims[fact.symbol].add(file)
                entry = lookup(fact.symbol)
                if not isinstance(fact, kinds.Macro) and not (entry and entry.kind == "type"):
                    declared.add(fact.symbol)
        served = cache(lambda files: set(self._reach.compiled_with(files)))
        repeatable = {name for name in shims.keys() - declared if _is_renamed(name)}
        return shims.keys() - {
            name
            for file, names in used.items()
            for name in names & repeatable
            if file not in served(frozenset(shims[name]))
        }

    def _definitions_for_hip(self, file: File) -> Iterator[Fact]:
        for fact in (*file.of(kinds.Macro), *file.of(kinds.CudaDeclaration)):
            if fact.guard and self._is_for_hip(fact.guard):
                yield fact
        if any(f.symbol.startswith("hip/") and not f.guard for f in file.of(kinds.Include)):
            yield from file.of(kinds.CudaDeclaration)

    def _is_only_for_hip(self, guard: str) -> bool:
        """It must say so, since macros that the header defines also hold on HIP alone."""
        return bool(OTHER_VENDOR.search(guard)) and self._draft.engine.macros.is_chosen(guard)

    def _fixes(self, file: File) -> list[Finding]:
        in_strings = file.sites.in_strings if file.sites else ()
        return [
            finding
            for finding in self._draft.reports[file.path].findings
            if finding.state == "open"
            and finding.line not in in_strings
            and self._is_covered(file, finding)
        ]

    def _is_covered(self, file: File, finding: Finding) -> bool:
        if finding.rule == "toolkit-guard":
            return header.defines_guard(finding.symbol)
        if finding.rule in _EXTENDED:
            # A name that the project's shim or PyTorch renames never reaches the header's version.
            symbol = finding.symbol
            is_renamed = shim_for(self._draft.repository, self._draft.target, file, symbol) or (
                file.path in self._reach.translated and _is_renamed(symbol)
            )
            return header.extends(symbol) and not is_renamed
        if finding.rule == "unused-library":
            return header.extends(finding.symbol)
        return finding.rule in WARP_RULES | _TOLERATED or (
            finding.rule in _NAMES and not finding.hazard and self._provides(finding.symbol)
        )

    def _names(self, file: File) -> set[str]:
        """Code that is there for HIP alone means HIP's functions, so it asks for nothing."""
        facts = (*file.of(kinds.Name), *file.of(kinds.UnsignedHelper))
        names = set(file.sites.words if file.sites else ()) - {fact.symbol for fact in facts}
        names |= {
            fact.symbol for fact in facts if not (fact.guard and self._is_for_hip(fact.guard))
        }
        names -= _included_from_thrust(file)
        if file.path in self._reach.translated:
            return set(filterfalse(_is_renamed, names))
        return names

    def _includes(self, file: File) -> Iterator[str]:
        yield from (fact.symbol for fact in self._reach.redirects(file))
        for earlier in self._reach.generated_in(file):
            name = posixpath.basename(earlier.path)
            originals = (fact.symbol for fact in earlier.of(kinds.Include))
            yield from (original for original in originals if header.file_for(original) == name)


def _pasted(files: Collection[File]) -> set[str]:
    """The names that a macro such as `cuda##call` may put together."""
    bodies = (fact.body for file in files for fact in file.of(kinds.Macro) if "##" in fact.body)
    prefixes = {prefix for body in bodies for prefix in _PASTED_PREFIX.findall(body)}
    endings = {ending for file in files if file.sites for ending in file.sites.endings}
    return set(filter(lookup, (prefix + ending for prefix in prefixes for ending in endings)))


def _included_from_thrust(file: File) -> set[str]:
    """Thrust names a header after what it declares, as `thrust/sequence.h`."""
    paths = (fact.symbol for fact in file.of(kinds.Include) if fact.symbol.startswith("thrust/"))
    stems = (posixpath.basename(path).removesuffix(".h") for path in paths)
    return {f"thrust::{maker}{stem}" for stem in stems for maker in ("", "make_")}


def _is_renamed(name: str) -> bool:
    """Whether HIP has it under another name, which is all that PyTorch translates."""
    entry = lookup(name)
    return entry is not None and entry.hip not in (None, name)
