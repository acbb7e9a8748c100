import gc
import json
import os

import pytest
from hypothesis import settings

from tests.harness import SHARED, serve

os.environ.setdefault("MARKOV_LAB_WARM_UP", "0")  # Servers compile only what a test uses.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Searching the libraries' own objects for garbage would take a tenth of the time."""
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and public files, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("The folder of reference cases and public files, ../shared, is absent.")
    return SHARED


@pytest.fixture(scope="session")
def problems(shared):
    """Textbook problems by id."""
    text = (shared / "cases" / "problems.json").read_text(encoding="utf-8")
    return {problem["id"]: problem for problem in json.loads(text)}
