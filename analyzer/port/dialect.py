"""Edits that make Clang accept what nvcc does, and that mean the same to nvcc."""

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.linking.repository import File
from analyzer.port.draft import Draft
from analyzer.report import Edit, Finding
from analyzer.rules.native.dialect import declarations

_RULES = (
    "constant-through-object", "execution-space", "half-bits", "launch-braces",
    "literal-suffix", "misplaced-qualifier", "missing-overload", "shared-initialiser",
    "skipped-initialiser", "stray-unroll", "template-keyword", "vector-list", "void-arithmetic",
)  # fmt: skip
_SPACES = ("__host__", "__device__")


def edit(draft: Draft, file: File) -> bool:
    """Tells whether the edits use a macro of the generated `macros.h`."""
    if not any(finding.rule in _RULES for finding in draft.reports[file.path].findings):
        return False
    texts = []
    for kind in kinds.Respelling.__subclasses__():
        for fact in file.of(kind):
            if fact.changes and (fixes := _findings(draft, file, fact)):
                draft.add(file, [Edit(*change) for change in fact.changes], fixes)
                texts += [text for _, text in fact.changes]
    for body in file.of(kinds.FunctionBody):
        if fixes := _findings(draft, file, body):
            _merge_spaces(draft, file, body, fixes)
    return any(text.startswith("OFFRAMP_") for text in texts)


def _findings(draft: Draft, file: File, fact: Fact) -> list[Finding]:
    if file.sites and fact.line in file.sites.in_strings:
        return []
    at_line = draft.findings_at(file, range(fact.line, fact.line + 1), _RULES)
    return [each for each in at_line if each.symbol == fact.symbol and draft.is_open(file, each)]


def _merge_spaces(draft: Draft, file: File, body: kinds.FunctionBody, fixes: list[Finding]) -> None:
    """Writes out what nvcc takes: the function runs wherever any of its declarations says."""
    prototypes = declarations(draft.repository, file, body)
    written = " ".join((body.written, *(prototype.written for _, prototype in prototypes)))
    places: list[tuple[File, kinds.Signature]] = [(file, body), *prototypes]
    if "__device__" not in written:  # The declaration has a macro, which the definition gets too.
        draft.add(file, [Edit(body.start, f"{prototypes[0][1].written} ")], fixes)
        return
    for place, fact in places:
        if words := [word for word in _SPACES if word in written and word not in fact.written]:
            draft.add(place, [Edit(fact.start, f"{' '.join(words)} ")], fixes * (fact is body))
    draft.credit(file, fixes)
