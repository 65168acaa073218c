"""One model across the stored batches of one task set."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.leaderboard.ranking import score_of
from sqbench_pipeline.leaderboard.tally import Tally, tallies
from sqbench_pipeline.statistics.intervals import Estimator, Interval
from sqbench_pipeline.statistics.layout import Outcomes
from sqbench_pipeline.statistics.repeats import Repeats, repeats
from sqbench_pipeline.statistics.stored import layout_of, outcomes_of, weighting_of
from sqbench_pipeline.store.batches import Batch, all_batches, batch_named
from sqbench_pipeline.store.evaluations import Evaluation, evaluation_named
from sqbench_pipeline.store.ledger import served_models
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.wording import counted, some

_IN_ORDER = "ORDER BY created_at, batch"
# A reused trial keeps its ID, so it counts once however many batches hold it.
_TRIALS = """
    SELECT (task_id, list(passed)) FROM (
        SELECT any_value(task_id) AS task_id, min(position) AS position, bool_and(passed) AS passed
        FROM results GROUP BY trial_id, results.task_id
    ) GROUP BY task_id ORDER BY min(position), task_id"""


@dataclass(frozen=True)
class Round:
    """`score` is that batch's own pass@1: weighted, or plain in a set that lacks a layer."""

    evaluation: str
    batch: str
    score: float
    interval: Interval | None
    passed: int
    planned: int
    reused: int
    not_a_repeat_because: str | None


@dataclass(frozen=True)
class Trend:
    """Oldest round first. `repeats` pools the rounds that repeat the latest complete one."""

    model: str
    kind: str
    task_set: str
    rounds: list[Round]
    repeats: Repeats
    notes: list[str]


def trend_of_model(store: Store, model: str, task_set: str | None = None) -> Trend:
    """Default: the task set of the model's newest batch."""
    with store.snapshot():
        batch_named(store, None)
        batches = {batch.batch: batch for batch in all_batches(store)}
        sql = f"SELECT batch FROM evaluations WHERE model = $1 {_IN_ORDER}"
        if not (ran := [batches[name] for name in store.column(sql, model)]):
            known = store.column("SELECT DISTINCT model FROM evaluations ORDER BY model")
            raise InputError(f"no batch has a model named {model!r}; there are: {some(known)}")
        wanted = task_set or ran[-1].task_set
        if not (manifests := {batch.manifest_sha256 for batch in ran if batch.task_set == wanted}):
            known = sorted({batch.task_set for batch in ran})
            raise InputError(f"{model} has not run {wanted!r}; it has run: {some(known)}")
        return trend(store, [f"{model}@{b.batch}" for b in ran if b.manifest_sha256 in manifests])


def trend(store: Store, names: Sequence[str]) -> Trend:
    """`names` are evaluations of one model, in any order."""
    with store.snapshot():
        evaluations = [evaluation_named(store, name) for name in dict.fromkeys(names)]
        evaluations.sort(key=lambda e: (e.created_at, e.batch))
        scope = Scope(store, [e.evaluation for e in evaluations])
        counts, outcomes = tallies(store, tuple(scope.evaluations)), outcomes_of(scope)
        runs = [
            _Run(e, batch_named(store, e.batch), counts[e.evaluation], outcomes[e.evaluation])
            for e in evaluations
        ]
        served = served_models(scope)
        latest = next((run for run in reversed(runs) if run.tally.complete), runs[-1])
        rounds = [_round(store, run, latest) for run in runs]
        pooled = [each for each in rounds if not each.not_a_repeat_because]
        trials = dict(Scope(store, [each.evaluation for each in pooled]).column(_TRIALS))
    notes = [
        f"{each.batch} is left out of pass^k: {each.not_a_repeat_because}."
        for each in rounds
        if each.not_a_repeat_because
    ]
    if copies := sum(each.planned for each in pooled) - sum(map(len, trials.values())):
        notes.append(f"Not counted again: {counted(copies, 'reused trial')}.")
    if len(set(map(tuple, served.values()))) > 1:
        named = (f"{r.batch}: {some(served.get(r.evaluation, ())) or 'unknown'}" for r in rounds)
        notes.append(f"The replies name different models ({'; '.join(named)}).")
    model, kind = latest.evaluation.model, latest.evaluation.kind
    return Trend(model, kind, latest.batch.task_set, rounds, repeats(trials), notes)


@dataclass(frozen=True)
class _Run:
    evaluation: Evaluation
    batch: Batch
    tally: Tally
    outcomes: Outcomes


def _round(store: Store, run: _Run, latest: _Run) -> Round:
    batch, tally = run.batch.batch, run.tally
    layout, weighting = layout_of(store, batch), weighting_of(store, batch)
    scale = layout.ranking(weighting.overall)
    return Round(
        run.evaluation.evaluation,
        batch,
        float(score_of(tally, weighting)),
        Estimator(layout, run.outcomes).interval(scale) if tally.complete else None,
        tally.count("passed"),
        tally.count("planned"),
        tally.count("reused"),
        _why_no_repeat(run, latest),
    )


def _why_no_repeat(run: _Run, latest: _Run) -> str | None:
    ours, theirs = run.evaluation, latest.evaluation
    if not run.tally.complete:
        return "it is incomplete"
    if run.batch.manifest_sha256 != latest.batch.manifest_sha256:
        return f"its tasks or their grading differ from {theirs.batch}"
    keys = ours.config | theirs.config
    if changed := [key for key in keys if ours.config.get(key) != theirs.config.get(key)]:
        return f"its configuration differs from {theirs.batch} in {some(changed)}"
    if (ours.scorer_version, ours.judge) != (theirs.scorer_version, theirs.judge):
        return f"its scorer or judge differs from {theirs.batch}"
    return None
