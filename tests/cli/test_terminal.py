import os
import subprocess
import sys

import pytest

from sqbench_pipeline.cli.terminal import put_table

WHOLE = """\
model  pass@1  tokens
-----  ------  ------
千问    50.0%     360
"""
IN_PARTS = """\
model  pass@1
-----  ------
千问    50.0%

model  tokens
-----  ------
千问      360
"""


@pytest.mark.parametrize(
    ("terminal", "columns", "expected"),
    [(True, 21, WHOLE), (True, 20, IN_PARTS), (True, 12, WHOLE), (False, 20, WHOLE)],
)
def test_a_table_too_wide_for_the_terminal_goes_on_below(
    capsys, monkeypatch, terminal, columns, expected
):
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    put_table(("model", "pass@1", "tokens"), [("千问", "50.0%", "360")])
    assert capsys.readouterr().out == expected


def test_work_goes_on_to_its_own_exit_code_when_nobody_reads_the_output():
    reading, writing = os.pipe()
    os.close(reading)
    code = (
        "from sqbench_pipeline.cli.terminal import put, put_table, say;"
        "say('1'); put_table(['a'], [['b']]); put('2'); say('3'); raise SystemExit(7)"
    )
    done = subprocess.run([sys.executable, "-c", code], stdout=writing, stderr=writing, check=False)
    os.close(writing)
    assert done.returncode == 7


def test_h_is_short_for_help():
    command = [sys.executable, "-m", "sqbench_pipeline", "run", "-h"]
    assert b"--model" in subprocess.run(command, capture_output=True, check=True).stdout
