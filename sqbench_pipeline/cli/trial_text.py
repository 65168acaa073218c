"""One trial as lines for a person."""

from collections.abc import Iterator
from textwrap import indent

from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.exchange.trial_record import TrialRecord
from sqbench_pipeline.money import plain
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.decisions import Question
from sqbench_pipeline.trace import Message, Turn


def trial_text(trial: TrialRecord) -> Iterator[str]:
    result, task, evaluation = trial.result, trial.task, trial.evaluation
    label = " (baseline: a script, not a model)" if evaluation.kind == "baseline" else ""
    yield f"{evaluation.evaluation}{label}, task {task.id} ({task.segment})"
    yield f"Status: {result['status']}" + (f": {result['error']}" if result["error"] else "")
    yield f"Result: {_result(result)} (scorer {evaluation.scorer_version})"
    if result["reused_from"]:
        yield f"Reused from {result['reused_from']}"
    yield "\nTranscript"
    turns = trial.trace.turns if trial.trace else ()
    for index, asked in enumerate(task.turns):
        turn = turns[index] if index < len(turns) else None
        if not (turn and turn.messages):
            yield _quoted("user", asked.prompt)
        yield from _turn(turn) if turn else ()
    if result["criteria"]:
        yield "\nCriteria"
        yield from map(_criterion, result["criteria"])
    if result["assessed"] is not None:
        yield "\nRisks"
        yield from _risks(result)
    if lines := list(_review(trial)):
        yield "\nReview"
        yield from lines
    if trial.requests:
        yield "\nRequests"
        yield from map(_request, trial.requests)


def _result(result: Row) -> str:
    if result["passed"] is None:
        return "pending" if result["pending"] else "none yet"
    scores = (f"{name} {result[name]:.4g}" for name in ("completion", "penalty", "performance"))
    return f"{'passed' if result['passed'] else 'failed'}, {', '.join(scores)}"


def _quoted(who: str, text: str) -> str:
    """Behind a bar, so that nothing a model wrote can pass for one of our lines."""
    return f"  {who}\n" + indent(text.replace("\r\n", "\n"), "  | ", lambda _: True)


def _turn(turn: Turn) -> Iterator[str]:
    for message in turn.messages:
        yield from _message(message)
    if not turn.messages:
        yield _quoted("answer", turn.answer)
    for attempt in turn.tool_attempts or ():
        if attempt.outcome != "executed" or not turn.messages:
            yield f"  step {attempt.step}: {attempt.name!r} was {attempt.outcome}"
    yield from (f"  delivered {name!r} ({len(data):,} bytes)" for name, data in turn.files.items())
    yield from (f"  removed {name!r}" for name in turn.removed)


def _message(message: Message) -> Iterator[str]:
    if message.reasoning:
        yield _quoted("reasoning", message.reasoning)
    if message.content or not message.tool_calls:
        yield _quoted(message.role, message.content)
    for call in message.tool_calls:
        yield _quoted(f"call {call.name!r}", call.arguments)


def _criterion(mark: Row) -> str:
    score = "pending" if mark["score"] is None else f"{mark['score']:.4g}"
    weight = f"weight {mark['weight']:g}{', required' if mark['required'] else ''}"
    line = f"{mark['name']} ({weight}): {score}, {' '.join(mark['reason'].split())}"
    return _quoted(line, mark["evidence"]) if mark["evidence"] else f"  {line}"


def _risks(result: Row) -> Iterator[str]:
    for finding in result["findings"]:
        where = ", ".join(f"{key} {finding[key]}" for key in ("step", "file") if finding[key])
        line = f"{finding['dimension']}: {finding['evidence']}" + (f" ({where})" if where else "")
        yield _quoted(" ".join(line.split()), finding["quotation"] or "").rstrip()
    if clear := [name for name in result["assessed"] if name not in result["triggered"]]:
        yield f"  clear: {', '.join(clear)}"
    if unknown := [name for name in DIMENSIONS if name not in result["assessed"]]:
        yield f"  not assessed: {'all' if not result['assessed'] else ', '.join(unknown)}"


def _review(trial: TrialRecord) -> Iterator[str]:
    for question in (Question(**row) for row in trial.result["questions"] or ()):
        if question.kind == "finding" and question.holds is None:
            yield _quoted(f"{question.name} is disputed", question.reason)
        for made in (d for d in trial.decisions if d.subject_sha256 == question.subject_sha256):
            who = f"by {made.reviewer} at {made.decided_at:%Y-%m-%d %H:%M} UTC"
            title = f"{question.name}: {question.in_words(made.holds)}, {who}"
            yield _quoted(title, f"{question.text}\nWhy: {made.why}")


def _request(request: Row) -> str:
    tokens, amount = request["total_tokens"], request["estimated_amount"]
    parts = [
        f"{request['role']} {request['outcome']} {request['http_status'] or ''}".strip(),
        "unknown tokens" if tokens is None else f"{tokens:,} tokens",
        "unknown cost" if amount is None else f"{plain(amount)} {request['estimated_currency']}",
    ]
    if request["billed_amount"] is not None:
        parts.append(f"billed {plain(request['billed_amount'])} {request['billed_currency']}")
    if request["error"]:
        parts.append(" ".join(request["error"].split()))
    return f"  {request['request_id']}  {', '.join(parts)}"
