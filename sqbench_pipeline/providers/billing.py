"""What a provider says it charged, as opposed to what a price list makes of its tokens."""

from decimal import Decimal
from typing import Any

from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.providers.price import EXACT
from sqbench_pipeline.providers.protocols.wire import Json


def billed(config: ModelConfig, body: Json) -> Money | None:
    """OpenRouter's charge, in USD. A bare `cost` from anyone else has no known currency."""
    usage = body.get("usage")
    if not isinstance(usage, dict) or "cost" not in usage:
        return None
    marked = "is_byok" in usage or "cost_details" in usage or str(body.get("id")).startswith("gen-")
    if not (marked or "provider" in body or "openrouter" in config.base_url):
        return None
    charges: list[Any] = [usage["cost"]]
    if usage.get("is_byok"):
        # With the user's own provider key, `cost` is only OpenRouter's fee.
        details = usage.get("cost_details")
        charges.append(
            details.get("upstream_inference_cost") if isinstance(details, dict) else None
        )
    if not all(type(charge) in (int, float) and 0 <= charge < 10**9 for charge in charges):
        return None
    amount = sum((Decimal(str(charge)) for charge in charges), Decimal(0))
    return Money(
        amount=amount.quantize(Decimal("1e-18"), context=EXACT).normalize(EXACT), currency="USD"
    )
