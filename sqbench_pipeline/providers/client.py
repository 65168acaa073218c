"""Ask a model: queue for its limits, meter every attempt, and retry only when no answer came."""

import asyncio
from collections.abc import Sequence
from typing import Self

from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.admission import Admission
from sqbench_pipeline.providers.attempt import Attempt
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.connection import Connection
from sqbench_pipeline.providers.faults import Fault
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import Meter
from sqbench_pipeline.providers.protocols import wire_for
from sqbench_pipeline.providers.protocols.wire import encode
from sqbench_pipeline.providers.reply import NoAnswer, Reply
from sqbench_pipeline.providers.reservation import worst_case as worst_case
from sqbench_pipeline.providers.waits import LONGEST_HINT_S, backoff_s
from sqbench_pipeline.trace import Message, ToolSpec

MAX_THROTTLES = 30
PING_LIMIT_S = 60
# For `tpm` alone, until the provider's count replaces it. Chinese takes about this; English more.
BYTES_PER_TOKEN = 3
UNSENT = Fault("timeout", "the time limit was reached before the request could be sent")


class Client:
    def __init__(self, config: ModelConfig, keys: Keys) -> None:
        self.config, self._keys = config, keys
        self._wire = wire_for(config.protocol)
        headers = self._wire.headers(keys.value(config.api_key_env) if config.api_key_env else None)
        headers |= {name.lower(): value for name, value in config.headers.items()}
        headers |= {name.lower(): keys.value(env) for name, env in config.headers_env.items()}
        base, _, query = config.base_url.partition("?")
        url = base + self._wire.route(config)
        if query:
            url += ("&" if "?" in url else "?") + query
        # llama.cpp closes a connection after a stream, under the next request that is sent on it.
        self._connection = Connection(url, headers, reuse=not config.stream)
        self._admission = Admission(config)
        self._longest_output = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connection.close()

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec], meter: Meter, clock: Clock
    ) -> Reply:
        """Raises NoAnswer when retries are over. StopSending from the meter passes through."""
        content, reserved = self._prepare(messages, tools)
        failures = throttles = 0
        while isinstance(result := await self._once(content, reserved, meter, clock), Fault):
            if result.meaning == "throttled":
                throttles += 1
                again = throttles < MAX_THROTTLES and not self._admission.shut_out
                wait_s = backoff_s(throttles)
            else:
                failures += 1
                again = result.retry and failures <= self.config.retries and clock.remaining_s > 0
                wait_s = backoff_s(failures)
            if not again or (result.wait_s or 0) > LONGEST_HINT_S:
                raise _no_answer(result)
            with clock.stopped():
                await asyncio.sleep(max(wait_s, result.wait_s or 0))
        return result

    async def ping(self, meter: Meter) -> None:
        """One tiny request. It carries the model's own `params`, so that a bad one shows."""
        content, reserved = self._prepare([Message(role="user", content="Reply with OK.")], ())
        result = await self._once(content, reserved, meter, Clock(PING_LIMIT_S))
        if isinstance(result, Fault):
            raise _no_answer(result)

    def _prepare(
        self, messages: Sequence[Message], tools: Sequence[ToolSpec]
    ) -> tuple[bytes, Money | None]:
        content = encode(self._wire.request(self.config, messages, tools)).encode(errors="replace")
        return content, worst_case(self.config, messages, tools, self._longest_output)

    async def _once(
        self, content: bytes, reserved: Money | None, meter: Meter, clock: Clock
    ) -> Reply | Fault:
        if clock.remaining_s <= 0:
            return UNSENT
        with clock.stopped():
            ticket = await self._admission.enter(self._likely_tokens(content))
        fault: Fault | None = UNSENT
        tokens: int | None = 0
        try:
            with clock.stopped():
                request_id = await meter.opened(reserved)
            attempt = Attempt(self.config, self._keys, self._wire)
            try:
                limit_s = min(self.config.timeout_s, clock.remaining_s)
                result = await attempt.send(self._connection, content, limit_s)
            finally:
                metered = attempt.metered()
                tokens = metered.usage.total_tokens if metered.usage else None
                meter.closed(request_id, metered)
            fault = result if isinstance(result, Fault) and result.meaning != "blocked" else None
        finally:
            self._admission.leave(ticket, tokens, fault)
        if isinstance(result, Reply):
            if result.usage:
                self._longest_output = max(self._longest_output, result.usage.output_tokens)
        elif result.meaning == "blocked":
            return Reply(Message(role="assistant"), "blocked", metered.usage, result.text)
        elif result.meaning == "throttled":
            # However long the refusal took, it was the provider's limit that we waited on.
            clock.waited_s += (metered.duration_ms or 0) / 1000
        return result

    def _likely_tokens(self, content: bytes) -> int:
        if not self.config.tpm:
            return 0
        return len(content) // BYTES_PER_TOKEN + (self.config.output_cap or self._longest_output)


def _no_answer(fault: Fault) -> NoAnswer:
    assert fault.meaning != "blocked"
    asked = f" (the provider asks to wait {fault.wait_s:.0f} s)" if fault.wait_s else ""
    kind = "unreachable" if fault.meaning == "throttled" else fault.meaning
    return NoAnswer(kind, fault.text + asked)
