"""Whether the sandbox works on this machine, and what to do if it does not."""

import platform
import shutil
from functools import cache
from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.sandbox.syscalls import MACHINES

_KERNEL_SWITCHES = (
    (
        "kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor restricts user namespaces, as on Ubuntu 24.04. Give bwrap a profile with"
        " `userns,` (see docs/sandbox.md), or on a CI runner run"
        " `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`",
    ),
    (
        "kernel/unprivileged_userns_clone",
        "0",
        "User namespaces are off. Run `sudo sysctl kernel.unprivileged_userns_clone=1`",
    ),
    (
        "user/max_user_namespaces",
        "0",
        "User namespaces are off. Run `sudo sysctl user.max_user_namespaces=15000`",
    ),
)
_CONTAINER = (
    "A container must allow user namespaces and mounts: start it with `--security-opt"
    " seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`"
)


def require_sandbox() -> None:
    """Raise InputError, with the fix, unless a command really runs in the sandbox."""
    if problem := _problem():
        raise InputError(f"the shell tool and `tests` criteria need the sandbox, but {problem}")


@cache
def _problem() -> str | None:
    if platform.system() != "Linux" or platform.machine() not in MACHINES:
        return (
            "it runs only on Linux (x86-64 or arm64). Use WSL2 on Windows, and a Linux container"
            " or virtual machine on macOS. Other tasks run here as they are."
        )
    if shutil.which("bwrap") is None:
        return (
            "bubblewrap is not installed. Run `sudo apt-get install bubblewrap` or"
            " `sudo dnf install bubblewrap`."
        )
    from sqbench_pipeline.sandbox.bubblewrap import SandboxError
    from sqbench_pipeline.sandbox.command import run_command
    from sqbench_pipeline.sandbox.workspace import Workspace

    probe = "python -c \"import et_xmlfile, zlib; open('probe', 'w')\""
    try:
        ran = run_command(probe, Workspace({}), timeout_s=60)
    except SandboxError as error:
        return f"it does not start ({error}). {fix_for(str(error), Path('/proc/sys'))}."
    if ran.exit_code:
        return (
            f"Python does not run in it ({ran.stopped or ran.output.strip()[-300:]}). Install"
            " Python and this package so that every user can read them (umask 022)."
        )
    return None


def fix_for(message: str, kernel_settings: Path) -> str:
    """What to change, from bubblewrap's message and the kernel's settings."""
    if "switch users" in message:
        return "Run as an ordinary user, or give root back its default capabilities"
    if "/opt/venv/bin/python" in message:
        return "This Python cannot be moved into it: use one from the system, uv, pyenv or conda"
    if "Unknown option" in message:
        return "Install bubblewrap 0.5 or later"
    fixes = [
        fix
        for name, value, fix in _KERNEL_SWITCHES
        if (path := kernel_settings / name).exists() and path.read_text().strip() == value
    ]
    return ". ".join([*fixes, _CONTAINER])
