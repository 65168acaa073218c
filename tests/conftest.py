import gc
from pathlib import Path

import pytest
from hypothesis import settings

from fakes.endpoint import Endpoint, echo
from fakes.project import Folder

SHARED = Path(__file__).parents[2] / "shared"

gc.set_threshold(100_000, 20, 100)  # by default, much of the run goes on searching for garbage

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def endpoint():
    """Start scripted endpoints on loopback, and stop them after the test."""
    started = []

    def start(script=echo):
        started.append(Endpoint(script))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data. A test that uses it is marked `outside_data`."""
    if not SHARED.is_dir():
        pytest.skip("outside data is read from ../shared, which is absent")
    return SHARED
