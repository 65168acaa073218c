"""Each promise of the sandbox, on files and listeners made here and with small loads."""

import os
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import pytest

from sqbench_pipeline.sandbox import availability, layout
from sqbench_pipeline.sandbox.caps import MIB, Caps
from sqbench_pipeline.sandbox.command import run_command
from sqbench_pipeline.sandbox.workspace import Workspace

SMALL = Caps(memory_bytes=64 * MIB, processes=12, disk_bytes=MIB, files=200)


def run(command, workspace=None, **options):
    return run_command(command, workspace or Workspace({}), **{"timeout_s": 30} | options)


def running(mark, matches=bytes.startswith):
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if matches(file.read_bytes(), mark.encode()):
                return True
    return False


def soon(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_python_has_the_document_libraries_and_not_this_package():
    assert run("python -c 'import openpyxl, docx, xlsxwriter, pypdf'").exit_code == 0
    assert run("find /opt -iname '*sqbench*'").output == ""
    assert "ModuleNotFoundError" in run("python -c 'import sqbench_pipeline'").output


def test_keys_host_files_and_other_trials_are_out_of_sight(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-planted")
    (tmp_path / "answers").write_text("sk-planted")
    run("echo sk-planted | tee a /tmp/a /dev/shm/a")
    ran = run(f"env; cat /proc/*/environ {tmp_path}/answers {__file__} a /tmp/a /dev/shm/a")
    assert "sk-planted" not in ran.output


def test_a_project_under_a_system_folder_is_hidden(request, monkeypatch):
    top = tempfile.TemporaryDirectory(dir="/var/tmp")  # The sandbox's own /tmp would cover ours.
    request.addfinalizer(top.cleanup)
    project = Path(top.name, "share", "project")
    project.mkdir(parents=True)
    (project / "answers").write_text("secret")
    (project.parent / "public").write_text("shown")
    monkeypatch.setattr(layout, "_SYSTEM", [*layout._SYSTEM, project.parent])
    monkeypatch.chdir(project)
    output = run(f"cat {project}/answers {project.parent}/public").output
    assert "shown" in output
    assert "secret" not in output


@pytest.mark.parametrize("network", [False, True])
def test_the_network_is_there_only_if_granted(network):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ran = run(f"echo > /dev/tcp/localhost/{listener.getsockname()[1]}", network=network)
    assert (ran.exit_code == 0) is network


def test_a_granted_network_comes_with_authorities_and_a_resolver():
    count = "import ssl; assert ssl.create_default_context().get_ca_certs()"
    assert run(f"python -c '{count}' && test -r /etc/resolv.conf", network=True).exit_code == 0


def test_nothing_else_can_be_written_or_mounted():
    ran = run("for d in / /usr /opt /etc /dev; do test -w $d && echo $d; done; unshare -U true")
    assert ran.output.startswith("unshare:")


@pytest.mark.parametrize("folder", ["/workspace", "/tmp", "/dev/shm"])
def test_each_disk_is_capped_in_total(folder):
    ran = run(f"for n in 1 2 3; do head -c 500000 /dev/zero > {folder}/$n; done", caps=SMALL)
    assert "No space left" in ran.output


@pytest.mark.parametrize("command", ["truncate -s 900K a b c", "mkdir -p " + "d/" * 100])
def test_sparse_files_and_deep_folders_are_not_taken_in(command):
    workspace = Workspace({"kept": b"1"})
    assert run(f"rm kept; {command}", workspace, caps=SMALL).undone
    assert workspace.changes(100) == ({}, ())


def test_memory_files_and_time_are_capped():
    assert "MemoryError" in run("python -c 'bytearray(100 << 20)'", caps=SMALL).output
    hold = "python -c 'import time; a = b\"x\" * (30 << 20); time.sleep(20)' &"
    assert "memory" in run(f"{hold * 3} wait", caps=SMALL).stopped
    assert "files" in run("touch {1..300}; sleep 20", caps=SMALL).stopped
    assert "time limit" in run("sleep 20", timeout_s=0.1).stopped


def test_processes_are_capped():
    script = "import os, time\nfor n in range(30):\n os.fork() or (time.sleep(9), os._exit(0))"
    assert "BlockingIOError" in run(f"python -c '{script}'", caps=SMALL).output


def test_odd_files_survive_between_commands_and_links_are_not_delivered(tmp_path):
    (tmp_path / "secret").write_text("secret")
    workspace = Workspace({"old": b"1"})
    odd = f"ln -s {tmp_path}/secret link; mkfifo pipe; mkdir d; echo > d/$'\\xff'; chmod 0 d/* d"
    run(f"rm old; echo t > /tmp/t; {odd}", workspace)
    assert run("cat /tmp/t; test -L link", workspace).output == "t\n"
    assert workspace.changes(100) == ({"d/\\xff": b"\n"}, ("old",))


def test_nothing_outlives_the_command_or_a_kill():
    mark = uuid.uuid4().hex
    run(f"setsid bash -c 'exec -a {mark} sleep 60' & sleep 0.1")
    assert not running(mark)
    script = (
        "from sqbench_pipeline.sandbox.command import Workspace, run_command\n"
        f"run_command('exec -a {mark} sleep 60', Workspace({{}}), timeout_s=60)"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as host:
        started = soon(lambda: running(mark))
        host.kill()
    assert started
    assert soon(lambda: not running(mark))


def test_a_kill_while_the_sandbox_starts_leaves_nothing():
    size = str(10**9 + uuid.uuid4().int % 10**9)  # It shows in bubblewrap's command line.
    script = (
        "import os, time\n"
        "from sqbench_pipeline.sandbox import bubblewrap, command\n"
        "bubblewrap._map_users = lambda _: (time.sleep(0.1), os.kill(os.getpid(), 9))\n"
        "bubblewrap._can_become_nobody = lambda: True\n"
        f"caps = command.Caps(memory_bytes={size})\n"
        "command.run_command('true', command.Workspace({}), timeout_s=9, caps=caps)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    assert soon(lambda: not running(size, bytes.__contains__))


def test_commands_leave_no_descriptor_open():
    run("true")
    before = set(Path("/proc/self/fd").iterdir())
    run("true")
    assert len(set(Path("/proc/self/fd").iterdir())) <= len(before)


def test_a_missing_sandbox_names_the_fix(tmp_path, monkeypatch):
    availability.require_sandbox()
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert "apt-get install bubblewrap" in availability._problem.__wrapped__()
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho No permissions >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    assert "seccomp=unconfined" in availability._problem.__wrapped__()
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    assert "AppArmor" in availability.fix_for("Permission denied", tmp_path)
    monkeypatch.setattr("platform.system", lambda: "Windows")
    assert "WSL2" in availability._problem.__wrapped__()
