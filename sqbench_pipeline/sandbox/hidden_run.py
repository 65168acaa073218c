"""Running hidden tests on delivered files, so that the delivery cannot decide the result."""

import re
import sys
import sysconfig
from collections.abc import Collection, Mapping
from importlib.util import find_spec
from pathlib import PurePosixPath

from sqbench_pipeline.sandbox.command import Ran, run_command
from sqbench_pipeline.sandbox.inside import source_of
from sqbench_pipeline.sandbox.layout import PYTHON
from sqbench_pipeline.sandbox.tree import check_path, parents_of, tree_of
from sqbench_pipeline.sandbox.workspace import ROOT, Workspace

_FOLDER = "/opt/tests"
_HOOKS = {"sitecustomize", "usercustomize", "conftest", "pytest", "_pytest", "__pycache__"}
_SETTINGS = {"pyproject.toml", "setup.cfg", "tox.ini"}


def planted(
    changed: Mapping[str, bytes], hidden: Collection[str], asked_for: Collection[str]
) -> list[str]:
    """The delivered files that Python or a test framework would load in place of its own."""
    modules = {name.removesuffix(".py") for name in hidden if name.endswith(".py")}
    searched = {"", *(name.rpartition("/")[0] for name in hidden)}

    def is_planted(name: str, data: bytes) -> bool:
        path = PurePosixPath(name)
        try:
            check_path(name)
        except ValueError:  # Spelling out its undecodable bytes made the name too long.
            return True
        if name in hidden or not {*parents_of(name)}.isdisjoint({*hidden, *modules}):
            return True
        if any(test.startswith(name + "/") for test in hidden):
            return True
        if name in asked_for:
            return False
        if path.name in _SETTINGS or path.name == "__init__.py":
            return b"load_tests" in data or (b"pytest" in data and path.name in _SETTINGS)
        if any(part.lstrip(".").partition(".")[0] in _HOOKS for part in path.parts):
            return True
        module = re.sub(r"(/__init__)?(\.[\w-]+)?\.(py|pyc|so)$", "", name)
        return module != name and (module in modules or shadows(module))

    def shadows(module: str) -> bool:
        folder, _, name = module.rpartition("/")
        return folder in searched and name in sys.stdlib_module_names

    def is_shadowing_package(name: str) -> bool:
        return name.endswith("/__init__.py") and name not in asked_for and shadows(name[:-12])

    return [n for n, data in changed.items() if is_planted(n, data) or is_shadowing_package(n)]


def run_tests(
    command: str,
    files: Mapping[str, bytes],
    hidden: Mapping[str, bytes],
    delivered: Collection[str],
    timeout_s: float,
) -> Ran:
    """`delivered` names the files that the model wrote. There is never a network."""
    workspace = Workspace({**files, **hidden})
    workspace.tree = tree_of(workspace.inputs, mode=0o755)  # A delivery does not record modes.
    sources = [command.encode(), *(d for n, d in workspace.inputs.items() if n not in delivered)]
    frameworks = [
        name
        for name in ("unittest", "pytest")
        if any(name.encode() in source for source in sources) and find_spec(name)
    ]
    launcher = f'#!/bin/sh\nexec {PYTHON} {_FOLDER}/run_to_end.py "$@"\n'
    names = ("python", "python3", f"python{sysconfig.get_python_version()}")
    read_only = {f"{_FOLDER}/bin/{name}": launcher for name in names} | {
        f"{_FOLDER}/run_to_end.py": source_of("run_to_end"),
        f"{_FOLDER}/hidden": "\0".join(f"{ROOT}/{name}" for name in hidden),
        f"{_FOLDER}/delivered": "\0".join(f"{ROOT}/{name}" for name in delivered),
        f"{_FOLDER}/frameworks": "\0".join(frameworks),
    }
    # Without -e and pipefail, a later line or the end of a pipe would hide a failure.
    script = f"set -e -o pipefail; PATH={_FOLDER}/bin:$PATH; {command}"
    return run_command(script, workspace, timeout_s=timeout_s, read_only=read_only)
