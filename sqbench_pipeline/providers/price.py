"""A price list, per million tokens, and the exact estimate that it gives for one request."""

from decimal import Context, Decimal
from typing import Annotated, Self

from pydantic import Field, model_validator

from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.money import Currency, Money
from sqbench_pipeline.providers.metering import Usage

# Twelve places, divided by a million, fill the store's eighteen exactly.
PerMillion = Annotated[Decimal, Field(ge=0, le=10**9, decimal_places=12)]
EXACT = Context(prec=60)


class Rates(Frozen):
    """A cache rate that is left out is the input rate, never zero."""

    input: PerMillion
    cached_input: PerMillion | None = None
    cache_write: PerMillion | None = None
    output: PerMillion

    def amount(self, usage: Usage) -> Decimal:
        read, written = usage.cached_input_tokens, usage.cache_write_tokens
        total = EXACT.multiply(usage.output_tokens, self.output)
        for tokens, rate in (
            (usage.input_tokens - read - written, self.input),
            (read, self.cached_input),
            (written, self.cache_write),
        ):
            if tokens:
                total = EXACT.fma(tokens, self.input if rate is None else rate, total)
        return EXACT.scaleb(total, -6)

    def dearest(self, input_tokens: int, output_tokens: int) -> Decimal:
        """Their amount in whichever cache state costs most."""
        rate = max(self.input, self.cached_input or 0, self.cache_write or 0)
        return EXACT.scaleb(
            EXACT.fma(input_tokens, rate, EXACT.multiply(output_tokens, self.output)), -6
        )


class Tier(Rates):
    """The rates of a whole request whose tokens are above every threshold given."""

    input_above: Annotated[int, Field(gt=0)] | None = None
    output_above: Annotated[int, Field(gt=0)] | None = None

    @property
    def thresholds(self) -> tuple[int, int]:
        return self.input_above or -1, self.output_above or -1

    def covers(self, input_tokens: int, output_tokens: int) -> bool:
        input_above, output_above = self.thresholds
        return input_tokens > input_above and output_tokens > output_above


class Price(Rates):
    currency: Currency
    tiers: tuple[Tier, ...] = ()

    @model_validator(mode="after")
    def _tiers_are_distinct(self) -> Self:
        thresholds = {tier.thresholds for tier in self.tiers}
        if (-1, -1) in thresholds:
            raise ValueError("each tier needs input_above or output_above, in tokens")
        if len(thresholds) < len(self.tiers):
            raise ValueError("two tiers have the same thresholds")
        return self

    def of(self, usage: Usage) -> Money:
        reached = [
            tier for tier in self.tiers if tier.covers(usage.input_tokens, usage.output_tokens)
        ]
        rates = max(reached, key=lambda tier: tier.thresholds) if reached else self
        return Money(amount=rates.amount(usage), currency=self.currency)

    def at_most(self, input_tokens: int, output_tokens: int) -> Money:
        """The most that a request of up to this size can cost, in any tier and any cache state."""
        amount = self.dearest(input_tokens, output_tokens)
        for tier in self.tiers:
            if tier.covers(input_tokens, output_tokens):
                amount = max(amount, tier.dearest(input_tokens, output_tokens))
        return Money(amount=amount, currency=self.currency)
