"""The command line: which commands exist, and how errors become exit codes.

A command's module imports heavy libraries inside its function, so that `--help` stays quick.
"""

import errno
import sys
from importlib import import_module
from io import TextIOWrapper
from keyword import iskeyword
from typing import Annotated, NoReturn

import typer

from sqbench_pipeline import __version__
from sqbench_pipeline.cli.process import short_lived
from sqbench_pipeline.errors import InputError

COMMANDS = (
    "demo",
    "init",
    "doctor",
    "run",
    "score",
    "grade",
    "review",
    "reconcile",
    "check",
    "leaderboard",
    "show",
    "gate",
    "compare",
    "trend",
    "policy",
    "report",
    "export",
    "import",
    "attempts",
    "tasks",
    "ui",
    "cluster",
)
_REFUSED_BY_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"sqbench-pipeline {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find out which model can deliver your work, at what risk and cost.

    Exit codes: 0 passed, 1 a check failed or the evaluation is incomplete, 2 bad input.
    """


@short_lived()
def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    app = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["--help", "-h"]},
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_about)
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    for name in asked or COMMANDS:
        module = f"{name}_" if iskeyword(name) else name
        command = import_module(f"{__package__}.{module}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    try:
        app(prog_name="sqbench")
    except InputError as error:
        _fail(error)
    except MemoryError:
        _fail(InputError("this needs more memory than there is; nothing recorded is lost"))
    except OSError as error:
        if error.errno not in _REFUSED_BY_THE_DISK:
            raise
        cause = (
            f"{error.strerror}. Fix that and run the same command again; nothing recorded is lost."
        )
        _fail(InputError(cause, file=error.filename))


def _fail(error: InputError) -> NoReturn:
    from sqbench_pipeline.cli.terminal import say

    say(f"error: {error}")
    sys.exit(2)
