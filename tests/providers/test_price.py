import asyncio
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakes.endpoint import chat
from fakes.project import PRICE
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.metering import Usage
from sqbench_pipeline.providers.price import Price
from sqbench_pipeline.providers.reservation import worst_case
from sqbench_pipeline.trace import Message

TIERS = [
    {"input_above": 2000, "input": 10, "output": 100},
    {"input_above": 1000, "input": 5, "output": 50},
    {"output_above": 200, "input": 3, "output": 30},
]
rates = st.integers(0, 10**21).map(lambda n: Decimal(n).scaleb(-12))
tokens = st.integers(0, 3 * 10**8)


@pytest.mark.parametrize(
    ("usage", "amount"),
    [
        (Usage(1000, 100, 900, 0, 60), "0.00118"),
        (Usage(1000, 0, 0, 1000), "0.002"),
        (Usage(1001, 100, 900), "0.010005"),
        (Usage(2001, 300), "0.05001"),
        (Usage(1000, 201), "0.00903"),
    ],
)
def test_a_tier_reprices_the_whole_request(usage, amount):
    assert str(Price(**PRICE, tiers=TIERS).of(usage)) == f"{amount} CNY"


@given(st.tuples(rates, rates, rates, rates), st.tuples(tokens, tokens, tokens, tokens))
def test_an_estimate_is_exact_fits_the_store_and_is_within_its_reservation(prices, counts):
    named = dict(zip(("input", "cached_input", "cache_write", "output"), prices, strict=True))
    price, (_, read, written, output) = Price(currency="USD", **named), counts
    usage = Usage(sum(counts[:3]), output, read, written)
    amount = price.of(usage).amount
    assert amount == sum(Fraction(p) * n for p, n in zip(prices, counts, strict=True)) / 10**6
    assert (Fraction(amount) * 10**18).denominator == 1
    assert amount <= price.at_most(usage.input_tokens, output).amount


@pytest.mark.parametrize(
    "fault",
    [{"input": -1}, {"input": "1e-13"}, {"output": "nan"}, {"output": True}, {"tiers": TIERS * 2}],
)
def test_an_impossible_price_is_refused(fault):
    with pytest.raises(ValueError, match="1 validation error"):
        Price(**PRICE | fault)


def test_a_reservation_covers_every_byte_and_the_cap():
    def reserved(text, **fields):
        config = ModelConfig(base_url="http://127.0.0.1", model="m", **fields)
        return worst_case(config, [Message(role="user", content=text)], ())

    assert reserved("hi") is None
    reading, writing = ({"currency": "USD", "input": i, "output": 10**6 - i} for i in (10**6, 0))
    assert 3000 < reserved("字" * 1000, price=reading).amount < 3300
    assert reserved("hi", price=writing).amount == 8192
    assert (
        reserved("hi", price=writing, params={"generationConfig": {"maxOutputTokens": 7}}).amount
        == 7
    )


def test_reservations_rise_to_the_longest_reply_seen(caller, endpoint):
    server = endpoint(lambda _: chat("ok", usage={"prompt_tokens": 1, "completion_tokens": 50_000}))

    async def run():
        async with caller.client(server) as client:
            await client.ping(caller)
            await client.ping(caller)

    asyncio.run(run())
    assert (
        caller.reserved[0].amount < caller.metered[0].estimated.amount < caller.reserved[1].amount
    )
