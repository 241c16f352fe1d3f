"""Fixtures that start real programs. Those for tests inside Django are in tests/webapp."""

import shutil
import uuid
from pathlib import Path

import psycopg
import pytest

from analyzer.isolation import isolated_map
from tests import services
from tests.services import Offramp


@pytest.fixture(scope="session", autouse=True)
def _one_job_in_this_process():
    """Forking pytest costs more than a small scan. Commands, workers and `jobs=2` still fork."""

    def mapped(function, items, jobs, seconds):
        if jobs > 1:
            return isolated_map(function, items, jobs, seconds)
        return ((item, function(item)) for item in items)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("analyzer.reading.isolated_map", mapped)
        yield


@pytest.fixture(scope="session")
def example():
    return services.ROOT / "examples" / "particle-stats"


@pytest.fixture(scope="session")
def example_archive(example, tmp_path_factory):
    stem = tmp_path_factory.mktemp("archive") / example.name
    return Path(shutil.make_archive(stem, "zip", example.parent, example.name))


@pytest.fixture
def redis_server(tmp_path):
    with services.redis_server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    with services.postgres_server() as server:
        yield server


def new_database(server, template="template1"):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server.url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return f"{server.url}/{name}"


def migrated(folder, **environment):
    done = Offramp(folder, **environment).run("migrate")
    assert done.returncode == 0, done.stderr
    return folder / "data" / "offramp.sqlite3"


@pytest.fixture
def postgres_url(postgres_server):
    """A new, empty database."""
    return new_database(postgres_server)


@pytest.fixture(scope="session")
def postgres_template(postgres_server, tmp_path_factory):
    url = new_database(postgres_server)
    migrated(tmp_path_factory.mktemp("template"), DATABASE_URL=url)
    return url.rpartition("/")[2]


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    return migrated(tmp_path_factory.mktemp("template"))


@pytest.fixture
def offramp(tmp_path, sqlite_template):
    """An embedded instance with an empty data folder. Call `.serve()` to start it."""
    instance = Offramp(tmp_path, template=sqlite_template)
    yield instance
    instance.stop()


@pytest.fixture
def team_offramp(tmp_path, redis_server, postgres_server, postgres_template):
    """An instance on Redis and PostgreSQL. Call `.serve()` and `.worker()`."""
    database = new_database(postgres_server, postgres_template)
    instance = Offramp(tmp_path, REDIS_URL=redis_server.url, DATABASE_URL=database)
    yield instance
    instance.stop()
