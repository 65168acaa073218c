"""One HTTP attempt: what came back, and what it is known to have cost."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

import httpx

from sqbench_pipeline.providers import faults
from sqbench_pipeline.providers.billing import billed
from sqbench_pipeline.providers.body import Body, TooDeep, Unreadable, cleaned
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.connection import BROKEN, Connection, never_sent, untrusted
from sqbench_pipeline.providers.faults import Fault
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Metered, RequestOutcome, Usage
from sqbench_pipeline.providers.protocols.wire import (
    MAX_DEPTH,
    MISSHAPEN,
    Failed,
    Json,
    Wire,
    nests_deeper,
)
from sqbench_pipeline.providers.reply import Reply
from sqbench_pipeline.providers.waits import hinted_s

NOTHING = Usage(0, 0)
# An answer came back and was paid for, so it is not asked for again.
TOO_DEEP = Fault("unfit", f"the reply is {TooDeep()}")
MAX_ERROR_CHARS = 600
# Far more than is shown, so that this first cut cannot leave half a key in view.
MAX_EXAMINED_CHARS = 65_536


class Attempt:
    def __init__(self, config: ModelConfig, keys: Keys, wire: Wire) -> None:
        self._config, self._keys, self._wire = config, keys, wire
        self._body = Body(wire)
        self._response: httpx.Response | None = None
        self._started = monotonic()
        # Until something better is known, as when the attempt is cancelled.
        self._outcome: RequestOutcome = "broken"
        self._error: str | None = "cancelled before the reply came"
        self._usage: Usage | None = None
        self._envelope: Json = {}

    async def send(self, connection: Connection, content: bytes, limit_s: float) -> Reply | Fault:
        result = await self._exchange(connection, content, limit_s)
        self._error = result.text if isinstance(result, Fault) else None
        return result

    def metered(self) -> Metered:
        price, body = self._config.price, self._envelope
        return Metered(
            self._outcome,
            (monotonic() - self._started) * 1000,
            self._usage,
            price.of(self._usage) if price and self._usage else None,
            billed(self._config, body),
            self._response.status_code if self._response else None,
            self._error,
            _label(body.get("model") or body.get("modelVersion")),
            _label(body.get("id") or body.get("responseId")),
        )

    async def _exchange(self, link: Connection, content: bytes, limit_s: float) -> Reply | Fault:
        cut = Fault("service", "the reply broke off before it was complete", retry=True)
        try:
            async with asyncio.timeout(limit_s):
                self._response = await link.post(content)
                if not self._response.is_success:
                    self._outcome, self._usage = "http_error", NOTHING
                try:
                    await self._body.read(self._response, self._config.stream)
                finally:
                    await self._response.aclose()
        except TimeoutError:
            cut = Fault("timeout", f"no whole reply within {limit_s:.3g} s", retry=True)
        except Unreadable as error:
            cut = Fault("service", str(error))
        except BROKEN as error:
            if never_sent(error):
                return self._unreachable(error)
            # Only the type: a parser's message quotes bytes, which it may have cut in mid-key.
            name = type(error.__cause__ or error).__name__
            cut = Fault("service", f"the connection broke after sending ({name})", retry=True)
        except RecursionError:
            cut = TOO_DEEP
        except MISSHAPEN:
            cut = Fault("service", "the stream holds an event that cannot be read", retry=True)
        try:
            return self._interpret(self._body.parsed(), cut)
        except TooDeep:
            return TOO_DEEP
        except MISSHAPEN:
            said = f"not a reply in the {self._config.protocol} protocol: {self._body.text}"
            return Fault("service", self._shown(said), retry=True)

    def _interpret(self, body: Any, cut: Fault) -> Reply | Fault:
        if self._response and not self._response.is_success:
            return self._refusal(self._response.status_code, faults.summary(body or ""))
        if body is None:
            self._outcome = "timeout" if cut.meaning == "timeout" else "broken"
            return cut
        try:
            body = self._open(body)
        except TooDeep:  # The rest of it still says what it cost.
            self._open({k: v for k, v in body.items() if not nests_deeper(v, MAX_DEPTH - 1)})
            raise
        # Some gateways put a bare code and message where the reply should be.
        if body.get("error") or str(body.get("code") or 0) not in ("0", "200"):
            said = faults.summary(body)
            return self._refusal(faults.implied_status(said), said)
        try:
            reply = self._wire.reply(self._config, body)
        except Failed as failure:
            return self._refusal(faults.implied_status(str(failure), failure.status), str(failure))
        message = reply.message
        if (
            self._usage
            and not self._usage.output_tokens
            and (message.content or message.tool_calls)
        ):
            self._usage = None
        self._outcome = "answered"
        return Reply(message, reply.finish, self._usage, reply.detail)

    def _open(self, body: Any) -> Json:
        self._envelope = {**cleaned(body, self._keys.redact)}
        with suppress(*MISSHAPEN):
            self._usage = self._wire.usage(self._envelope)
        return self._envelope

    def _refusal(self, status: int, said: str) -> Fault:
        assert self._response is not None
        headers, said = self._response.headers, said[:MAX_EXAMINED_CHARS]
        wait_s = hinted_s(headers, self._body.text)
        meaning = faults.meaning(self._config, status, said, wait_s)
        if 300 <= status < 400:
            target = headers.get("location", "").partition("?")[0]
            said = f"redirects are not followed; base_url may have moved to {target}"
        elif status == 404:
            said += " (check model, and that base_url ends with the API's version, such as /v1)"
        return Fault(
            meaning,
            self._shown(f"HTTP {self._response.status_code}: {said}"),
            retry=meaning == "service" and headers.get("x-should-retry") != "false",
            wait_s=wait_s,
            account_wide=meaning == "throttled" and faults.is_account_wide(said),
        )

    def _unreachable(self, error: BaseException) -> Fault:
        self._outcome, self._usage = "unreachable", NOTHING
        cause = getattr(error.__cause__, "os_error", None) if not untrusted(error) else None
        said = f"cannot connect to {self._config.base_url}: {cause or error}"
        if untrusted(error):
            said += "; to trust a private authority, set SSL_CERT_FILE to its certificate"
        return Fault("unreachable", self._shown(said), retry=not untrusted(error))

    def _shown(self, text: str) -> str:
        text = cleaned(text[: 2 * MAX_EXAMINED_CHARS], self._keys.redact_error)[:MAX_ERROR_CHARS]
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _label(value: object) -> str | None:
    return value[:200] if isinstance(value, str) else None
