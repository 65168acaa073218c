import pytest

from fakes.project import model
from fakes.trials import Notebook, attempt, in_order


@pytest.fixture
def notebook():
    return Notebook()


@pytest.fixture
def scripted(endpoint, tmp_path, notebook):
    """Run a task in our loop against these replies. `scripted.server` holds the requests."""

    def run(task, *responses):
        run.server = endpoint(responses[0] if callable(responses[0]) else in_order(*responses))
        return attempt(model(run.server, retries=0), task, tmp_path, notebook)

    return run
