"""Conversations in OpenAI's chat format, a record each. tau-bench's results are such a file."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field, JsonValue

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.openai_messages import as_one_turn, text_of
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.importing.log import (
    Amount,
    Case,
    Entrant,
    Log,
    Round,
    Score,
    Theirs,
    at,
    scored_trace,
)
from sqbench_pipeline.importing.parsing import Placed
from sqbench_pipeline.importing.secrets import secrets_in
from sqbench_pipeline.providers.metering import Metered, Usage
from sqbench_pipeline.providers.protocols.openai_chat import usage as chat_usage
from sqbench_pipeline.runs.elsewhere import Work
from sqbench_pipeline.trace import Turn

OUTCOME = "outcome"
_SCORES = ("passed", "reward", "score")
_MESSAGES = ("messages", "traj")


def _named(*names: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(*names))


class Record(Theirs):
    messages: list[Any] = Field(validation_alias=AliasChoices(*_MESSAGES))
    id: str | None = _named("task_id", "id")
    round: Round | None = _named("round", "trial", "epoch")
    model: str | None = None
    prompt: Any = None
    passed: JsonValue = _named("passed", "success")
    reward: JsonValue = None
    score: JsonValue = None
    error: Any = None
    tools: list[str | dict[str, Any]] | None = None
    usage: dict[str, Any] | None = None
    duration_ms: Amount | None = None
    info: Any = None

    @property
    def scores(self) -> dict[str, Score]:
        given = {name: Score(v) for name in _SCORES if (v := getattr(self, name)) is not None}
        return {OUTCOME: next(iter(given.values())), **given} if given else {}

    def work(self) -> Work:
        turn = self._with_unknown_tools(as_one_turn(self.messages))
        error = self.error or (self.info.get("error") if isinstance(self.info, dict) else None)
        if not (error or any(message.role == "assistant" for message in turn.messages)):
            error = "the transcript holds no reply"
        said = text_of(error) if error else None
        trace = scored_trace(turn, self.scores, error=said, duration_ms=self.duration_ms)
        if self.usage is None:
            return Work(trace)
        request = Metered("answered", self.duration_ms, _usage(self.usage), None)
        return Work(trace, (("model", request),), metered=True)

    def case(self, user_said: Sequence[str]) -> Case | None:
        """A simulated user words each conversation anew, so those words are not the task."""
        match self.info:
            case {"task": {"instruction": str(instruction)} as task}:
                wanted = {name: task.get(name) for name in ("actions", "outputs")}
                return Case(instruction, json.dumps(wanted, sort_keys=True, ensure_ascii=False))
        if isinstance(self.prompt, str):
            return Case(self.prompt)
        if self.id is None or len(user_said) == 1:
            return Case("\n\n".join(user_said))
        return None

    def _with_unknown_tools(self, turn: Turn) -> Turn:
        if self.tools is None:
            return turn
        offered = [_tool_name(tool) for tool in self.tools]
        attempts = tuple(
            a if a.name in offered else a.model_copy(update={"outcome": "unknown_tool"})
            for a in turn.tool_attempts or ()
        )
        return turn.model_copy(update={"tool_attempts": attempts})


def is_transcript(value: object) -> bool:
    match value:
        case [{"role": _}, *_] | {"messages": _} | {"traj": _}:
            return True
    return False


def read_transcripts(rows: Sequence[Placed], file: Path) -> Log:
    by_model = defaultdict[str | None, dict[int | None, dict[str, Work]]](dict)
    asked = defaultdict[str, set[Case]](set)
    copies, scorers, secrets = Counter[object](), {OUTCOME: None}, set[str]()
    for place, data in rows:
        data = {"messages": data} if isinstance(data, list) else data
        record = validated(Record, data, file=file, place=place)
        with at(file, place):
            work = record.work()
        case = record.case([m.content for m in work.trace.turns[0].messages if m.role == "user"])
        task_id, trials = record.id, by_model[record.model].setdefault(record.round, {})
        if task_id is None:
            task_id = f"case-{sha256_of(case)[:10]}"
            copies[key := (record.model, record.round, task_id)] += 1
            task_id += f"-{copies[key]}" if copies[key] > 1 else ""
        if trials.setdefault(task_id, work) is not work:
            cause = f"is a second transcript of {task_id!r}; give each repeat its own `round`"
            raise InputError(cause, file=file, place=place)
        asked[task_id].update([case] if case else [])
        scorers |= dict.fromkeys(record.scores)
        secrets.update(secrets_in({k: v for k, v in data.items() if k not in _NOT_CONFIG}))
    numbers = _round_numbers({given for rounds in by_model.values() for given in rounds}, file)
    entrants = {
        model or file.name.removesuffix(".gz").rsplit(".", 1)[0] or "model": Entrant(
            {"model": model}, rounds={numbers[given]: trials for given, trials in rounds.items()}
        )
        for model, rounds in by_model.items()
    }
    cases = {name: found.pop() if len(found) == 1 else None for name, found in asked.items()}
    harness = "tau-bench" if "traj" in rows[0][1] else "transcripts"
    return Log(harness, harness, cases, entrants, list(scorers), secrets)


_NOT_CONFIG = (*_MESSAGES, "tools", "info", "prompt")


def _round_numbers(given: set[int | None], file: Path) -> dict[int | None, int]:
    if None in given and len(given) > 1:
        raise InputError("some transcripts give a `round` and some do not", file=file)
    return {number: 1 if number is None else number + (0 in given) for number in given}


def _tool_name(tool: str | dict[str, Any]) -> object:
    match tool:
        case {"function": {"name": name}} | {"name": name} | {"type": name}:
            return name
    return tool


def _usage(counts: dict[str, Any]) -> Usage | None:
    """As Chat Completions writes it, or under the Responses API's names."""
    renamed = {
        name.replace("input_", "prompt_").replace("output_", "completion_"): (
            int(value) if isinstance(value, str) and value.isdecimal() and not value[15:] else value
        )
        for name, value in counts.items()
    }
    try:
        return chat_usage({"usage": renamed}) if counts else None
    except (AttributeError, TypeError):
        return None
