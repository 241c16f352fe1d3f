"""Where the generated files go, and how a source reaches them."""

import posixpath
import re
from collections.abc import Collection
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path

from analyzer import kinds
from analyzer.linking.ported import is_from_patch
from analyzer.linking.repository import File, Repository

MACROS = "macros.h"
SWITCHES = "switches.h"
TEMPLATES = (".in", ".j2", ".jinja", ".jinja2", ".tpl", ".tmpl", ".template")
_PUBLIC = re.compile(r"(?:.*/)?include/")
_PLAIN = re.compile(r"[\w.+-]+", re.ASCII)
_relative = lru_cache(maxsize=10_000)(posixpath.relpath)


def generated_files(repository: Repository) -> dict[str, File]:
    marked = (file for file, _ in repository.facts(kinds.Generated))
    return {file.path: file for file in marked if is_from_patch(file)}


def is_compatibility_header(generated: File) -> bool:
    return not generated.path.endswith((MACROS, SWITCHES))


def choose_folder(repository: Repository, users: Collection[File]) -> str:
    """An earlier patch's, or else the nearest to all its users.

    Headers under `include/` are installed for other projects, so it must go with them.
    """
    if earlier := next(iter(repository.derive(generated_files).values()), None):
        return earlier.folder
    own = (file for file in users if file.scope == "own" and not file.library)
    public = [file for file in own if _PUBLIC.match(file.path)]
    parent = _common_folder(public)
    if not _PUBLIC.match(f"{parent}/"):
        parent = _common_folder(users)
    taken = {entry.path for entry in repository.skipped} | repository.files.keys()
    taken = {f"{path.lower()}/" for path in taken if "offramp" in path.lower()}
    folders = (posixpath.join(parent, f"offramp{n if n > 1 else ''}") for n in count(1))
    return next(f for f in folders if not any(p.startswith(f"{f.lower()}/") for p in taken))


def macros_header() -> str:
    return Path(__file__).with_name(MACROS).read_text(encoding="utf-8")


def macros() -> str:
    """The same header, to go inside a project's own file."""
    return re.sub(r"(?m)^(?://.*)?\n", "", macros_header())


def path_from(file: File, path: str) -> str:
    return _relative(f"/{path}", f"/{file.folder}")


def _common_folder(files: Collection[File]) -> str:
    """It stops before a name that an `#include` or a build file could not spell plainly."""
    parts = posixpath.commonpath([file.folder for file in files] or [""]).split("/")
    return "/".join(takewhile(_PLAIN.fullmatch, parts))
