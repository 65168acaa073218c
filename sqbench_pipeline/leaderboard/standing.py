"""One evaluation's row on the leaderboard."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated

from pydantic import JsonValue, PlainSerializer

from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.money import plain
from sqbench_pipeline.segments import Industry, Layer

Amounts = dict[str, Annotated[Decimal, PlainSerializer(plain)]]


class Standing(Frozen):
    """Rates are fractions, and None is unknown. docs/leaderboard.md defines each field."""

    format_version: int = 1
    evaluation: str
    model: str
    batch: str
    kind: str
    origin: str
    rank: int | None = None
    unranked_because: str | None = None
    complete: bool
    planned: int
    executed: int
    passed: int
    pending: int
    reused: int
    pass_rate: float
    pass_at_1: dict[Layer, float | None]
    weighted_pass_at_1: float | None
    industry: dict[Industry, float | None]
    industry_pass_at_1: dict[Industry, float | None]
    mean_completion: float | None
    mean_performance: float | None
    reliability: float | None
    risk_intensity: float | None
    hallucination_rate: float | None
    risk_assessed: int
    hallucination_assessed: int
    risk_rates: dict[Dimension, float | None]
    total_tokens: int | None
    tokens_complete: bool
    estimated_costs: Amounts
    costs_complete: bool
    billed_costs: Amounts
    requests: int
    unknown_requests: int
    judge_tokens: int
    judge_costs: Amounts
    judge_costs_complete: bool
    judges: list[str] = []
    is_judge: bool = False
    duration_ms: float | None
    status_counts: dict[str, int]
    params: JsonValue
    run_at: datetime
    served_models: list[str]
    scorer_version: str
    source_stable: bool
