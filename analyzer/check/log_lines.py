"""A CI log's lines as the build printed them, and the compile commands among them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

SOURCE = r"\.(?:cu|hip|cpp|cc|cxx|c)"

_ESCAPE = re.compile(
    r"\x1b(?:\[[\d;?]*[A-Za-z]|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)|␛\[[\d;]*[mK]"
)
_TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_PREFIX = re.compile(
    rf"""(?:[^\t]{{1,200}}\t[^\t]{{1,200}}\t(?={_TIME}))?  # gh run view --log
    \s*(?:\[?{_TIME}\]?\s+(?:\d\d[OE][ +])?)?              # a timestamp, and GitLab's stream
    (?:\#\d+\ \d+\.\d+\ )?                                 # docker build
    \s*(?:\#\#\[(?:error|warning)\])?(?:(?:\++|\$)\ )?     # an annotation, or a shell's echo
    """,
    re.VERBOSE,
)
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])++""")
_COMPILER = re.compile(
    r"(?:\S*-)?(?:hipcc|nvcc|(?:amd)?clang(?:\+\+)?|[cg]\+\+|g?cc|icp?x|mpic\w+|CC)"
    r"(?:-\d+)?(?:\.exe|\.bin|\.bat|\.sh)?"
)
_LAUNCHER = re.compile(r"\[[\d /%]+\]|\w+=.*|ccache|sccache|time|env|bash|[\d.%/]+")
_IS_SOURCE = re.compile(f"[^-].*{SOURCE}")
_NO_OBJECT = {"-E", "-M", "-MM", "-fsyntax-only", "--cuda-host-only", "--offload-host-only", "-###"}
_TAKES_A_FILE = {"-o", "-include", "-MF", "-MT", "-MQ"}


class Command(NamedTuple):
    compiler: str
    folder: str
    """Where a `cd` on the same line went."""
    words: list[str]
    sources: list[str]
    output: str


def clean_lines(text: str) -> Iterator[str]:
    """Without colours, timestamps or the other marks that CI systems add."""
    for line in _ESCAPE.sub("", text).split("\n"):
        if line := _PREFIX.sub("", line, count=1).rstrip():
            yield line


def commands(line: str) -> Iterator[Command]:
    """The calls of a compiler on one line."""
    folder = ""
    for part in re.split(r" (?:&&|;) ", line):
        words = [_unquoted(word) for word in _WORD.findall(part)]
        start = next((n for n, word in enumerate(words) if not _LAUNCHER.fullmatch(word)), None)
        if start is None:
            continue
        program, words = posixpath.basename(words[start]), words[start + 1 :]
        if program == "cd" and words:
            folder = words[0]
        elif len(program) < 100 and _COMPILER.fullmatch(program) and _NO_OBJECT.isdisjoint(words):
            pairs = list(zip(["", *words], words, strict=False))
            sources = [
                w for flag, w in pairs if flag not in _TAKES_A_FILE and _IS_SOURCE.fullmatch(w)
            ]
            output = next((word for flag, word in pairs if flag == "-o"), "")
            yield Command(program, folder, words, sources, output)


def _unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "").replace("\\ ", " ")
