"""The same command resumes, and no trial is paid for twice."""

import signal
import threading

from fakes.endpoint import chat, echo
from fakes.project import echo_tasks, model, wait_until

RUN = ("run", "set.jsonl", "-m", "m")


def stalling(after):
    """Answers this many requests, then holds the rest until `release` is set."""
    release = threading.Event()

    def script(request):
        if request.number > after:
            release.wait(120)
        return echo(request)

    return script, release


def test_after_a_kill_only_unfinished_tasks_are_sent(project, endpoint):
    script, release = stalling(after=10)
    server = endpoint(script)
    project.configure({"m": model(server, concurrency=4)})
    project.write("set.jsonl", echo_tasks(20))
    with project.start(*RUN) as process:
        wait_until(lambda: len(server.requests) == 14)
        process.kill()
    release.set()
    for journal in (project.root / ".sqbench" / "journal").iterdir():
        journal.write_bytes(journal.read_bytes() + b'{"trials":{"trial_id":"torn","eval')
    finished = {request.prompt for request in server.requests[:10]}

    project.run(*RUN)
    resent = [request.prompt for request in server.requests[14:]]
    assert len(resent) == 10
    assert finished.isdisjoint(resent)
    project.run(*RUN)
    assert len(server.requests) == 24
    row = project.board()["m"]
    assert (row["rank"], row["passed"], row["total_tokens"]) == (1, 20, 20 * 15)
    assert (row["requests"], row["unknown_requests"], row["costs_complete"]) == (24, 4, False)


def test_two_processes_never_run_the_same_trial(project, endpoint):
    script, release = stalling(after=0)
    server = endpoint(script)
    project.configure({"m": model(server, concurrency=2)})
    project.write("set.jsonl", echo_tasks(30))
    with (
        (project.root / "log").open("a") as log,
        project.start(*RUN, stderr=log) as first,
        project.start(*RUN, stderr=log) as second,
    ):
        wait_until(lambda: "Another process" in (project.root / "log").read_text())
        project.write("set.jsonl", echo_tasks(29))
        assert "tasks were removed: t29" in project.run(*RUN, expect=2).stderr
        release.set()
        assert (first.wait(120), second.wait(120)) == (0, 0)
    assert len({request.prompt for request in server.requests}) == len(server.requests) == 30
    assert project.sql("SELECT count(*) FROM trials") == [(30,)]


def test_the_first_ctrl_c_lets_trials_finish_and_the_second_stops_at_once(project, endpoint):
    script, release = stalling(after=2)
    server = endpoint(script)
    project.configure({"m": model(server, concurrency=3)})
    project.write("set.jsonl", echo_tasks(20))

    def interrupt(process, in_flight):
        wait_until(lambda: len(server.requests) == in_flight)
        process.send_signal(signal.SIGINT)
        assert any("Ctrl-C again" in line for line in process.stderr)

    with project.start(*RUN) as process:
        interrupt(process, 5)
        release.set()
        assert process.wait(120) == 1
    row = project.board()["m"]
    assert (row["executed"], row["requests"], row["costs_complete"]) == (5, 5, True)

    release.clear()
    with project.start(*RUN) as process:
        interrupt(process, 8)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    release.set()
    row = project.board()["m"]
    assert (row["executed"], row["requests"], row["unknown_requests"]) == (5, 8, 3)


def test_one_models_answers_are_never_anothers(project, endpoint):
    servers = {"right": endpoint(), "between": endpoint(), "wrong": endpoint(lambda _: chat("no"))}
    project.configure(servers)
    project.write("set.jsonl", echo_tasks(4))
    one = ("--task", "t0")
    project.run("run", "set.jsonl", "-m", "right", "-m", "between", "-m", "wrong", *one, expect=1)
    project.run("run", "set.jsonl", "-m", "right", "-m", "wrong", expect=1)
    board = project.board()
    assert [(name, row["rank"], row["passed"]) for name, row in board.items()] == [
        ("right", 1, 4),
        ("wrong", 2, 0),
        ("between", None, 1),
    ]
    assert len(servers["between"].requests) == 1
