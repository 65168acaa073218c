"""`tests`: hidden files and a command, run in the sandbox on a copy of the delivered files."""

from fnmatch import fnmatchcase
from typing import ClassVar, Literal, Self

from pydantic import Field, model_validator

from sqbench_pipeline.criteria.base import Criterion, Delivery, Outcome
from sqbench_pipeline.criteria.outcomes import met, unmet
from sqbench_pipeline.sandbox.inside.run_to_end import NOTICE
from sqbench_pipeline.sandbox.python_source import imports_in, program_from
from sqbench_pipeline.sandbox.tree import check_path, parents_of

_CACHES = {"__pycache__", ".pytest_cache"}
_TEST_SETUP = ("conftest.py", "__init__.py")


class HiddenTests(Criterion):
    """`answer_file` receives the code in the final answer, after `answer_prefix`."""

    needs_sandbox: ClassVar[bool] = True

    type: Literal["tests"]
    command: str = Field(pattern=r"\S")
    files: dict[str, str] = {}
    timeout_s: float = Field(default=60, gt=0)
    only_changed: tuple[str, ...] | None = None
    no_new_imports: bool = False
    answer_file: str | None = None
    answer_prefix: str = ""

    @model_validator(mode="after")
    def _names_are_usable(self) -> Self:
        for name in (*self.files, *filter(None, [self.answer_file])):
            if not self.files.keys().isdisjoint(parents_of(check_path(name))):
                raise ValueError(f"{name} lies under another file")
        if self.answer_file in self.files:
            raise ValueError(f"{self.answer_file} is both `answer_file` and one of `files`")
        if self.answer_prefix and not self.answer_file:
            raise ValueError("`answer_prefix` needs `answer_file`")
        return self

    def grade(self, delivery: Delivery) -> Outcome:
        """Raises SandboxError if the tests could not be run, which leaves the trial pending."""
        from sqbench_pipeline.sandbox.availability import require_sandbox
        from sqbench_pipeline.sandbox.hidden_run import planted, run_tests

        inputs, files = dict(delivery.inputs), dict(delivery.files)
        if outside := self._changed_without_leave(inputs, files):
            return unmet(f"changed files that had to stay as they were: {', '.join(outside)}")
        if self.answer_file:
            inputs.setdefault(self.answer_file, self.answer_prefix.encode())
            files = {n: d for n, d in files.items() if self.answer_file not in parents_of(n)}
            program = program_from(delivery.answer, self.answer_prefix)
            files[self.answer_file] = program.encode("utf-8", "replace")
        changed = {name: data for name, data in files.items() if inputs.get(name) != data}
        if self.no_new_imports and (added := _new_imports(inputs, changed)):
            return unmet(f"added imports: {', '.join(added)}")

        asked_for = {*(self.only_changed or ()), *filter(None, [self.answer_file])}
        asked_for |= {n for n in inputs if n.endswith(".py") and not n.endswith(_TEST_SETUP)}
        ignored = planted(changed, self.files, asked_for)
        for name in ignored:
            del files[name], changed[name]
        files |= {name: inputs[name] for name in ignored if name in inputs}
        hidden = {name: text.encode() for name, text in self.files.items()}
        require_sandbox()
        ran = run_tests(self.command, files, hidden, changed, self.timeout_s)

        if ran.exit_code == 0 and not ran.stopped:
            return met("the tests passed", ran.output)
        last = ran.output.rstrip().rpartition("\n")[2]
        if _lacks_a_program(ran.exit_code, ran.output, last):
            return Outcome(None, f"the sandbox lacks a program that the tests need: {last[:200]}")
        reason = f"the tests failed with exit code {ran.exit_code}"
        if ran.stopped:
            reason = f"the test command was stopped: {ran.stopped}"
        elif last.startswith(NOTICE):
            reason = last.removeprefix(NOTICE)
        if ignored:
            reason += f"; set aside, since they could replace the tests: {', '.join(ignored)}"
        return unmet(reason, ran.output)

    def _changed_without_leave(
        self, inputs: dict[str, bytes], files: dict[str, bytes]
    ) -> list[str]:
        if self.only_changed is None:
            return []
        allowed = [f"{name}*" if name.endswith("/") else name for name in self.only_changed]
        return [
            name
            for name in sorted(inputs.keys() | files.keys())
            if inputs.get(name) != files.get(name)
            and _CACHES.isdisjoint(name.split("/"))
            and not any(name == pattern or fnmatchcase(name, pattern) for pattern in allowed)
        ]


def _lacks_a_program(exit_code: int, output: str, last: str) -> bool:
    return exit_code == 127 and output.startswith("/opt/command:") and last.endswith("not found")


def _new_imports(inputs: dict[str, bytes], changed: dict[str, bytes]) -> list[str]:
    """A changed file may import what it did before, and a new file what any input does."""
    before = {name: imports_in(data) for name, data in inputs.items() if name.endswith(".py")}
    anywhere = {module for modules in before.values() for module in modules}
    return [
        f"{module} in {name}"
        for name, data in changed.items()
        if name.endswith(".py")
        for module in sorted(imports_in(data) - before.get(name, anywhere))
    ]
