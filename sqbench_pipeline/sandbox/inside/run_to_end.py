"""`python`, for hidden tests: it exits 0 only if the test program itself ran to its end.

The program runs in a child process, which says how it ended before any exit handler can change
that. A child that exits 0 without saying so has failed, whatever it called to get out.
"""

import os
import runpy
import sys
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

FOLDER = "/opt/tests"
NOTICE = "sqbench: "
_LIBRARY = ("/opt/", "/usr/", "<frozen ")


def listed(name: str) -> set[str]:
    return set(Path(FOLDER, name).read_text(encoding="utf-8").split("\0"))


def files_of(frame: FrameType | None) -> Iterator[str]:
    while frame:
        yield frame.f_code.co_filename
        frame = frame.f_back


class Run:
    def __init__(self, arguments: list[str], report: int, token: bytes) -> None:
        self.arguments, self.report, self.token = arguments, report, token
        self.start, self.pid = Path.cwd(), os.getpid()
        self.delivered = listed("delivered")
        self.program = self.path(arguments[0])
        self.trusted = listed("hidden") | {self.program}
        self.delivered -= self.trusted
        self.exit, self.leave = sys.exit, os._exit
        self.fault = ""

    def path(self, file: str) -> str:
        return file if file.startswith("<") else os.path.normpath(self.start / file)

    def main(self) -> None:
        first, *rest = self.arguments
        os._exit = self.leave_at_once  # type: ignore[assignment]
        self.watch_frameworks()
        try:
            if first == "-m":
                sys.argv, sys.path[0] = rest, str(self.start)
                runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
            elif first in ("-c", "-"):
                source = rest.pop(0) if first == "-c" else sys.stdin.read()
                sys.argv, sys.path[0] = [first, *rest], ""
                self.trusted.add("<command>")
                self.execute(source, "<command>")
            else:
                sys.argv, sys.path[0] = self.arguments, str(Path(self.program).parent)
                self.execute(Path(self.program).read_bytes(), self.program)
        except SystemExit as stop:
            trace, files = stop.__traceback__, []
            while trace:
                files.append(trace.tb_frame.f_code.co_filename)
                trace = trace.tb_next
            self.ended(stop.code, files)
            raise
        except BaseException:
            self.ended(1, [])
            raise
        self.ended(0, [])

    def execute(self, source: str | bytes, file: str) -> None:
        module = sys.modules["__main__"] = type(sys)("__main__")
        module.__file__ = file
        exec(compile(source, file, "exec"), vars(module))

    def leave_at_once(self, status: int) -> None:
        self.ended(status, list(files_of(sys._getframe())))
        self.leave(status)

    def ended(self, status: object, files: list[str]) -> None:
        """Say how the program ended. `files` is the code that was running when it chose to."""
        if os.getpid() != self.pid:
            return
        own = [self.path(file) for file in files if not file.startswith(_LIBRARY)]
        if status in (0, None):
            if any(file not in self.trusted for file in own):
                self.fault = "the delivered code exited before the tests ended"
            elif sys.exit is not self.exit or self.framework_replaced():
                self.fault = "the delivered code replaced part of the test framework"
        verdict = (self.fault or "passed") if status in (0, None) else "failed"
        os.write(self.report, self.token + verdict.encode() + b"\n")

    def watch_frameworks(self) -> None:
        """A skipped test and an empty suite both exit 0."""
        used = listed("frameworks")
        stops: list[Any] = []
        if "unittest" in used:
            import unittest

            stops += [unittest.SkipTest]
            run = unittest.TextTestRunner.run

            def run_some(runner: Any, test: Any) -> Any:
                result = run(runner, test)
                if not result.testsRun and not result.skipped:
                    self.fault = "no test ran"
                return result

            unittest.TextTestRunner.run = run_some  # type: ignore[assignment,method-assign]
        if "pytest" in used:
            import pytest

            stops += [pytest.skip.Exception, pytest.xfail.Exception, pytest.exit.Exception]
        for stop in stops:
            self.watch(stop)

    def watch(self, stop: Any) -> None:
        create = stop.__init__

        def created(*args: Any, **kwargs: Any) -> None:
            if not self.delivered.isdisjoint(map(self.path, files_of(sys._getframe()))):
                self.fault = "the delivered code skipped or stopped a test"
            create(*args, **kwargs)

        stop.__init__ = created

    def framework_replaced(self) -> bool:
        unittest = sys.modules.get("unittest")
        names = ("TestCase", "TestSuite", "TestResult", "TextTestResult", "TextTestRunner")
        owners = [unittest, *(getattr(unittest, name) for name in names)] if unittest else []
        codes = (getattr(part, "__code__", None) for o in owners for part in vars(o).values())
        return any(code and self.path(code.co_filename) in self.delivered for code in codes)


def supervise(arguments: list[str]) -> None:
    reading, writing = os.pipe()
    token = os.urandom(16).hex().encode()
    if not (child := os.fork()):
        os.close(reading)
        Run(arguments, writing, token).main()
        return
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.write(writing, b"\n")  # So that the read cannot block.
    said = os.read(reading, 65536).partition(token)[2].partition(b"\n")[0].decode()
    if status == 0 and said != "passed":
        fault = said or "the delivered code exited before the tests ended"
        os.write(2, f"\n{NOTICE}{'the tests failed' if said == 'failed' else fault}\n".encode())
        status = 1
    os._exit(status if status >= 0 else 128 - status)


def main() -> None:
    arguments, flags = sys.argv[1:], []
    while arguments and arguments[0] != "-" and arguments[0].startswith("-"):
        if arguments[0][:2] in ("-m", "-c"):
            arguments[:1] = filter(None, (arguments[0][:2], arguments[0][2:]))
            break
        taken = 2 if arguments[0] in ("-W", "-X") else 1
        flags += arguments[:taken]
        del arguments[:taken]
    if flags:
        os.execv(sys.executable, [sys.executable, *flags, __file__, *arguments])
    # A program that the tests start is free to exit as it likes.
    os.environ["PATH"] = os.environ["PATH"].replace(f"{FOLDER}/bin:", "")
    sys.path.insert(0, FOLDER)  # Replaced by the program's folder, with or without -I.
    supervise(arguments or ["-"])


if __name__ == "__main__":
    main()
