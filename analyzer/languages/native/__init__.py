"""The reader of C, C++, CUDA and HIP.

A token pass finds names, because it sees into macros and is not stopped by code that does not
parse. tree-sitter is asked only about the functions whose control flow matters.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from analyzer.facts import Fact, FileFacts
from analyzer.languages import ptx_text
from analyzer.languages.native import (
    assembly,
    calls,
    constructors,
    dialect,
    flow,
    idioms,
    lanes,
    names,
    overloads,
    resources,
    signatures,
    sites,
    sizes,
    specialisations,
    spellings,
    structure,
    toolkit,
    vectors,
    warps,
)
from analyzer.languages.native.code import Code
from analyzer.languages.native.markers import markers

__all__ = ["markers", "read"]


def read(text: str, language: str) -> FileFacts:
    code = Code(text)
    facts, embedded = list(_facts(code, language)), list(_embedded(code))
    lines = text.count("\n") + (bool(text) and not text.endswith("\n"))
    found = sites.find(code, facts, embedded)
    return FileFacts(language, lines, code.code_lines, facts + embedded, found)


def _facts(code: Code, language: str) -> Iterator[Fact]:
    seen = [*structure.directives(code), *names.find(code), *structure.launches(code)]
    is_gpu = language in ("cuda", "hip") or any(map(names.shows_gpu, seen))
    yield from (fact for fact in seen if is_gpu or not names.is_ambiguous(fact))
    yield from structure.functions(code)
    constants = list(structure.constants(code))
    yield from constants
    yield from sizes.constants(code, {fact.symbol for fact in constants})
    yield from structure.exports(code)
    yield from assembly.find(code, is_gpu)
    yield from lanes.constants(code)
    yield from calls.loaded_libraries(code)
    yield from toolkit.find(code)
    if opening := next((at for at, text in code.strings.items() if ".entry" in text), None):
        strings = [(code.line_at(at), text) for at, text in code.strings.items()]
        yield from ptx_text.find(strings, code.guard_at(opening))
    if is_gpu or "__CUDA_ARCH__" in code.words or not code.words.isdisjoint(warps.WARP_WORDS):
        for reader in (warps, calls, idioms, flow, sizes, resources, overloads):
            yield from reader.find(code)
    yield from calls.compiler_options(code)
    # Other files may be left to the host's compiler.
    for_nvcc = language == "cuda" or not code.words.isdisjoint(("__global__", "__device__"))
    yield from dialect.find(code, for_nvcc)
    yield from signatures.find(code, for_nvcc)
    yield from constructors.find(code, for_nvcc)
    if for_nvcc:
        for reader in (specialisations, vectors, spellings):
            yield from reader.find(code)


def _embedded(code: Code) -> Iterator[Fact]:
    """Facts of kernels held in strings, for a run-time compiler."""
    for offset, source in code.embedded_sources():
        shift, guard = code.line_at(offset) - 1, code.guard_at(offset)
        for fact in _facts(Code(source.lines.text), "cuda"):
            yield replace(
                fact,
                line=fact.line + shift,
                end_line=fact.end_line + shift,
                guard=" && ".join(filter(None, (guard, fact.guard))),
                span=fact.span and source.to_host(fact.span),
            )
