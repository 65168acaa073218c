"""One turn of an agent that is an HTTP endpoint."""

from contextlib import aclosing

from sqbench_pipeline.agent.own.reported import NeverSent
from sqbench_pipeline.providers.body import Unreadable, unpacked
from sqbench_pipeline.providers.connection import BROKEN, Connection, never_sent
from sqbench_pipeline.providers.reply import FaultKind, NoAnswer
from sqbench_pipeline.sandbox.workspace import TooLarge

_FAULTS: dict[int, FaultKind] = {
    **dict.fromkeys((401, 402, 403, 404, 405), "account"),
    413: "unfit",
    429: "unreachable",
}


def connect(url: str, api_key: str | None) -> Connection:
    headers = {"accept": "application/json, text/plain"}
    if api_key:
        headers["authorization"] = f"Bearer {api_key}"
    return Connection(url, headers, reuse=False)


async def post(connection: Connection, body: bytes, max_bytes: int) -> tuple[str, bool]:
    """The response's text, and whether it is declared to be JSON.

    A request is never sent twice, since the agent may already have acted on it.
    """
    data = bytearray()
    try:
        response = await connection.post(body)
        try:
            async with aclosing(unpacked(response, max_bytes)) as chunks:
                async for chunk in chunks:
                    data += chunk
                    if len(data) > max_bytes:
                        raise TooLarge
        finally:
            await response.aclose()
    except Unreadable as error:
        raise NoAnswer("service", str(error)) from None
    except BROKEN as error:
        if never_sent(error):
            raise NeverSent("unreachable", f"the agent cannot be reached: {error}") from None
        raise NoAnswer("service", f"the response broke off ({type(error).__name__})") from None
    text = data.decode(response.encoding or "utf-8", errors="replace")
    if not response.is_success:
        status = response.status_code
        kind = _FAULTS.get(status, "service" if status >= 500 else "rejected")
        raise NoAnswer(kind, f"the agent answered HTTP {status}: {text}")
    return text, "json" in response.headers.get("content-type", "").lower()
