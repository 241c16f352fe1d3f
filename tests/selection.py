"""A pytest plugin that keeps the slow tests for `--all`, and runs the web app's on PostgreSQL."""

import gc
import os
from pathlib import Path

import pytest

from tests import services

_SLOW_FOLDERS = [
    Path(__file__).parent / name for name in ("browser", "compilers", "e2e", "operations")
]
_SLOW_FIXTURES = {"postgres_server", "redis_server", "browser"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="add the slow tests")
    parser.addoption("--postgresql", action="store_true", help="use PostgreSQL inside Django")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """Before Django reads its settings. xdist's workers inherit the address."""
    if early_config.known_args_namespace.postgresql and "TEST_DATABASE_URL" not in os.environ:
        running = services.postgres_server()
        os.environ["TEST_DATABASE_URL"] = f"{running.__enter__().url}/postgres"
        early_config.add_cleanup(lambda: running.__exit__(None, None, None))
    return (yield)


def pytest_collection_modifyitems(config, items):
    """A test that is asked for by its path always runs."""
    if config.getoption("all") or config.args_source is pytest.Config.ArgsSource.ARGS:
        return
    config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
    items[:] = [item for item in items if not _is_slow(item)]


def pytest_collection_finish():
    """What has been imported by now stays, so the collector need not look at it again."""
    gc.freeze()
    gc.set_threshold(50_000)


def _is_slow(item):
    in_folder = any(item.path.is_relative_to(folder) for folder in _SLOW_FOLDERS)
    return in_folder or not _SLOW_FIXTURES.isdisjoint(item.fixturenames)
