"""Reads a source's files into facts: in parallel, and through a cache where there is one."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from io import FileIO
from pathlib import Path

import msgspec

from analyzer import languages
from analyzer.facts import FileFacts
from analyzer.isolation import Lost, isolated_map
from analyzer.knowledge import catalogue, packages
from analyzer.sources import SourceFile

SECONDS_PER_FILE = 60


class Reading(msgspec.Struct, frozen=True, array_like=True):
    digest: str
    facts: FileFacts | str
    """A str is the reason why the file was not read."""


@cache
def rules_version() -> str:
    """A digest of all that decides a finding, so that it cannot be left unchanged by mistake."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    folders = ("knowledge", "languages", "linking", "rules")
    for path in sorted(
        [
            root / "facts.py",
            root / "text.py",
            *(p for f in folders for p in (root / f).rglob("*.*")),
        ]
    ):
        if "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def read_file(file: SourceFile, cache_folder: Path | None) -> bytes:
    """The file's `Reading`, encoded: that is how it is cached and how it leaves a worker."""
    try:
        data = file.read()
    except OSError as error:
        return unread(f"could not be read: {error.strerror}")
    digest = hashlib.sha256(data).hexdigest()
    try:
        encoded = msgspec.msgpack.encode(Reading(digest, languages.read(file.path, data)))
    except Exception as error:  # One file must not cost the scan.
        return unread(f"the reader failed on it ({type(error).__name__})")
    if cache_folder:
        _keep(Path(_entry(cache_folder, file, digest)), encoded)
    return encoded


def unread(reason: str) -> bytes:
    return msgspec.msgpack.encode(Reading("", reason))


def _entry(cache_folder: Path, file: SourceFile, digest: str) -> str:
    """A path as text, since making a `Path` takes longer than reading the entry."""
    language = languages.language_of(file.path)
    return f"{cache_folder}/{rules_version()}/{digest[:2]}/{digest}.{language}"


def _recall(cache_folder: Path, file: SourceFile) -> bytes | None:
    try:
        digest = hashlib.sha256(file.read()).hexdigest()
        with FileIO(_entry(cache_folder, file, digest)) as entry:
            checksum, encoded = entry.read(16), entry.readall()
    except OSError:
        return None
    return encoded if checksum == _checksum(encoded) else None


def _checksum(encoded: bytes) -> bytes:
    return hashlib.sha256(encoded).digest()[:16]


def _keep(entry: Path, encoded: bytes) -> None:
    """Entries carry a checksum, so a torn write is only a miss, and so is a full disk."""
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_bytes(_checksum(encoded) + encoded)


def read_files(
    files: Sequence[SourceFile], jobs: int, cache_folder: Path | None
) -> Iterator[tuple[SourceFile, Reading]]:
    decoder = msgspec.msgpack.Decoder(Reading)
    unseen = []
    for file in files:
        # Recalling a file here costs less than hearing of it from a child.
        if cache_folder and (kept := _recall(cache_folder, file)):
            yield file, decoder.decode(kept)
        else:
            unseen.append(file)
    for load in (catalogue.names, packages.modules):
        load()  # Before the children are forked, or each would do it again.
    read = partial(read_file, cache_folder=cache_folder)
    for file, result in isolated_map(read, unseen, jobs, SECONDS_PER_FILE):
        yield (
            file,
            Reading("", result.reason) if isinstance(result, Lost) else decoder.decode(result),
        )
