"""Applies a patch to a folder: all of it or none, and never over uncommitted work."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from analyzer.cli.terminal import note
from analyzer.errors import InputError
from analyzer.estimate.prose import listed
from analyzer.port.diff import Change, unified

_MOST_NAMED = 5


def write_changes(folder: Path, changes: Sequence[Change]) -> None:
    root = folder.resolve()
    paths = {root / os.fsdecode(change.name): change for change in changes}
    _refuse("are not as they were scanned", [c for p, c in paths.items() if not _is_intact(p, c)])
    existing = {path: change for path, change in paths.items() if change.before is not None}
    _refuse("are read-only", [c for p, c in existing.items() if not os.access(p, os.W_OK)])
    tracked = {path: top for path in existing if (top := _work_tree(path))}
    _refuse(
        "have uncommitted changes, so commit or stash them first",
        [paths[path] for path, top in tracked.items() if not _is_committed(top, path, paths[path])],
    )
    _replace_all(paths)
    if len(tracked) < len(existing):
        with tempfile.NamedTemporaryFile(prefix="offramp-", suffix=".patch", delete=False) as copy:
            copy.writelines(map(unified, changes))
        note(
            f"This folder is not under git. To undo the patch, run there: git apply -R {copy.name}"
        )


def _refuse(problem: str, changes: Sequence[Change]) -> None:
    if changes:
        names = listed((os.fsdecode(change.name) for change in changes), _MOST_NAMED)
        raise InputError(f"Nothing was written. These files {problem}: {names}.")


def _is_intact(path: Path, change: Change) -> bool:
    if path.resolve() != path:  # A link could lead out of the folder.
        return False
    return (
        path.read_bytes() == change.before
        if path.is_file()
        else change.before is None and not path.exists()
    )


def _work_tree(path: Path) -> Path | None:
    """The nearest, so that a submodule answers for its own files."""
    return next((folder for folder in path.parents if (folder / ".git").exists()), None)


def _is_committed(top: Path, path: Path, change: Change) -> bool:
    """`git status` would run the repository's filters and hooks, so this reads the blob."""
    if not shutil.which("git"):
        raise InputError("--write needs git, to see that no uncommitted work would be overwritten.")
    name = f"HEAD:{path.relative_to(top).as_posix()}"
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    blob = subprocess.run(
        ["git", "-C", top, "cat-file", "blob", name],
        capture_output=True,
        env=environment | {"GIT_NO_LAZY_FETCH": "1"},
        check=False,
    )
    # A checkout may have changed the line ends.
    committed, present = (
        data.replace(b"\r\n", b"\n") for data in (blob.stdout, change.before or b"")
    )
    return blob.returncode == 0 and committed == present


def _replace_all(paths: dict[Path, Change]) -> None:
    """Every new version is on disk before the first takes its place."""
    drafts = {path: path.with_name(f".offramp-{os.urandom(6).hex()}.part") for path in paths}
    with ExitStack() as undo:
        for path, draft in drafts.items():
            for parent in reversed([parent for parent in path.parents if not parent.exists()]):
                parent.mkdir()
                undo.callback(parent.rmdir)
            undo.callback(draft.unlink, missing_ok=True)
            draft.write_bytes(paths[path].after)
            if path.exists():
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path)
            before = paths[path].before
            undo.callback(path.unlink) if before is None else undo.callback(
                path.write_bytes, before
            )
        undo.pop_all()
