"""What every kind of input comes down to."""

from datetime import datetime
from io import FileIO

from msgspec import Struct

from analyzer.report import Skipped


class SourceFile(Struct, frozen=True, gc=False):
    path: str
    """From the repository's root, with `/`. It is data: nothing is ever opened by it."""
    location: str
    """A file on disk that holds the bytes for as long as the source is open."""
    size: int

    def read(self) -> bytes:
        with FileIO(self.location) as file:
            return file.readall()


class Source(Struct, frozen=True):
    """A repository's files, and what was left out. Both are sorted by path."""

    name: str
    commit: str | None
    files: list[SourceFile]
    skipped: list[Skipped]
    committed_at: datetime | None = None
