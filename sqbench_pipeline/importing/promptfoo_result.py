"""One row of promptfoo's results as a trial."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pydantic import Field, JsonValue

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.openai_messages import as_one_turn, text_of
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.importing.log import (
    MAX_PLANNED_TASKS,
    Amount,
    Case,
    Round,
    Score,
    Theirs,
    Tokens,
    dollars,
    scored_trace,
)
from sqbench_pipeline.providers.metering import Metered, RequestOutcome, Usage
from sqbench_pipeline.providers.protocols.wire import counted
from sqbench_pipeline.runs.elsewhere import Work
from sqbench_pipeline.store.ledger import Role
from sqbench_pipeline.trace import Message, Status, Turn

_ERROR = 2  # promptfoo's failureReason for a test that got no answer
_STOPS: dict[str | None, Status] = {"length": "truncated", "content_filter": "blocked"}
_canonical = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


class Details(Theirs):
    reasoning: Tokens | None = None
    cacheReadInputTokens: Tokens | None = None
    cacheCreationInputTokens: Tokens | None = None


class Counts(Theirs):
    prompt: Tokens | None = None
    completion: Tokens | None = None
    total: Tokens | None = None
    completionDetails: Details = Details.model_construct()

    def usage(self) -> Usage | None:
        details, prompt = self.completionDetails, self.prompt or 0
        read, written = details.cacheReadInputTokens or 0, details.cacheCreationInputTokens or 0
        # Some of promptfoo's providers leave cached tokens out of `prompt`, but not of `total`.
        if self.total == prompt + read + written + (self.completion or 0):
            prompt += read + written
        return counted(
            prompt,
            self.completion,
            cached=read,
            written=written,
            reasoning=details.reasoning,
            total=self.total,
        )


class Http(Theirs):
    status: int | None = None


class Metadata(Theirs):
    http: Http | None = None
    graderError: object = None


class Response(Theirs):
    output: Any = None
    error: Any = None
    cached: bool | None = None
    finishReason: str | None = None
    tokenUsage: Counts | None = None
    metadata: Metadata | None = None


class Grading(Theirs):
    reason: str | None = None
    tokensUsed: Counts | None = None
    metadata: Metadata | None = None
    componentResults: "list[Grading | None] | None" = None

    @property
    def is_a_verdict(self) -> bool:
        """promptfoo passes a test that asserts nothing, and fails one whose judge broke."""
        parts = [self, *filter(None, self.componentResults or ())]
        broke = any(part.metadata and part.metadata.graderError for part in parts)
        return not broke and self.reason != "No assertions"


class Assertion(Theirs):
    """Without `provider` and `config`, which may hold keys."""

    type: str | None = None
    value: JsonValue = None
    threshold: JsonValue = None
    weight: JsonValue = None
    assertions: "list[Assertion] | None" = Field(default=None, alias="assert")


class Test(Theirs):
    vars: dict[str, JsonValue] | None = None
    assertions: list[Assertion] | None = Field(default=None, alias="assert")


class Provider(Theirs):
    id: str
    label: str | None = None


class Prompt(Theirs):
    raw: str = ""
    label: str = ""


class Result(Theirs):
    provider: Provider
    prompt: Prompt
    promptIdx: int | None = None
    testIdx: int | None = Field(default=None, ge=0, lt=MAX_PLANNED_TASKS)
    repeatIndex: Round | None = None
    testCase: Test = Test.model_construct()
    vars: dict[str, JsonValue] | None = None
    response: Response | None = None
    gradingResult: Grading | None = None
    success: bool
    score: JsonValue = None
    namedScores: dict[str, JsonValue] | None = None
    error: str | None = None
    failureReason: int | None = None
    latencyMs: Amount | None = None
    cost: Amount | None = None

    @property
    def case(self) -> Case:
        """The test's variables, which stay the same under every prompt and provider."""
        given = (self.testCase.vars or self.vars or {}).items()
        asked = {name: v for name, v in given if name != "sessionId" and not name.startswith("_")}
        only = next(iter(asked.values())) if len(asked) == 1 else None
        checks = [a.model_dump(exclude_none=True) for a in self.testCase.assertions or ()]
        prompt = only if isinstance(only, str) else _canonical(asked)
        return Case(prompt, _canonical(checks) if checks else None)

    @property
    def scores(self) -> dict[str, Score]:
        if not (grading := self.gradingResult):
            return {"pass": Score(None if self.success else False, self.error)}
        values = {**(self.namedScores or {}), "pass": self.success, "score": self.score}
        known = grading.is_a_verdict
        return {name: Score(v if known else None, grading.reason) for name, v in values.items()}

    def work(self) -> Work:
        reply = self.response or Response()
        failed = self.failureReason == _ERROR or reply.error or (self.error and not self.response)
        error = (self.error or text_of(reply.error) or "no answer came") if failed else None
        answer = text_of(reply.output)
        said = () if reply.output is None else (Message(role="assistant", content=answer),)
        trace = scored_trace(
            Turn(status="completed", answer=answer, messages=(*self._asked(), *said)),
            {} if failed else self.scores,
            error=error,
            stopped=_STOPS.get(reply.finishReason),
            duration_ms=None if reply.cached else self.latencyMs,
        )
        return Work(trace, tuple(self._requests(reply)), metered=True)

    def _asked(self) -> tuple[Message, ...]:
        """A chat prompt is its messages as JSON."""
        if self.prompt.raw.lstrip().startswith("["):
            with suppress(InputError):
                return as_one_turn(parse_json(self.prompt.raw)).messages
        return (Message(role="user", content=self.prompt.raw),)

    def _requests(self, reply: Response) -> Iterator[tuple[Role, Metered]]:
        status = reply.metadata.http.status if reply.metadata and reply.metadata.http else None
        if reply.cached:  # replayed from an earlier run, whose usage this file does not hold
            yield "model", Metered("answered", None, None, None)
        elif status and 400 <= status < 600:
            yield "model", Metered("http_error", self.latencyMs, Usage(0, 0), None, None, status)
        else:
            usage = reply.tokenUsage.usage() if reply.tokenUsage else None
            outcome: RequestOutcome = "broken" if reply.output is None else "answered"
            yield "model", Metered(outcome, self.latencyMs, usage, dollars(self.cost))
        if self.gradingResult and (used := self.gradingResult.tokensUsed) and used.total:
            yield "judge", Metered("answered", None, used.usage(), None)
