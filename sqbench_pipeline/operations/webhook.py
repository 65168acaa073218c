"""Telling another system that an evaluation failed. Names and counts only: no text, no key."""

import asyncio
from collections.abc import Sequence

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.providers.keys import Keys

VARIABLE = "SQBENCH_WEBHOOK_URL"
DEADLINE_S = 10.0
MAX_TASK_IDS = 50


def alert(evaluation: str, checks: Sequence[Check], run_id: str) -> dict[str, object]:
    """With no checks, the evaluation did not reach its gate. Details can quote a model, so stay."""
    model, batch = model_and_batch(evaluation)
    failed = [check for check in checks if not check.passed]
    codes = [check.code for check in failed]
    incomplete = not checks or "execution" in codes
    return {
        "format_version": 1,
        "event": "incomplete" if incomplete else "gate_failed",
        "text": f"{evaluation} "
        + ("is incomplete" if incomplete else f"failed its gate: {', '.join(codes)}"),
        "evaluation": evaluation,
        "model": model,
        "batch": batch,
        "run_id": run_id,
        "failed_checks": [
            {"code": c.code, "tasks": len(c.case_ids), "task_ids": c.case_ids[:MAX_TASK_IDS]}
            for c in failed
        ],
    }


def send(keys: Keys, payload: dict[str, object], deadline_s: float = DEADLINE_S) -> str | None:
    """POST once, if a webhook is set. Returns what went wrong, which never repeats the URL."""
    try:
        url = keys.value(VARIABLE)
    except InputError as error:
        return None if "is not set" in error.cause else error.cause
    import httpx

    async def post() -> int:
        async with (
            asyncio.timeout(deadline_s),
            httpx.AsyncClient(timeout=None) as client,
            client.stream("POST", url, json=payload) as response,
        ):
            return response.status_code

    try:
        status = asyncio.run(post())
    except TimeoutError:
        return f"{VARIABLE} did not answer within {deadline_s:g} s"
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, ExceptionGroup) as error:
        return f"{VARIABLE} could not be called ({type(error).__name__})"
    return None if 200 <= status < 300 else f"{VARIABLE} answered HTTP {status}"
