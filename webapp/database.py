"""Database chores that belong to no one feature."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import EmptyResultSet
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from filelock import FileLock

from webapp import disk

_MIGRATION_LOCK = int.from_bytes(b"offramp")
_RESERVE_BYTES = 1 << 20
_CONNECTION_LOST = ("08", "57P")
"""How PostgreSQL's codes begin for a broken connection, and for a server that stops or starts."""
_LOCK_TIMED_OUT = ("55P03", "40P01")
"""PostgreSQL's codes for a lock that did not come in time, and for a deadlock."""
_BUSY = "The database is busy with another change."


@receiver(connection_created)
def _on_connecting(connection: BaseDatabaseWrapper, **_: object) -> None:
    # Not among the connection's options, which poolers such as PgBouncer refuse.
    if connection.vendor == "postgresql":
        _set_lock_limit(connection, settings.LOCK_SECONDS)
        with connection.wrap_database_errors:
            # It overrates a query on a project's files, and compiles for longer than that runs.
            connection.connection.execute("SET jit = off")


def _set_lock_limit(link: BaseDatabaseWrapper, seconds: float) -> None:
    name = "SET lock_timeout" if link.vendor == "postgresql" else "PRAGMA busy_timeout"
    link.ensure_connection()
    with link.wrap_database_errors:
        link.connection.execute(f"{name} = {round(seconds * 1000)}")


@contextmanager
def _lock_limit(seconds: float) -> Iterator[None]:
    _set_lock_limit(connection, seconds)
    try:
        yield
    finally:
        _set_lock_limit(connection, settings.LOCK_SECONDS)


@contextmanager
def if_free() -> Iterator[None]:
    """For a write that a read can do without: it is left out when it would wait, or cannot be."""
    with suppress(OperationalError), _lock_limit(0.01):
        yield


def migrate() -> None:
    """Bring the database up to date. Servers and workers that start together take turns."""
    try:
        with _lock_limit(24 * 3600), _one_at_a_time():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as error:
        cause = "its disk is full." if disk.is_full(error) else error
        raise CommandError(f"Cannot use the database: {cause}") from error


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


def outage(error: BaseException | None) -> str | None:
    """The cause in plain words, if the error means that the database cannot be used just now."""
    if not isinstance(error, OperationalError):
        return None
    if (name := getattr(error.__cause__, "sqlite_errorname", None)) is not None:
        if name.startswith("SQLITE_BUSY"):
            return _BUSY
        away = name.startswith("SQLITE_CANTOPEN")
    else:
        state = getattr(error.__cause__, "sqlstate", None)
        if state in _LOCK_TIMED_OUT:
            return _BUSY
        away = state is None or state.startswith(_CONNECTION_LOST)
    return "The database cannot be reached." if away else None


def keep_reserve() -> None:
    """Set a little of SQLite's disk aside, so that a scan can still record that it is full."""
    reserve = _reserve()
    if reserve and not reserve.exists() and _has_plenty(reserve.parent):
        reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # Zeros might be compressed away.


def spend_reserve() -> None:
    if reserve := _reserve():
        reserve.unlink(missing_ok=True)


def _reserve() -> Path | None:
    name = connection.settings_dict["NAME"]
    on_disk = connection.vendor == "sqlite" and Path(name).is_file()
    return Path(f"{name}-reserve") if on_disk else None


def _has_plenty(folder: Path) -> bool:
    return shutil.disk_usage(folder).free > 4 * _RESERVE_BYTES


class OneOf(models.Lookup):
    """`IN` with the list as one parameter, which has no limit and is quick to compile."""

    prepare_rhs = False

    def __init__(self, field: str, values: Iterable[int | str]) -> None:
        super().__init__(models.F(field), list(values))

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        # An array's text, which psycopg takes several times as long to write.
        escaped = [str(value).replace("\\", "\\\\").replace('"', '\\"') for value in self.rhs]
        return f"{self._column(compiler)} = ANY(%s)", ['{"' + '","'.join(escaped) + '"}']

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        sql = f"{self._column(compiler)} IN (SELECT value FROM json_each(%s))"
        return sql, [json.dumps(self.rhs)]

    def _column(self, compiler: Any) -> str:
        if not self.rhs:
            raise EmptyResultSet
        return self.process_lhs(compiler, compiler.connection)[0]


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Add many rows, in order. `bulk_create` spends most of its time building objects."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
