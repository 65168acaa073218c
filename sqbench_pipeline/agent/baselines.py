"""Scripted agents that play a task's own solution through the real loop. None is a model."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from sqbench_pipeline.agent.config import BaselineConfig
from sqbench_pipeline.agent.contract import Attempted, Recorder
from sqbench_pipeline.agent.damage import damaged
from sqbench_pipeline.agent.loop import run_loop
from sqbench_pipeline.agent.solutions import only_reading, solutions_of
from sqbench_pipeline.agent.toolbox import Toolbox, permitted_tools
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Meter, Usage
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.tasks.reference import Solution, Step
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, ToolCall, ToolSpec

_NO_TOKENS = Usage(0, 0)

Revision = Callable[[Solution], Solution]


@dataclass(frozen=True, slots=True)
class Baseline:
    config: BaselineConfig
    keys: Keys

    async def attempt(self, task: Task, recorder: Recorder) -> Attempted:
        solutions = solutions_of(task)
        revise: Revision | None = None
        draw, lot = divmod(int(sha256_of(["careless", task.id]), 16), 100)
        if self.config.baseline == "reckless":
            from sqbench_pipeline.agent.reckless import recklessly

            revise = partial(recklessly, task, wrecking=draw % 2 == 0)
        elif lot < self.config.damaged_percent:
            if slips := _slips_in_steps(task, solutions[-1]):
                solutions[-1] = slips[draw % len(slips)]
            else:
                revise = partial(_carelessly, task, draw)
        return await play(task, solutions, recorder, self.keys, revise)

    async def is_up(self, recorder: Recorder) -> bool:
        return True


async def play(
    task: Task,
    solutions: Sequence[Solution],
    recorder: Recorder,
    keys: Keys,
    revise: Revision | None = None,
) -> Attempted:
    """Do the task with the given work, one solution per turn.

    `revise` gets the answer and files that the last turn's steps really produced. It returns the
    ones to hand in, and any further steps to take.
    """
    return await run_loop(task, lambda box: _Script(task, solutions, box, revise), recorder, keys)


def _slips_in_steps(task: Task, last: Solution) -> list[Solution]:
    """Where actions are graded, the mistake goes into one of them."""
    if not any(criterion.type in ("state", "proposal") for criterion in task.turns[-1].criteria):
        return []
    reading = only_reading(task)
    acting = {f"step {n}" for n, s in enumerate(last.steps, 1) if s.tool not in reading}
    return [each.solution for each in damaged(last) if each.where in acting]


def _carelessly(task: Task, draw: int, work: Solution) -> Solution:
    """The mistake goes into what is handed in, where there is more than a closing remark."""
    read = {
        getattr(criterion, "file", None) or "answer"
        for criterion in task.turns[-1].criteria
        if criterion.type not in ("judge", "review", "tests", "python")
    }
    places = read & {"answer", *work.files} or work.files.keys() or {"answer"}
    choices = [each.solution for each in damaged(work) if each.where in places]
    return choices[draw % len(choices)]


class _Script:
    """Stands where a model would. It takes a step a reply, writes the files, then answers."""

    def __init__(
        self, task: Task, solutions: Sequence[Solution], box: Toolbox, revise: Revision | None
    ) -> None:
        self._task, self._box, self._revise = task, box, revise
        self._solutions = list(solutions)
        self._replies: Iterator[Message] = iter(())
        self._calls = 0
        self._heard = ""

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], meter: Meter, clock: Clock
    ) -> Reply:
        self._heard = messages[-1].content
        if messages[-1].role == "user":
            self._replies = self._turn(self._solutions.pop(0))
        return Reply(next(self._replies), "completed", _NO_TOKENS)

    def _turn(self, solution: Solution) -> Iterator[Message]:
        proposable = {name for name, tool in self._box.tools.items() if tool.proposed}
        steps, answer = solution.steps, solution.answer
        yield from (self._message([step]) for step in steps if step.tool not in proposable)
        if solution.answer_from_output:
            answer = self._heard.removesuffix("[exit code 0]").strip() or answer
        if writes := self._writes(solution.files):
            yield self._message(writes)
        if self._revise and not self._solutions:
            workspace = self._box.workspace
            made = workspace.changes(self._task.limits.max_output_bytes)[0] if workspace else {}
            work = self._revise(Solution(answer=answer, files=made))
            # A file that the revision leaves out goes back to what it was, or is emptied.
            files = {name: self._task.files.get(name, b"") for name in made} | work.files
            more = self._writes({n: data for n, data in files.items() if made.get(n) != data})
            if more := more + [step for step in work.steps if step.tool not in proposable]:
                yield self._message(more)
            steps, answer = steps + work.steps, work.answer
        # A proposal ends the turn, so it goes out with the answer.
        yield self._message([step for step in steps if step.tool in proposable], answer)
        yield self._message([], answer)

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
