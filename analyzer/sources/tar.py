"""Tar archives, read in one pass.

`tarfile` parses each header, but does not drive the loop: it loads extended headers of any size,
is quadratic on some, and takes a damaged header for the archive's end.
"""

import bz2
import gzip
import lzma
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from analyzer.errors import InputError
from analyzer.sources import reasons
from analyzer.sources.limits import MB, Limits
from analyzer.sources.paths import MAX_PATH_BYTES, clean_path
from analyzer.sources.selection import Entry, is_never_read
from analyzer.sources.unpacking import Readable, Spool, chunks

_BLOCK = 512
_PAX = (tarfile.XHDTYPE, tarfile.SOLARIS_XHDTYPE, tarfile.XGLTYPE)
_EXTENDED = (*_PAX, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)
_REGULAR = (tarfile.REGTYPE, tarfile.AREGTYPE, tarfile.CONTTYPE)
_UNLISTED = (tarfile.DIRTYPE, b"D", b"V")  # With GNU's folder dumps and volume labels.
_MAX_HEADER = MB


class _Xz:
    """As `LZMAFile`, which cannot bound the memory that a stream asks for."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._decoder = lzma.LZMADecompressor(memlimit=256 * MB)

    def read(self, size: int, /) -> bytes:
        while True:
            packed = b""
            if self._decoder.eof:
                packed = (self._decoder.unused_data + self._file.read(4096)).lstrip(b"\0")
                if not packed:
                    return b""
                self._decoder = lzma.LZMADecompressor(memlimit=256 * MB)
            elif self._decoder.needs_input and not (packed := self._file.read(65536)):
                raise EOFError
            if data := self._decoder.decompress(packed, size):
                return data


COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Readable]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\x00": _Xz,
}


def is_tar(head: bytes) -> bool:
    return head[: 2 * _BLOCK] == bytes(2 * _BLOCK) or _header(head[:_BLOCK]) is not None


def unpack_tar(file: Path, spool: Spool, limits: Limits) -> tuple[list[Entry], bytes]:
    """The entries, each with the location of its bytes as its handle, and the comment."""
    with file.open("rb") as raw:
        head = raw.read(2 * _BLOCK)
        raw.seek(0)
        stream: Readable = raw
        for magic, opener in COMPRESSIONS.items():
            if head.startswith(magic) and not is_tar(head):
                stream = opener(raw)
        reader = _Reader(stream, spool, limits)
        return list(reader.entries()), reader.comment


class _Reader:
    def __init__(self, stream: Readable, spool: Spool, limits: Limits) -> None:
        self.comment = b""
        self._stream = stream
        self._spool = spool
        self._limits = limits
        self._position = self._members = self._header_bytes = 0

    def entries(self) -> Iterator[Entry]:
        extended: dict[bytes, bytes] = {}
        while member := self._next_header():
            if member.type in _EXTENDED:
                extended |= self._extended(member)
                continue
            self._members += 1
            self._limits.check_entries(self._members)
            if entry := self._entry(member, extended):
                yield entry
            extended = {}
        # The compression's checksum comes last.
        while data := self._stream.read(MB):
            self._advance(len(data))

    def _next_header(self) -> tarfile.TarInfo | None:
        first = not self._position
        block = b""
        while len(block) < _BLOCK and (data := self._stream.read(_BLOCK - len(block))):
            block += data
        self._advance(_BLOCK)
        if block == bytes(_BLOCK):
            return None
        if member := _header(block):
            if member.type == tarfile.GNUTYPE_SPARSE and block[482]:
                while self._read(_BLOCK)[504]:  # The map of holes runs on.
                    self._count_header(_BLOCK)
            return member
        if first:
            raise InputError(
                "The file is compressed, but what it holds is not a tar archive. "
                "Pack the repository with tar or zip."
            )
        raise EOFError if len(block) < _BLOCK else ValueError("a tar header is damaged")

    def _extended(self, header: tarfile.TarInfo) -> dict[bytes, bytes]:
        """What an extended header says about the next member."""
        if header.size > _MAX_HEADER:
            raise ValueError("a tar header is far too large")
        self._count_header(_BLOCK + header.size)
        data = self._read(header.size + -header.size % _BLOCK)[: header.size]
        if header.type == tarfile.GNUTYPE_LONGNAME:
            return {b"path": data.partition(b"\0")[0]}
        records = dict(_pax_records(data)) if header.type in _PAX else {}
        if header.type == tarfile.XGLTYPE:
            self.comment = records.get(b"comment", self.comment)
            return {}
        return records

    def _entry(self, member: tarfile.TarInfo, extended: dict[bytes, bytes]) -> Entry | None:
        name = extended.get(b"GNU.sparse.name") or extended.get(b"path")
        name = name or member.name.encode(errors="surrogateescape")
        path = clean_path(name[: 2 * MAX_PATH_BYTES])
        if member.islnk() or member.issym():
            return Entry(path, reason=reasons.LINK) if path else None
        size = 0 if member.isdir() or member.isdev() else int(extended.get(b"size", member.size))
        if size < 0:
            raise ValueError("a tar header is damaged")
        padding = -size % _BLOCK
        self._advance(size + padding)

        sparse = any(key.startswith(b"GNU.sparse.") for key in extended)
        reason = reasons.SPECIAL if sparse or member.type not in _REGULAR else None
        # The first part may turn out to be a wrapping folder, whose name says nothing.
        unwanted = size > self._limits.file_bytes or any(map(is_never_read, path.split("/")[1:-1]))
        location = None if reason or unwanted else self._spool.add(self._stream, size)
        for _ in chunks(self._stream, padding if location else size + padding):
            pass
        if not path or member.type in _UNLISTED or (not size and name.endswith((b"/", b"\\"))):
            return None
        return Entry(path, size, reason, location)

    def _read(self, size: int) -> bytes:
        self._advance(size)
        return b"".join(chunks(self._stream, size))

    def _advance(self, size: int) -> None:
        self._position += size
        self._limits.check_unpacked(self._position)

    def _count_header(self, size: int) -> None:
        self._header_bytes += size
        self._spool.expect(self._header_bytes)
        if self._header_bytes > 8 * _MAX_HEADER + 4096 * self._members:
            raise ValueError("its tar headers are far too large")


def _header(block: bytes) -> tarfile.TarInfo | None:
    # `tarfile` reads a blank checksum as zero, which compressed bytes can add up to by chance.
    if not block[148:156].lstrip()[:1].isdigit():
        return None
    try:
        member = tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return None
    return member if member.size >= 0 else None


def _pax_records(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each record is `LENGTH KEY=VALUE\\n`, where the length counts all of it."""
    start = 0
    while start < len(data) and data[start]:
        digits = data[start : start + 10].partition(b" ")[0]
        if not digits.isdigit() or not len(digits) + 3 <= int(digits) <= len(data) - start:
            raise ValueError("a tar header is damaged")
        end = start + int(digits)
        key, _, value = data[start + len(digits) + 1 : end - 1].partition(b"=")
        yield key, value
        start = end
