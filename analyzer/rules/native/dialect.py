"""Code that nvcc accepts, and that HIP's compiler refuses even after every rename."""

import re
from collections import defaultdict

from analyzer import kinds
from analyzer.facts import Fact
from analyzer.knowledge.catalogue import lookup
from analyzer.languages.native.clashes import is_vector
from analyzer.languages.native.preprocessor import OTHER_VENDOR
from analyzer.linking import ported
from analyzer.linking.includes import includers
from analyzer.linking.macros import definitions
from analyzer.linking.repository import File, Repository
from analyzer.rules.judge import AMD, Case, Ruling, judge
from analyzer.rules.native.api import declared_names

_SPECIALISATION = "This specialisation of {} must run wherever its template does."
_SPACES = {"__host__", "__device__"}
_INLINE = {
    "inline", "__inline", "__inline__", "__forceinline", "__forceinline__",
    "__attribute__((always_inline))",
}  # fmt: skip
_LONGEST_CHAIN = 4
# The libraries' types whose constructors do something, in HIP's headers
_CONSTRUCTED = re.compile(r"::(?:dim3|curandState\w*)|(?:thrust|std)::(?:pair|tuple)|std::complex")
# Each message is completed by the fact's symbol.
_REFUSED: dict[type[Fact], tuple[str, str]] = {
    kinds.ConstantOfObject: (
        "constant-through-object", "Clang does not take a member reached through {} as a constant."
    ),
    kinds.MemberTemplate: (
        "template-keyword", "Without the word template before {}, Clang reads a comparison."
    ),
    kinds.Narrowing: ("narrowing", "Clang refuses to narrow {} inside braces."),
    kinds.RegisterKeyword: ("register-keyword", "Clang refuses {} from C++17 on."),
    kinds.GluedMacro: ("literal-suffix", "Clang reads {} as a suffix of the string before it."),
    kinds.SkippedInitialiser: (
        "skipped-initialiser", "A later case jumps past the initialiser of {}, which Clang refuses."
    ),
    kinds.StrayUnroll: ("stray-unroll", "No loop follows this {}, which Clang refuses."),
    kinds.VoidArithmetic: ("void-arithmetic", "{} points to void, so Clang refuses to add to it."),
    kinds.ShortVectorList: ("vector-list", "HIP's {} takes a value for every member, or none."),
    kinds.IndexCopy: ("index-copy", "HIP's {} does not convert to uint3."),
    kinds.BracedLaunch: ("launch-braces", "Clang takes no bare {} in a launch's brackets."),
    kinds.MisplacedQualifier: ("misplaced-qualifier", "Clang refuses {} in this position."),
    kinds.BareSpecialisation: ("execution-space", _SPECIALISATION),
    kinds.DeviceConstructor: (
        "execution-space", "Host code makes a {} here, and its constructors are __device__ alone."
    ),
}  # fmt: skip


@judge(*_REFUSED, on=AMD)
def refused(fact: Fact, case: Case) -> Ruling | None:
    rule, message = _REFUSED[type(fact)]
    return Ruling(rule, "edit", message.format(fact.symbol), breaks_build=True)


@judge(kinds.LoneVectorValue, on=AMD)
def lone_value(fact: Fact, case: Case) -> Ruling:
    message = f"Before ROCm 7, every member of this {fact.symbol} gets the value. In CUDA, x does."
    return Ruling("vector-list", "edit", message, hazard="wrong")


@judge(kinds.HalfBits, on=AMD)
def half_bits(fact: Fact, case: Case) -> Ruling | None:
    if case.file.language == "hip" or OTHER_VENDOR.search(fact.guard):
        return None
    message = f"HIP's {fact.symbol} takes these bits for a number: 0x3c00 becomes 15360, not 1."
    return Ruling("half-bits", "edit", message, hazard="wrong")


@judge(kinds.ZeroedObject, on=AMD)
def zeroed_object(fact: Fact, case: Case) -> Ruling | None:
    headers = case.repository.derive(vector_names).get(fact.symbol, ())
    if not any(_sees(case, header) for header in headers):
        return None
    message = f"{fact.symbol} is a vector, and HIP's take a value for every member, or none."
    return Ruling("vector-list", "edit", message, breaks_build=True)


def vector_names(repository: Repository) -> dict[str, list[File]]:
    """The project's own names for CUDA's vector types, with the files that define each."""
    index = defaultdict(list)
    for file in repository.files.values():
        macros = (fact.symbol for fact in file.of(kinds.Macro) if is_vector(fact.body))
        for name in (*macros, *(file.sites.vector_aliases if file.sites else ())):
            index[name].append(file)
    return index


@judge(kinds.MacroSpecialisation, on=AMD)
def specialisation(fact: kinds.MacroSpecialisation, case: Case) -> Ruling | None:
    words = _expansion(case.repository, fact.macro)
    if "__device__" not in words or (fact.written and not words >= _SPACES):
        return None
    if not fact.written and words - _SPACES:  # The macro would also change its linkage.
        return None
    return Ruling("execution-space", "edit", _SPECIALISATION.format(fact.symbol), breaks_build=True)


@judge(kinds.BareDeclaration, on=AMD)
def bare_declaration(fact: kinds.BareDeclaration, case: Case) -> Ruling | None:
    words = {word for part in fact.written.split() for word in _expansion(case.repository, part)}
    # Outside a class, Clang takes a `__host__` and a `__device__` function for two overloads.
    needed = {"__device__"} if fact.is_member else _SPACES
    if not needed <= words <= _SPACES | _INLINE:
        return None
    message = f"{fact.symbol} is declared for the host alone and defined {fact.written}."
    return Ruling("execution-space", "edit", message, breaks_build=True)


def _expansion(repository: Repository, word: str, depth: int = 0) -> set[str]:
    """Every word that a macro may stand for, in any build."""
    found = repository.derive(definitions).get(word)
    if not found or word in _SPACES | _INLINE or depth == _LONGEST_CHAIN:
        return {word}
    parts = {part for _, fact in found[:10] for part in fact.body.split()[:6]}
    return {each for part in parts for each in _expansion(repository, part, depth + 1)}


def _sees(case: Case, header: File) -> bool:
    return case.file.path in case.repository.derive(includers, header.path)


@judge(kinds.FunctionBody, on=AMD)
def execution_space(fact: kinds.FunctionBody, case: Case) -> Ruling | None:
    spaces = {prototype.space for _, prototype in declarations(case.repository, case.file, fact)}
    # Outside a class, Clang takes a `__host__` and a `__device__` function for two overloads.
    are_overloads = not fact.owner and {fact.space, *spaces} == {"__host__", "__device__"}
    if not spaces or fact.space in spaces or are_overloads:
        return None
    message = f"{fact.symbol} is declared {min(spaces)} and defined {fact.space}."
    return Ruling("execution-space", "edit", message, breaks_build=True)


def declarations(
    repository: Repository, file: File, body: kinds.FunctionBody
) -> list[tuple[File, kinds.Prototype]]:
    """Those of a function that its definition can see."""
    found = repository.derive(_prototypes).get((body.owner, body.symbol, body.signature), ())
    return [
        (header, prototype)
        for header, prototype in found
        if (
            file.path in repository.derive(includers, header.path)
            or file.path in header.includes  # A template's members, at the end of its header
        )
        and (
            "__device__" in prototype.written
            or (not body.written and _means_both(repository, prototype.written, body))
        )
    ]


def _means_both(repository: Repository, macros: str, function: kinds.FunctionBody) -> bool:
    """Whether they are `__host__ __device__` for nvcc, and nothing for other compilers.

    They may add `inline`, unless the definition would then have that word twice.
    """
    ignored = set() if function.is_inline else _INLINE
    spaces: set[str] = set()
    for macro in macros.split():
        bodies = (fact.body for _, fact in repository.derive(definitions).get(macro, ()))
        expanded = (
            frozenset(w for part in body.split() for w in _expansion(repository, part))
            for body in bodies
        )
        if len(meanings := {kept for words in expanded if (kept := words - ignored)}) != 1:
            return False
        spaces.update(*meanings)
    return spaces == _SPACES


def _prototypes(
    repository: Repository,
) -> dict[tuple[str, str, str], list[tuple[File, kinds.Prototype]]]:
    index = defaultdict(list)
    for file, fact in repository.facts(kinds.Prototype):
        index[fact.owner, fact.symbol, fact.signature].append((file, fact))
    return index


@judge(kinds.SharedObject, on=AMD)
def shared_object(fact: kinds.SharedObject, case: Case) -> Ruling | None:
    if "__shared__" not in _expansion(case.repository, fact.space):
        return None
    aliases = case.repository.derive(_aliases).get(fact.symbol, ())
    names = {fact.symbol, *(template for file, template in aliases if _sees(case, file))}
    types = case.repository.facts(kinds.ConstructedType)
    is_own = any(each.symbol in names and _sees(case, file) for file, each in types)
    if not (is_own or _CONSTRUCTED.fullmatch(f"{fact.scope}::{fact.symbol}")):
        return None
    message = f"{fact.symbol} sets its members when it is made, which Clang refuses in __shared__."
    return Ruling("shared-initialiser", "edit", message, breaks_build=True)


def _aliases(repository: Repository) -> dict[str, list[tuple[File, str]]]:
    index = defaultdict(list)
    for file, fact in repository.facts(kinds.TemplateAlias):
        index[fact.symbol].append((file, fact.template))
    return index


@judge(kinds.DeviceMathsOnHost, kinds.HostMinMax, on=AMD)
def host_maths(fact: Fact, case: Case) -> Ruling | None:
    if fact.symbol in case.repository.derive(declared_names):
        return None
    if isinstance(fact, kinds.DeviceMathsOnHost):
        message = f"HIP has {fact.symbol} on the device alone, and this is host code."
        return Ruling("host-maths", "edit", message, breaks_build=True)
    if any(_sees(case, file) for file, _ in case.repository.facts(kinds.UsesStd)):
        return None
    message = f"On the host, HIP has {fact.symbol} for int alone, so this drops the fraction."
    return Ruling("host-maths", "edit", message, f"Use f{fact.symbol}.", hazard="wrong")


@judge(kinds.DevicePointerSum, on=AMD)
def device_pointer_sum(fact: Fact, case: Case) -> Ruling:
    message = f"{fact.symbol} becomes a void * in HIP, so Clang refuses to add to it."
    return Ruling("void-arithmetic", "edit", message, breaks_build=True, library="CUDA driver")


@judge(kinds.MissingOverload, kinds.TypedKernel, on=AMD)
def overload(fact: Fact, case: Case) -> Ruling | None:
    if not (entry := lookup(fact.symbol)):
        return None
    shim = ported.shim_for(case.repository, case.target, case.file, fact.symbol)
    macros = case.repository.derive(definitions).get(fact.symbol, [])
    only_renames = any(file.path == shim and macro.body == entry.hip for file, macro in macros)
    handled = f"A shim in {shim} covers it." if shim and not only_renames else ""
    if isinstance(fact, kinds.MissingOverload):
        message = f"HIP's {entry.hip} does not take these {fact.count} arguments."
        fix = ""
    # hipify-perl adds the cast. A macro does not, and nor does PyTorch's translator.
    elif shim or case.file.path in case.repository.derive(ported.translated_by_build):
        message = f"{entry.hip} takes a kernel only as const void *."
        fix = "Cast the kernel to const void *, which CUDA takes too."
    else:
        return None
    return Ruling(
        "missing-overload", "edit", message, fix, None, True, None, entry.library, handled
    )
