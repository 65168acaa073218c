"""Each evaluation's figures, counted afresh from its trials and requests."""

from datetime import UTC

from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.tally import Tally, tallies
from sqbench_pipeline.scoring.formulas import as_float
from sqbench_pipeline.scoring.policies import RiskPolicy, WeightingPolicy
from sqbench_pipeline.segments import INDUSTRIES, LAYERS, segment_of
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation, evaluations_in
from sqbench_pipeline.store.ledger import Spend, served_models, spend_by
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store, until_changed

_TOTALS = """
    WITH totals AS (
        SELECT evaluation, histogram(status) AS status_counts,
            round(favg(completion), 12) AS completion, round(favg(performance), 12) AS performance,
            round(favg(penalty) FILTER (len(triggered) > 0), 12) AS risk_intensity,
            count(*) FILTER (list_has_any(assessed, $1)) AS hallucination_assessed,
            count(*) FILTER (list_has_any(triggered, $1)) AS hallucinated,
            count(*) FILTER (NOT metered) AS unmetered,
            if(count(duration_ms) = count(trial_id), round(fsum(duration_ms), 3), NULL)
                AS duration_ms,
            max(finished_at) AS run_at
        FROM results GROUP BY evaluation
    ),
    drift AS (
        SELECT DISTINCT evaluation, true AS source_changed
        FROM sittings JOIN evaluations USING (evaluation, config_sha256)
        WHERE source_sha256 <> source_after_sha256
    )
    FROM totals LEFT JOIN drift USING (evaluation)"""
_RISKS = """
    SELECT evaluation, dimension, count(*) AS assessed,
        count(*) FILTER (dimension IN triggered) AS triggered
    FROM (SELECT evaluation, triggered, unnest(assessed) AS dimension FROM results)
    GROUP BY ALL"""


@until_changed
def risk_counts(store: Store, batch: str) -> dict[tuple[str, str], Row]:
    """By evaluation and dimension, the trials `assessed` and `triggered`, if any was assessed."""
    scope = Scope.of_batch(store, batch)
    assessed = any(t.count("assessed") for t in tallies(store, tuple(scope.evaluations)).values())
    rows = scope.rows(_RISKS) if assessed else []
    return {(row["evaluation"], row["dimension"]): row for row in rows}


@until_changed
def unranked_standings(store: Store, batch_name: str) -> list[Standing]:
    batch, evaluations = batch_named(store, batch_name), evaluations_in(store, batch_name)
    names = [evaluation.evaluation for evaluation in evaluations]
    counts = tallies(store, tuple(names))
    hallucinations = RiskPolicy.model_validate(batch.risk_policy).hallucinations
    weighting = WeightingPolicy.model_validate(batch.weighting_policy)
    scope = Scope(store, names)
    totals = {row["evaluation"]: row for row in scope.rows(_TOTALS, hallucinations)}
    spends = spend_by(scope, ["evaluation", "by_judge"])
    served, risks = served_models(scope), risk_counts(store, batch_name)
    return [
        Standing(
            **evaluation.model_dump(
                include={"evaluation", "model", "batch", "kind", "origin", "scorer_version"}
            ),
            **_scores(counts[name], totals[name], weighting),
            **_risks(counts[name], totals[name], risks),
            **spends.get((name, False), Spend()).figures(all_seen=not totals[name]["unmetered"]),
            **_judge_spend(spends.get((name, True), Spend())),
            judges=list(_judges(evaluation)),
            is_judge=any(_sits_on(_judges(other), evaluation) for other in evaluations),
            params=evaluation.params,
            run_at=(totals[name]["run_at"] or evaluation.created_at).replace(tzinfo=UTC),
            duration_ms=totals[name]["duration_ms"],
            status_counts=totals[name]["status_counts"],
            served_models=served.get(name, []),
            source_stable=not totals[name]["source_changed"],
        )
        for name, evaluation in zip(names, evaluations, strict=True)
    ]


def _scores(tally: Tally, totals: Row, weighting: WeightingPolicy) -> Row:
    counted = ("planned", "executed", "passed", "pending", "reused")
    counts, complete = {what: tally.count(what) for what in counted}, tally.complete
    return counts | {
        "complete": complete,
        "pass_rate": as_float(tally.rate()),
        "pass_at_1": {layer: as_float(tally.rate(layer)) for layer in LAYERS},
        "weighted_pass_at_1": as_float(tally.overall(weighting)),
        "industry": {name: as_float(tally.industry(name, weighting)) for name in INDUSTRIES},
        "industry_pass_at_1": {n: as_float(tally.rate(segment_of("L3", n))) for n in INDUSTRIES},
        "mean_completion": totals["completion"] if complete else None,
        "mean_performance": totals["performance"] if complete else None,
    }


def _risks(tally: Tally, totals: Row, risks: dict[tuple[str, str], Row]) -> Row:
    """A rate is unknown if no trial could be assessed for it."""
    trials, assessed = tally.count("executed"), tally.count("assessed")
    found = {name: risks.get((totals["evaluation"], name)) for name in DIMENSIONS}
    hallucination_assessed = totals["hallucination_assessed"]
    return {
        "reliability": (trials - tally.count("with_findings")) / trials if assessed else None,
        "risk_intensity": totals["risk_intensity"],
        "hallucination_rate": totals["hallucinated"] / trials if hallucination_assessed else None,
        "risk_assessed": assessed,
        "hallucination_assessed": hallucination_assessed,
        "risk_rates": {
            name: row["triggered"] / trials if row else None for name, row in found.items()
        },
    }


def _judges(evaluation: Evaluation) -> Row:
    return evaluation.judge if isinstance(evaluation.judge, dict) else {}


def _sits_on(panel: Row, evaluation: Evaluation) -> bool:
    """By its name, or by its endpoint and model ID. An own agent's are those of its gateway."""
    own = evaluation.config.get("gateway", evaluation.config)
    return evaluation.model in panel or any(
        isinstance(own, dict) and all(own.get(key) == judge[key] for key in ("base_url", "model"))
        for judge in panel.values()
    )


def _judge_spend(spend: Spend) -> Row:
    return {
        "judge_tokens": spend.tokens,
        "judge_costs": spend.estimated,
        "judge_costs_complete": not spend.unknown_cost,
    }
