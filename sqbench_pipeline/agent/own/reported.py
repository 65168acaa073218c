"""An unmetered agent's turn as a line of the ledger: what it reports, or else unknown."""

from dataclasses import astuple
from decimal import Decimal, localcontext

from sqbench_pipeline.agent.own.form import Response
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Metered, RequestOutcome, Usage
from sqbench_pipeline.providers.price import EXACT, Price
from sqbench_pipeline.providers.reply import NoAnswer


class NeverSent(NoAnswer):
    """The agent never got the request, so it spent nothing."""


def as_metered(result: object, price: Price | None, duration_ms: float) -> Metered:
    """`result` is the agent's Response, or whatever came in its place."""
    outcome: RequestOutcome = "broken"
    calls: list[Usage] | None = None
    if isinstance(result, Response):
        outcome = "answered"
        calls = None if result.usage is None else [each.usage for each in result.usage]
    elif isinstance(result, NeverSent):
        outcome, calls = "unreachable", []
    if calls is None:
        return Metered(outcome, duration_ms, None, None)
    columns = zip(*map(astuple, calls or [Usage(0, 0)]), strict=True)
    sums: list[int] = [sum(filter(None, column)) for column in columns]
    told = calls and all(call.reasoning_tokens is not None for call in calls)
    total = Usage(sums[0], sums[1], sums[2], sums[3], sums[4] if told else None)
    if price is None:
        return Metered(outcome, duration_ms, total, None)
    # Each call is priced alone, since its own size decides its tier.
    with localcontext(EXACT):
        amount = sum((price.of(call).amount for call in calls), Decimal(0))
    return Metered(outcome, duration_ms, total, Money(amount=amount, currency=price.currency))
