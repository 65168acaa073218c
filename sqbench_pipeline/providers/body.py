"""A response's bytes as one JSON body, streamed or not, within a limit of size."""

import zlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from typing import Any, cast

import httpx

from sqbench_pipeline.providers.protocols.wire import MAX_DEPTH, Fold, Json, Wire, decode

MAX_BODY_BYTES = 32 * 2**20
# A stream spends some hundred bytes of framing on each token.
MAX_STREAM_BYTES = 128 * 2**20
# Each of these bytes costs an object or a turn of a loop: some hundred times what a letter does.
MAX_BRACKETS_AND_LINES = 5_000_000
_PIECE_BYTES = 2**16


class Unreadable(Exception):
    """The reply is too large, or is not what its headers say."""


class TooDeep(ValueError):
    def __init__(self) -> None:
        super().__init__(f"nested more than {MAX_DEPTH} levels deep")


class Body:
    """What has arrived so far, which outlives a connection that breaks."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._limit = MAX_BODY_BYTES
        self._fold: Fold | None = None
        self._succeeded = self._ended = False
        self._error: Json | None = None
        self.text = ""

    async def read(self, response: httpx.Response, streamed: bool) -> None:
        """The first bytes decide the form, because servers ignore `stream` and mislabel bodies."""
        self._succeeded = response.is_success
        async with aclosing(self._chunks(response)) as chunks:
            first = b""
            async for chunk in chunks:
                if first := chunk.lstrip().removeprefix(b"\xef\xbb\xbf"):
                    break
            streamed = streamed or first.startswith((b"data:", b"event:", b":"))
            if streamed and self._succeeded and first[:1] not in b"{[<":
                await self._read_events(first, chunks)
            else:
                data = b"".join([first, *[chunk async for chunk in chunks]])
                self.text, self._ended = data.decode(errors="replace"), True

    def parsed(self) -> Any:
        """None if it broke off. A stream that broke after its answer was whole has an answer."""
        if self._fold is not None:
            return self._error or self._fold.body(self._ended)
        if not self._ended:
            return None
        try:
            return decode(self.text) or self.text
        except ValueError:
            return self.text
        except RecursionError:
            if self._succeeded and self.text.startswith("{"):
                raise TooDeep from None
            return self.text

    async def _read_events(self, first: bytes, rest: AsyncIterator[bytes]) -> None:
        from httpx_sse import EventSource

        async def content() -> AsyncIterator[bytes]:
            yield first
            async for chunk in rest:
                yield chunk
            # Some servers leave out the blank line after their last event.
            yield b"\n\n"

        self._limit, self._fold = MAX_STREAM_BYTES, self._wire.Stream()
        labelled = {"content-type": "text/event-stream"}
        async for sent in EventSource(
            httpx.Response(200, headers=labelled, content=content())
        ).aiter_sse():
            if sent.data.strip() == "[DONE]":
                self._ended = True
            elif sent.data.strip() and sent.event != "ping":
                event = decode(sent.data)
                if event.get("error") or "error" in (event.get("type"), sent.event):
                    self._error = event if event.get("error") else {"error": event}
                self._ended = bool(self._error) or self._fold.add(event)
            if self._ended:
                return

    async def _chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        size = costly = 0
        async with aclosing(unpacked(response, MAX_STREAM_BYTES)) as chunks:
            async for chunk in chunks:
                size += len(chunk)
                costly += len(chunk) - len(chunk.translate(None, b"{[\r\n"))
                if size > self._limit:
                    raise Unreadable(f"the reply is larger than {self._limit // 2**20} MiB")
                if costly > MAX_BRACKETS_AND_LINES:
                    raise Unreadable(
                        f"the reply has over {MAX_BRACKETS_AND_LINES:,} brackets and line breaks"
                    )
                yield chunk


async def unpacked(response: httpx.Response, max_packed: int) -> AsyncGenerator[bytes, None]:
    """The body in small pieces. We ask for no compression, and httpx would inflate it unbounded."""
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if packed else None
    size = 0
    async for chunk in cast(httpx.AsyncByteStream, response.stream):
        if inflater is None:
            yield chunk
            continue
        if (size := size + len(chunk)) > max_packed:  # It may inflate to nothing, for ever.
            raise Unreadable(f"the reply is larger than {max_packed // 2**20} MiB")
        try:
            while piece := inflater.decompress(chunk, _PIECE_BYTES):
                chunk = inflater.unconsumed_tail
                yield piece
        except zlib.error:
            raise Unreadable("the reply's compression is damaged") from None
        if inflater.eof:
            return


def cleaned(value: Any, redact: Callable[[str], str], room: int = MAX_DEPTH) -> Any:
    """JSON with no key in it, and with halves of characters joined or else replaced by U+FFFD.

    Raises TooDeep if it nests deeper than `room`.
    """
    if isinstance(value, str):
        if not value.isascii():
            value = value.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        return redact(value)
    if not isinstance(value, dict | list):
        return value
    if not room:
        raise TooDeep
    if isinstance(value, list):
        return [cleaned(item, redact, room - 1) for item in value]
    return {cleaned(name, redact): cleaned(item, redact, room - 1) for name, item in value.items()}
