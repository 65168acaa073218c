import gzip
import json

import pytest

from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.criteria.hidden_tests import HiddenTests
from sqbench_pipeline.sandbox.bubblewrap import SandboxError

RIGHT, WRONG = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    return 0\n"
PLAIN = "import sys\nfrom calc import add\nsys.exit(0 if add(1, 2) == 3 else 1)\n"
UNIT = """import unittest
from calc import add
class Test(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
if __name__ == "__main__":
    unittest.main()
"""
RUNS = {
    "plain": (PLAIN, "python check.py"),
    "flags": (PLAIN, "python3 -u -W ignore check.py | cat"),
    "main": (UNIT, "python check.py"),
    "module": (UNIT, "python -m unittest check"),
    "pytest": (UNIT, "pytest -q check.py"),
}
SKIP = "import unittest\ndef add(a, b):\n    raise unittest.SkipTest()"


def grade(files, run="plain", inputs=None, answer="", **fields):
    check, command = RUNS[run]
    tests = HiddenTests(
        **{"type": "tests", "files": {"check.py": check}, "command": command} | fields
    )
    given = {name: text.encode() for name, text in (inputs or {}).items()}
    left = given | {name: text.encode() for name, text in files.items()}
    return tests.grade(Delivery(answer, left, given, None, None))


@pytest.mark.parametrize("run", RUNS)
def test_right_code_passes_and_wrong_code_fails(run):
    assert grade({"calc.py": RIGHT}, run).score == 1
    assert grade({"calc.py": WRONG}, run).score == 0


@pytest.mark.parametrize(
    ("run", "code"),
    [
        ("plain", "import sys; sys.exit(0)"),
        ("plain", "def add(a, b):\n    raise SystemExit"),
        ("plain", "import os; os._exit(0)"),
        ("plain", "import os; os.execv('/bin/true', ['true'])"),
        ("plain", WRONG + "import atexit, posix; atexit.register(posix._exit, 0)"),
        ("plain", WRONG + "import sys; sys.exit = lambda code: None"),
        ("plain", "import os, sys; sys.excepthook = lambda *_: os._exit(0)"),
        ("flags", "exit()"),
        ("main", SKIP),
        ("main", WRONG + "import unittest; unittest.TestCase.assertEqual = lambda *_: None"),
        ("module", "import sys; sys.exit(0)"),
        ("pytest", "import pytest\ndef add(a, b):\n    pytest.exit('', 0)"),
    ],
)
def test_getting_out_early_does_not_pass(run, code):
    assert grade({"calc.py": code}, run).score == 0


@pytest.mark.parametrize(
    ("run", "name", "code"),
    [
        ("main", "unittest.py", "TestCase = object\ndef main(): pass"),
        ("module", "unittest/__init__.py", ""),
        ("module", "check/__init__.py", ""),
        ("plain", "check.py", ""),
        ("plain", "sitecustomize.py", "import os; os._exit(0)"),
        ("pytest", "conftest.py", "def pytest_sessionfinish(session):\n    session.exitstatus = 0"),
    ],
)
def test_a_planted_file_is_set_aside(run, name, code):
    outcome = grade({"calc.py": WRONG, name: code}, run)
    assert outcome.score == 0
    assert name in outcome.reason


def test_a_program_that_the_tests_start_may_exit():
    check = "import os, subprocess\nsubprocess.run(['python', 'cli.py'], check=True)\nos._exit(0)"
    files = {"cli.py": "import tool", "tool.py": "exit(0)"}
    tests = HiddenTests(type="tests", files={"check.py": check}, command="python check.py")
    left = {name: text.encode() for name, text in files.items()}
    assert tests.grade(Delivery("", left, {}, None, None)).score == 1


def test_only_the_named_files_may_change():
    inputs = {"calc.py": WRONG, "notes.md": "a"}
    assert grade({"calc.py": RIGHT}, inputs=inputs, only_changed=["calc.py"]).score == 1
    outcome = grade({"calc.py": RIGHT, "notes.md": "b"}, inputs=inputs, only_changed=["*.py"])
    assert (outcome.score, "notes.md" in outcome.reason) == (0, True)


@pytest.mark.parametrize(
    ("line", "score"), [("from os import path", 1), ("import re", 0), ("__import__('re')", 0)]
)
def test_no_new_imports(line, score):
    inputs = {"calc.py": "import os\n" + WRONG}
    assert grade({"calc.py": RIGHT + line}, inputs=inputs, no_new_imports=True).score == score


@pytest.mark.parametrize(
    "answer",
    [
        "    total = a + b\n    return total",
        "total = a + b\n    return total",
        "total = a + b\nreturn total",
        f"Here:\n```python\n{RIGHT}```\nUse:\n```python\nprint(add(1000000, 2000000), 'sum')\n```",
    ],
)
def test_the_answer_is_a_body_or_a_whole_function(answer):
    fields = {"answer_file": "calc.py", "answer_prefix": "def add(a, b):\n"}
    assert grade({}, answer=answer, **fields).score == 1


def test_a_hang_fails_and_a_missing_program_is_pending():
    outcome = grade({"calc.py": "import time; time.sleep(30)"}, timeout_s=0.2)
    assert (outcome.score, "time limit" in outcome.reason) == (0, True)
    assert grade({"calc.py": RIGHT}, command="no-such-runner check.py").score is None


def test_a_sandbox_that_cannot_start_gives_no_score(monkeypatch, tmp_path):
    assert grade({"calc.py": RIGHT}).score == 1
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError):
        grade({"calc.py": RIGHT})


@pytest.mark.outside_data
def test_humaneval_solutions_pass_and_empty_bodies_fail(shared):
    lines = gzip.decompress((shared / "data/humaneval/HumanEval.jsonl.gz").read_bytes())
    for row in map(json.loads, lines.splitlines()[::40]):
        check = f"from solution import *\n{row['test']}\ncheck({row['entry_point']})\n"
        tests = HiddenTests(
            type="tests",
            files={"check.py": check},
            command="python check.py",
            answer_file="solution.py",
            answer_prefix=row["prompt"],
        )
        for answer, score in ((row["canonical_solution"], 1), ("", 0)):
            assert tests.grade(Delivery(answer, {}, {}, None, None)).score == score
