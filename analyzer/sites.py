"""The places in a file that the patch may edit. Like facts, they depend only on the file."""

from msgspec import Struct

from analyzer.spans import Span


class Branch(Struct, frozen=True, array_like=True, gc=False):
    """One branch of an `#if`."""

    directive: Span
    written: str
    """The directive, as the file spells it."""
    condition: str
    """Empty for `#else`."""
    end_line: int
    content: str
    """`nothing`, `pragmas`, `macros`, `error`, `built-ins` where it only declares `threadIdx` and
    its like, `gpu` for GPU code, or else `code`."""


class Conditional(Struct, frozen=True, array_like=True):
    """An `#if` that tests one of NVIDIA's macros, up to its `#endif`."""

    branches: list[Branch]
    guard: str
    in_function: bool
    marks_functions: bool = False
    """Whether its first branch only defines macros for `__host__` and `__device__`."""
    marks_for_device: bool = False
    """Whether it only defines macros for `__device__`, and its `#else` defines them as nothing."""


class Assembly(Struct, frozen=True, array_like=True):
    """An `asm` statement, without its semicolon."""

    span: Span
    template: str
    operands: list[tuple[str, str]]
    """Each constraint with its expression, outputs first."""
    guard: str
    indent: str | None
    """None where no `#if` can go around it: in a macro or a shared line, or if lines must stay."""
    after: Span
    """The end of its last line."""


class Overload(Struct, frozen=True, array_like=True, gc=False):
    """A declaration of a function or operator that HIP has too, and CUDA lacks."""

    line: int
    end: Span
    """Just after its parameters."""
    guard: str
    is_marked: bool
    """Whether an earlier patch has dealt with it."""
    alias: str
    """If not empty, it clashes only where this type is another name for a vector."""


class EarlyError(Struct, frozen=True, array_like=True, gc=False):
    """PTX or a host function's call, which Clang refuses even in a function that nothing calls."""

    line: int
    guard: str
    function: str
    qualifiers: Span
    """Where that function can take another."""


class OneSided(Struct, frozen=True, array_like=True, gc=False):
    """A function for the GPU or for the host, where the other's pass has another version."""

    guard: str
    qualifiers: Span
    """Where it can take another."""
    on_device: bool


class Sites(Struct, frozen=True, array_like=True):
    top: Span = Span(1, 1, 1, 1)
    """Where an `#include` can go before any code. It covers a blank line that can make way."""
    words: list[str] = []
    """Identifiers that may be NVIDIA's, including those that the catalogue does not list.

    `operator` is among them if the file has one for a vector.
    """
    in_strings: frozenset[int] = frozenset()
    """The lines of source that is held in a string, which no header can reach."""
    conditionals: list[Conditional] = []
    assembly: list[Assembly] = []
    early_errors: list[EarlyError] = []
    overloads: list[Overload] = []
    vector_aliases: list[str] = []
    chevrons: list[tuple[Span, str]] = []
    """Launch brackets with spaces inside, each with its plain spelling."""
    text: str = ""
    """All of a build file, since these are few and small."""
    switches: list[str] = []
    """The macros named after another vendor that its conditions test."""
    endings: list[str] = []
    """The `Malloc` of `CHECK(Malloc(...))`, since the macro may paste `cuda` before it."""
    arch_values: list[tuple[Span, str]] = []
    """Each `__CUDA_ARCH__` in a statement or in a macro's body, with its guard."""
    status_scopes: list[tuple[Span, str]] = []
    """Each `cudaError::` or the like, with the status code that follows it."""
    pragmas: list[tuple[Span, str, str]] = []
    """Each `#pragma` that is a macro's body, with the `_Pragma` that Clang needs and its guard."""
    header_tests: list[tuple[Span, str]] = []
    """Each `__has_include`, with the header that it asks for."""
    one_sided: list[OneSided] = []
