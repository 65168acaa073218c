import pytest

from fakes.project import PRICE
from fakes.trials import configured, task
from sqbench_pipeline.agent.config import BASELINES, AgentConfig, check_ready, source_hashes
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.providers.keys import Keys

MODEL = {"base_url": "http://127.0.0.1:1/v1", "model": "m"}
KEY = "sk-0123456789abcdefghij0123"


class Settings(Frozen):
    agent: AgentConfig


@pytest.mark.parametrize(
    "entry",
    [
        MODEL,
        {"command": "a b", "price": PRICE},
        {"callable": "a:b", "model": MODEL},
        *BASELINES.values(),
    ],
)
def test_every_shape_offers_the_same_and_survives_storage(entry):
    settings = Settings(agent=entry)
    assert settings.agent.identity
    assert settings.agent.concurrency > 0
    assert settings.agent.params == {}
    assert (settings.agent.price is not None) == (isinstance(entry, dict) and "price" in entry)
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"url": MODEL["base_url"], "model": "m"}, "a model's address is `base_url`"),
        ({"command": "a", "callable": "a:b"}, "exactly one of"),
        ({"sources": "a.py"}, "exactly one of"),
        ({"callable": "agent.run"}, "agent.callable: must be module:function"),
        ({"command": "a", "sorces": []}, "did you mean 'sources'"),
        ({"command": "a 'b"}, "No closing quotation"),
        ({"command": f"agent --key {KEY}"}, "is stored"),
        ({"command": "a", "env": [KEY]}, "agent.env"),
        ({"url": "127.0.0.1:8000"}, "must start with http"),
        ({"model": "m"}, "agent.base_url: is missing"),
    ],
)
def test_a_bad_entry_names_its_cause_and_no_key(entry, cause):
    with pytest.raises(InputError, match=cause) as raised:
        validated(Settings, {"agent": entry}, file="sqbench.yaml")
    assert KEY not in str(raised.value)


@pytest.mark.parametrize(
    ("entry", "names"),
    [
        (MODEL, ""),
        ({"command": "python main.py --fast"}, "lib/a.py lib/b.py main.py"),
        ({"command": "python -m lib.a"}, "lib/a.py lib/b.py"),
        ({"callable": "main:run"}, "lib/a.py lib/b.py main.py"),
        ({"callable": "lib/b.py:run", "sources": "*.txt"}, "lib/b.py prompt.txt"),
        ({"url": MODEL["base_url"], "sources": ["lib"]}, "lib/a.py lib/b.py lib/unused.py"),
    ],
)
def test_sources_cover_the_entry_file_and_its_local_imports(project, entry, names):
    project.write("main.py", "import json\nfrom lib.a import run")
    project.write("lib/a.py", "from . import b")
    for name in ("lib/b.py", "lib/unused.py", "lib/__pycache__/a.pyc", "prompt.txt"):
        project.write(name, "")
    before = source_hashes(configured(entry), project.root)
    assert list(before) == names.split()
    project.write("lib/b.py", "edited = True")
    assert (source_hashes(configured(entry), project.root) != before) is bool(names)


def test_a_pattern_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match="matches no file"):
        source_hashes(configured({"command": "cat", "sources": "src/*.py"}), tmp_path)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (MODEL | {"api_key_env": "NO_SUCH_KEY"}, "NO_SUCH_KEY is not set"),
        ({"url": "https://agent.invalid/run"}, "cannot reach its tools"),
        ({"url": "https://agent.invalid/run", "model": MODEL}, "cannot reach the gateway"),
    ],
)
def test_what_cannot_work_is_refused_with_no_request(tmp_path, entry, cause):
    tasks = [task(business_tools=[{"name": "x"}])]
    with pytest.raises(InputError, match=cause):
        check_ready(configured(entry), Keys(tmp_path), tmp_path, tasks)
