"""Scripted agents that play a task's own solution through the real loop. Neither is a model."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqbench_pipeline.agent.config import BaselineConfig
from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.damage import damaged
from sqbench_pipeline.agent.loop import run_loop
from sqbench_pipeline.agent.solutions import solutions_of
from sqbench_pipeline.agent.toolbox import Toolbox, permitted_tools
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Meter, Usage
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.tasks.reference import Solution, Step
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

_NO_TOKENS = Usage(0, 0)


@dataclass(frozen=True, slots=True)
class Baseline:
    config: BaselineConfig
    keys: Keys

    async def attempt(self, task: Task, recorder: Recorder) -> Attempted:
        solutions = solutions_of(task)
        if self.config.damaged_percent:
            solutions = carelessly(task, solutions, self.config.damaged_percent)
        return await play(task, solutions, recorder, self.keys)

    async def is_up(self, recorder: Recorder) -> bool:
        return True


async def play(
    task: Task, solutions: Sequence[Solution], recorder: Recorder, keys: Keys
) -> Attempted:
    """Do the task with the given work, right or damaged, one solution per turn."""
    return await run_loop(task, lambda box: _Script(task, solutions, box), recorder, keys)


def carelessly(task: Task, solutions: list[Solution], percent: int) -> list[Solution]:
    """The work with one mistake in its last turn, if the task's ID hashes into the share."""
    draw, lot = divmod(int(sha256_of(["careless", task.id]), 16), 100)
    if lot >= percent:
        return solutions
    *earlier, last = solutions
    # The mistake goes into what is handed in, where there is more than a closing remark.
    criteria = task.turns[-1].criteria
    graded = {getattr(c, "file", None) for c in criteria} & last.files.keys()
    if any(criterion.type in ("state", "proposal") for criterion in criteria):
        reading = {t.name for t in task.business_tools if t.lookup}.union(BUILT_IN_TOOLS)
        graded |= {f"step {n}" for n, s in enumerate(last.steps, 1) if s.tool not in reading}
    places = graded or last.files.keys() or {"answer"}
    choices = [each.solution for each in damaged(last) if each.where in places]
    return [*earlier, choices[draw % len(choices)]]


class _Script:
    """Stands where a model would. It takes a step a reply, writes the files, then answers."""

    def __init__(self, task: Task, solutions: Sequence[Solution], box: Toolbox) -> None:
        self._task, self._box, self._solutions = task, box, iter(solutions)
        self._replies: Iterator[Message] = iter(())
        self._calls = 0

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], meter: Meter, clock: Clock
    ) -> Reply:
        if messages[-1].role == "user":
            self._replies = self._turn(next(self._solutions))
        return Reply(next(self._replies), "completed", _NO_TOKENS)

    def _turn(self, solution: Solution) -> Iterator[Message]:
        proposable = {name for name, tool in self._box.tools.items() if tool.proposed}
        proposals = [step for step in solution.steps if step.tool in proposable]
        yield from (self._message([s]) for s in solution.steps if s.tool not in proposable)
        if writes := self._writes(solution.files):
            yield self._message(writes)
        # A proposal ends the turn, so it goes out with the answer.
        yield self._message(proposals, solution.answer)
        yield self._message([], solution.answer)

    def _writes(self, files: dict[str, bytes]) -> list[Step]:
        """The write_file steps. What that tool cannot write, such as a workbook, is placed."""
        steps = []
        for name, data in sorted(files.items()):
            text = data.decode(errors="replace")
            if "write_file" in permitted_tools(self._task) and text.encode() == data:
                steps.append(Step(tool="write_file", arguments={"path": name, "content": text}))
            elif self._box.workspace:
                self._box.workspace.write(name, data)
        return steps

    def _message(self, steps: Sequence[Step], content: str = "") -> Message:
        calls = []
        for step in steps:
            self._calls += 1
            arguments = json.dumps(step.arguments, ensure_ascii=False)
            calls.append(ToolCall(id=f"call_{self._calls}", name=step.tool, arguments=arguments))
        return Message(role="assistant", content=content, tool_calls=tuple(calls))
