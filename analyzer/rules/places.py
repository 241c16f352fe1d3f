"""What a finding is and where, apart from what it means on a target: its fingerprint and spans."""

import re
import sys
from collections import Counter, defaultdict
from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct

from analyzer.functions import Functions
from analyzer.linking.repository import File, Repository
from analyzer.spans import Span

_VENDOR = re.compile(r"cuda|hip|cu(?=blas|fft|rand|sparse|solver|b::)")


class Place(Struct, frozen=True, gc=False):
    hit: int
    """The position, among the hits, of its first occurrence."""
    fingerprint: str
    repeats: str
    spans: tuple[Span, ...]
    function: str


def places(
    repository: Repository, file: File, positions: tuple[int, ...], rules: tuple[str, ...]
) -> list[Place]:
    """One for each finding, in order. A hit is the position of a fact, and the rule that it meets.

    Most of a file's hits are the same on every GPU of a platform, so this is worth deriving.
    """
    lines: dict[tuple[int, str, str], list[int]] = defaultdict(list)
    facts = [file.facts[position] for position in positions]
    for hit, (fact, rule) in enumerate(zip(facts, rules, strict=True)):
        lines[fact.line, rule, fact.symbol].append(hit)  # Occurrences on one line are one finding.
    functions, seen, firsts, found = Functions(file.facts), Counter[str](), dict[str, str](), []
    for (line, rule, symbol), same in sorted(lines.items()):
        identity = f"{rule}|{_neutral(symbol)}|{_neutral(facts[same[0]].anchor)}"
        seen[identity] += 1
        digest = blake2b(f"{identity}|{seen[identity]}".encode(errors="replace"), digest_size=8)
        spans = tuple(sorted({span for hit in same if (span := facts[hit].span)}))
        repeats = firsts.get(identity, "")
        fingerprint = sys.intern(digest.hexdigest())  # The same code has the same one in any file.
        found.append(Place(same[0], fingerprint, repeats, spans, functions.name_at(line)))
        firsts.setdefault(identity, fingerprint)
    return found


@lru_cache(maxsize=100_000)
def _neutral(code: str) -> str:
    """Code as it reads after any reformatting or translation."""
    return _VENDOR.sub("", "".join(code.split()))
