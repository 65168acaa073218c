from fractions import Fraction

import pytest

from sqbench_pipeline.criteria.base import Delivery
from sqbench_pipeline.criteria.python_function import PythonFunction

DELIVERY = Delivery("42", {"a.txt": b"x"}, {}, None, None)


def grade(body, **fields):
    code = f"import os\ndef grade(delivery):\n    {body}"
    return PythonFunction(type="python", code=code, **fields).grade(DELIVERY)


@pytest.mark.parametrize(
    ("body", "score", "reason"),
    [
        ("print('noise'); return delivery.files['a.txt'] == b'x'", 1, "True"),
        ("return 0.1", Fraction(1, 10), "0.1"),
        ("return 0, 'late'", 0, "late"),
        ("return {'score': 0.5, 'reason': 'half'}", Fraction(1, 2), "half"),
        ("return 90", None, "returned 90"),
        ("return float('nan')", None, "nan"),
        ("pass", None, "returned None"),
        ("1 / 0", None, "ZeroDivisionError at line 3"),
        ("os._exit(0)", None, "ended its process"),
    ],
)
def test_what_the_function_returns(body, score, reason):
    outcome = grade(body)
    assert outcome.score == score
    assert reason in outcome.reason


def test_a_hang_is_pending():
    outcome = grade("import time; time.sleep(30)", timeout_s=0.1)
    assert (outcome.score, outcome.reason) == (None, "grade did not return within 0.1 s")


def test_a_file_is_embedded_and_given_its_arguments(tmp_path):
    (tmp_path / "graders.py").write_text("def same(d, to):\n    return d.answer == to\n")
    spec = {"type": "python", "function": "graders.py:same", "args": {"to": "42"}}
    criterion = PythonFunction(**PythonFunction.embed(spec, tmp_path))
    (tmp_path / "graders.py").unlink()
    assert criterion.grade(DELIVERY).score == 1


@pytest.mark.parametrize(("code", "cause"), [("def (", "line 1"), ("x = 1", "no function")])
def test_broken_code_is_refused_on_loading(code, cause):
    with pytest.raises(ValueError, match=cause):
        PythonFunction(type="python", code=code)
