"""The model calls of an Inspect sample, from its events."""

import re
from collections.abc import Iterator, Sequence

from sqbench_pipeline.importing.log import Amount, Theirs, Tokens, dollars
from sqbench_pipeline.providers.metering import Metered, Usage
from sqbench_pipeline.providers.protocols.wire import counted
from sqbench_pipeline.store.ledger import Role

_HTTP_ERROR = re.compile(r"Error code: ([45]\d\d)\b")


class Counts(Theirs):
    input_tokens: Tokens = 0
    output_tokens: Tokens = 0
    total_tokens: Tokens = 0
    input_tokens_cache_read: Tokens | None = None
    input_tokens_cache_write: Tokens | None = None
    reasoning_tokens: Tokens | None = None
    total_cost: Amount | None = None

    def usage(self) -> Usage | None:
        """Inspect once counted cached tokens inside the input. The total shows which it does."""
        read, written = self.input_tokens_cache_read or 0, self.input_tokens_cache_write or 0
        prompt = self.input_tokens
        if prompt < read + written or self.total_tokens >= (
            prompt + read + written + self.output_tokens
        ):
            prompt += read + written
        return counted(
            prompt,
            self.output_tokens,
            cached=read,
            written=written,
            reasoning=self.reasoning_tokens,
            total=None if written or not self.total_tokens else self.total_tokens,
        )


class Choice(Theirs):
    stop_reason: str | None = None


class Output(Theirs):
    model: str | None = None
    choices: list[Choice] = []
    completion: str | None = None
    usage: Counts | None = None
    time: Amount | None = None

    def request(self, *, replayed: bool = False) -> Metered:
        """A reply from Inspect's cache shows what an earlier call used, so it is unknown here."""
        counts = None if replayed else self.usage
        return Metered(
            "answered",
            None if replayed or self.time is None else self.time * 1000,
            counts.usage() if counts else None,
            dollars(counts.total_cost) if counts else None,
            served_model=self.model,
        )


class Event(Theirs):
    """The fields of the model, tool, span and step events. Other kinds are never validated."""

    event: str
    id: str | None = None
    parent_id: str | None = None
    span_id: str | None = None
    type: str | None = None
    action: str | None = None
    model: str | None = None
    role: str | None = None
    origin: str | None = None
    cache: str | None = None
    output: Output | None = None
    error: object = None
    function: str | None = None
    arguments: object = None
    result: object = None


def events_in(raw: object) -> Iterator[dict[str, object]]:
    """Older logs keep the events of a tool or a subtask inside its own."""
    for event in raw if isinstance(raw, list) else ():
        if isinstance(event, dict):
            if event.get("event") in ("model", "tool", "span_begin", "step"):
                yield event
            yield from events_in(event.get("events"))


def outside_scoring(events: Sequence[Event]) -> Iterator[tuple[bool, Event]]:
    """Each event, and whether it is part of the attempt. A scorer may use the same model."""
    scoring_spans: set[str | None] = set()
    scoring_step = False
    for event in events:
        if event.event == "step" and event.type == "scorer":
            scoring_step = event.action == "begin"
        opens_scoring = event.type in ("scorer", "scorers") or event.parent_id in scoring_spans
        if event.event == "span_begin" and event.id and opens_scoring:
            scoring_spans.add(event.id)
        scoring = scoring_step or event.span_id in scoring_spans
        yield not (scoring or event.origin == "scorer" or event.role == "grader"), event


def requests_of(events: Sequence[Event], model: str) -> Iterator[tuple[Role, Metered]]:
    """A scorer's calls, and any call to another model, are not the model's own."""
    for attempting, event in outside_scoring(events):
        if event.event == "model":
            yield "model" if attempting and event.model == model else "judge", _request(event)


def _request(event: Event) -> Metered:
    if not event.error and event.output:
        return event.output.request(replayed=event.cache == "read")
    if status := _HTTP_ERROR.search(str(event.error)):
        return Metered("http_error", None, Usage(0, 0), None, http_status=int(status[1]))
    return Metered("broken", None, None, None)
