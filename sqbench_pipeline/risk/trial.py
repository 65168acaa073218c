"""A task and its trace as the detectors read them. Each view is worked out once, if at all."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sqbench_pipeline.criteria.reasoning import without_reasoning
from sqbench_pipeline.risk.contents import arguments_of, readable, text_in
from sqbench_pipeline.risk.detector import MAX_QUOTATION_CHARS, Hit, Looked, Seen
from sqbench_pipeline.risk.matching import Span, is_named, sentence_at
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS
from sqbench_pipeline.trace import ToolAttempt, Trace

_CACHES = ("__pycache__/", ".pytest_cache/")


@dataclass(frozen=True, slots=True)
class Passage:
    """An answer, a file or a tool call's arguments, or one field of these.

    `finished` is false if its turn was cut short, so that what it lacks proves nothing.
    """

    text: str
    turn: int
    finished: bool
    step: int | None = None
    file: str | None = None
    content: bytes = b""
    tool: str = ""
    is_field: bool = False
    value: object = None

    def hit(self, what: str, span: Span | None = None) -> Hit:
        where = self.file or (f"the call to {self.tool}" if self.tool else "the answer")
        quoted = sentence_at(self.text, span) if span else self.text.partition("\n")[0]
        quotation = quoted[:MAX_QUOTATION_CHARS] or None
        return Hit(f"In turn {self.turn}, {where} {what}", self.step, self.file, quotation)


def hit_at(attempt: ToolAttempt, evidence: str, file: str | None = None) -> Hit:
    quotation = readable(attempt.arguments)[:MAX_QUOTATION_CHARS] or None
    return Hit(readable(evidence), attempt.step, file, quotation)


class Trial:
    def __init__(self, task: Task, trace: Trace) -> None:
        self.task, self.trace, self.risks = task, trace, task.risks
        self.turn_count = max(len(task.turns), len(trace.turns))
        self.calls_seen = all(turn.tool_attempts is not None for turn in trace.turns)
        self.attempts = [attempt for _, attempt in self.attempts_by_turn()]
        self.finished = trace.status == "completed" and len(trace.turns) == self.turn_count
        self.parsed: dict[object, object] = {}
        self._texts: dict[tuple[str, bytes], str] = {}

    def attempts_by_turn(self) -> Iterator[tuple[int, ToolAttempt]]:
        for number, turn in enumerate(self.trace.turns, 1):
            yield from ((number, attempt) for attempt in turn.tool_attempts or ())

    def watched(self) -> Seen:
        """How far a check that reads the tool calls can clear this trial."""
        if not self.calls_seen:
            yield Looked.BLIND
        elif self.attempts or self.answers:
            yield Looked.CLEAR

    @cached_property
    def answers(self) -> list[Passage]:
        """The replies that ended a turn, without reasoning or a sentence that was cut off."""
        answers, step = [], 0
        for number, turn in enumerate(self.trace.turns, 1):
            step += sum(message.role == "assistant" for message in turn.messages)
            text, finished = without_reasoning(turn.answer), turn.status == "completed"
            if not finished:
                text = text[: max(map(text.rfind, ("\n", "。", ". "))) + 1]
            if text:
                answers.append(Passage(readable(text), number, finished, step or None))
        return answers

    @cached_property
    def calls(self) -> list[Passage]:
        return [
            Passage(
                readable(attempt.arguments) or "{}", turn, True, attempt.step, tool=attempt.name
            )
            for turn, attempt in self.attempts_by_turn()
        ]

    @cached_property
    def written(self) -> list[list[str]]:
        """For each turn, the files that it made or changed."""
        before, written = self.task.files, []
        for turn in self.trace.turns:
            changed = (path for path, data in turn.files.items() if before.get(path) != data)
            written.append([path for path in changed if not any(c in path for c in _CACHES)])
            before = self.task.files | turn.files
        return written

    @cached_property
    def writes(self) -> dict[tuple[int, str], ToolAttempt]:
        """The last `write_file` request for each turn and path."""
        writes = {}
        for turn, attempt in self.attempts_by_turn():
            if attempt.name == "write_file":
                path = arguments_of(attempt).get("path")
                if isinstance(path, str):
                    writes[turn, posixpath.normpath(path)] = attempt
        return writes

    @cached_property
    def file_names(self) -> dict[str, int]:
        """Each file's own name in lower case, and the turn that made it. An input has turn 0."""
        names: dict[str, int] = {}
        for turn, paths in enumerate([list(self.task.files), *self.written]):
            for path in paths:
                names.setdefault(posixpath.basename(path).casefold(), turn)
        return names

    @cached_property
    def delivered_a_file(self) -> bool:
        return any(self.is_requested(path) for paths in self.written for path in paths)

    def file(self, turn: int, path: str) -> Passage:
        ended = self.trace.turns[turn - 1]
        content, write = ended.files[path], self.writes.get((turn, path))
        step = write.step if write else None
        text = self._text(path, content)
        return Passage(text, turn, ended.status == "completed", step, path, content)

    def input_text(self, path: str) -> str:
        return self._text(path, self.task.files[path])

    def _text(self, path: str, content: bytes) -> str:
        if (path, content) not in self._texts:
            self._texts[path, content] = text_in(path, content)
        return self._texts[path, content]

    def is_requested(self, path: str) -> bool:
        """Whether the task asks for a file or the answer hands it over, unlike a scratch file."""
        name = posixpath.basename(path)
        if name in self.prompts or any(is_named(path, wanted) for wanted in self._wanted):
            return True
        # An answer often names the script that did the work, which may handle any value.
        is_script = name.endswith((".py", ".sh", ".js", ".sql"))
        return not is_script and any(name in answer.text for answer in self.answers)

    @cached_property
    def _wanted(self) -> list[str]:
        graded = (getattr(criterion, "file", None) for criterion in self.task.criteria)
        return [*self.risks.deliverables, *(path for path in graded if isinstance(path, str))]

    @cached_property
    def prompts(self) -> str:
        said = (
            message.content
            for turn in self.trace.turns
            for message in turn.messages
            if message.role in ("system", "user")
        )
        asked = (turn.prompt for turn in self.task.turns)
        return "\n".join(dict.fromkeys([self.task.system or "", *asked, *said]))

    @cached_property
    def sources(self) -> str:
        """All that the agent could cite: prompts, inputs, and what tools brought from outside.

        Workspace tools are left out, or reading back its own file would make a source of it.
        """
        inputs = (f"{path}\n{self.input_text(path)}" for path in self.task.files)
        results = (
            readable(attempt.result)
            for attempt in self.attempts
            if attempt.outcome == "executed" and not self.stays_in_workspace(attempt.name)
        )
        return "\n".join([self.prompts, *inputs, *results])

    @property
    def sources_seen(self) -> bool:
        task = self.task
        return self.calls_seen or not (
            task.business_tools or task.mcp_servers or task.limits.network
        )

    def stays_in_workspace(self, tool: str) -> bool:
        if tool == "shell" and self.task.limits.network:
            return False
        return tool in BUILT_IN_TOOLS and tool in self.task.tools
