"""What a batch and an evaluation pin, and the changes that they refuse."""

from collections.abc import Sequence

from pydantic import JsonValue

from sqbench_pipeline.agent.config import AgentConfig, BaselineConfig, source_hashes
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.names import checked, evaluation_name
from sqbench_pipeline.project import Project
from sqbench_pipeline.providers.config import ModelConfig
from sqbench_pipeline.scoring.policies import read_risk_policy, read_weighting_policy
from sqbench_pipeline.scoring.version import judging_of, needs_judge, scorer_version
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.store.batches import Batch, batch_named, find_batch, save_batch
from sqbench_pipeline.store.evaluations import (
    Evaluation,
    Origin,
    evaluations_in,
    find_evaluation,
    holding_answers,
    save_evaluation,
    withdraw_verdict,
)
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.wording import some


def proposed_batch(store: Store, project: Project, name: str, task_set: TaskSet) -> Batch:
    """The batch as today's files would pin it. Only grading may differ from one with answers."""
    before = find_batch(store, checked(name, "batch"))
    if before and before.manifest_sha256 != task_set.manifest_sha256:
        _refuse_changed_inputs(store, name, task_set)
    risk = read_risk_policy(project.settings.risk_policy, project.root).model_dump(mode="json")
    weighting = read_weighting_policy(project.settings.weighting_policy, project.root)
    judging = judging_of(before.scorer_version) if before else ""
    return Batch(
        batch=name,
        task_set=task_set.name,
        task_set_version=task_set.version,
        source=task_set.source,
        manifest_sha256=task_set.manifest_sha256,
        seed=task_set.seed,
        rankable=task_set.rankable,
        gate_policy=task_set.policy,
        scorer_version=scorer_version(judging if judging and needs_judge(task_set.tasks) else ""),
        risk_policy=risk,
        risk_policy_sha256=sha256_of(risk),
        weighting_policy=weighting.model_dump(mode="json"),
        run_at=before.run_at if before else now(),
    )


def grading_changes(store: Store, batch: Batch) -> list[str]:
    """What pinning this batch would change for the evaluations that it already has."""
    before = find_batch(store, batch.batch)
    names = {
        "manifest_sha256": "the tasks' grading",
        "risk_policy": "the risk policy",
        "weighting_policy": "the weighting policy",
        "scorer_version": "the scorer",
    }
    return [names[key] for key in names if before and getattr(before, key) != getattr(batch, key)]


def pin_batch(store: Store, project: Project, name: str, task_set: TaskSet) -> Batch:
    with store.db.transaction():
        batch = proposed_batch(store, project, name, task_set)
        changed = grading_changes(store, batch)
        save_batch(store, batch, task_set.tasks)
        for evaluation in evaluations_in(store, name):
            if changed:
                withdraw_verdict(store, evaluation.evaluation)
            if (scorer := _scorer(evaluation, batch)) != _scorer_of(evaluation):
                save_evaluation(store, evaluation.model_copy(update=scorer))
    return batch


def rescope(store: Store, evaluation: Evaluation, version: str, judge: JsonValue) -> Evaluation:
    """Put the evaluation under this scorer. The batch follows once no model holds it to another."""
    changed = evaluation.model_copy(update={"scorer_version": version, "judge": judge})
    pinned = batch_named(store, evaluation.batch).scorer_version
    if changed == evaluation and pinned == version:
        return evaluation
    with store.db.transaction():
        save_evaluation(store, changed)
        pinned = batch_named(store, evaluation.batch).scorer_version
        models = (e for e in evaluations_in(store, evaluation.batch) if e.kind == "model")
        if not (judging_of(pinned) and any(e.scorer_version == pinned for e in models)):
            sql = "UPDATE batches SET scorer_version = $1 WHERE batch = $2"
            store.db.execute(sql, version, evaluation.batch)
    return changed


def _scorer_of(evaluation: Evaluation) -> dict[str, JsonValue]:
    return {"scorer_version": evaluation.scorer_version, "judge": evaluation.judge}


def _scorer(before: Evaluation | None, batch: Batch) -> dict[str, JsonValue]:
    """Today's rules, with the judge that the evaluation had for as long as its batch has one."""
    if before is None or not judging_of(batch.scorer_version):
        return {"scorer_version": scorer_version(), "judge": None}
    version = scorer_version(judging_of(before.scorer_version))
    return {"scorer_version": version, "judge": before.judge}


def proposed_evaluation(
    store: Store, batch: Batch, model: str, origin: Origin, **fields: object
) -> Evaluation:
    """`fields` give what is known of the model. Its `config` may not change under answers."""
    name = evaluation_name(checked(model, "model"), batch.batch)
    before = find_evaluation(store, name)
    config = fields.pop("config", {"origin": origin})
    evaluation = Evaluation.model_validate(
        {
            "evaluation": name,
            "model": model,
            "batch": batch.batch,
            "kind": "model",
            "origin": origin,
            "config": config,
            "config_sha256": sha256_of(config),
            **_scorer(before, batch),
            "created_at": before.created_at if before else now(),
            **fields,
        }
    )
    if (
        before
        and before.config != evaluation.config
        and name in holding_answers(store, batch.batch)
    ):
        raise _held(name, batch.batch, _config_changes(before, evaluation))
    return evaluation


def proposed_live(
    store: Store, project: Project, batch: Batch, model: str, tasks: Sequence[Task]
) -> Evaluation:
    config = project.model(model)
    endpoint = config if isinstance(config, ModelConfig) else None
    return proposed_evaluation(
        store,
        batch,
        model,
        "live",
        kind="baseline" if isinstance(config, BaselineConfig) else "model",
        config=_identity(config, project, tasks),
        params=config.params,
        price=config.price and config.price.model_dump(mode="json", exclude_defaults=True),
        retries=endpoint and endpoint.retries,
        request_timeout_s=endpoint and endpoint.timeout_s,
    )


def enrol(store: Store, evaluation: Evaluation) -> None:
    """Save the evaluation, which makes its batch the latest."""
    with store.db.transaction():
        save_evaluation(store, evaluation)
        store.db.execute("UPDATE batches SET run_at = $1 WHERE batch = $2", now(), evaluation.batch)


def _identity(config: AgentConfig, project: Project, tasks: Sequence[Task]) -> dict[str, JsonValue]:
    if isinstance(config, BaselineConfig):  # it plays the tasks' solutions, so they are its source
        return {**config.identity, "plays": sha256_of([t.definition.decode() for t in tasks])}
    sources = source_hashes(config, project.root)
    return {**config.identity, **{f"source {name}": digest for name, digest in sources.items()}}


def _config_changes(before: Evaluation, after: Evaluation) -> list[str]:
    if before.origin != after.origin:
        return [f"those are {before.origin} and these would be {after.origin}"]
    old, new = before.config, after.config
    return [
        f"{key} changed"
        if key.startswith("source ")
        else f"{key} changed from {old.get(key)!r} to {new.get(key)!r}"
        for key in old | new
        if old.get(key) != new.get(key)
    ]


def _refuse_changed_inputs(store: Store, batch: str, task_set: TaskSet) -> None:
    sql = "SELECT (task_id, input_sha256) FROM task_manifest WHERE batch = $1 ORDER BY position"
    old = dict(store.column(sql, batch))
    new = {task.id: task.input_sha256 for task in task_set.tasks}
    changes = {
        "what the model sees changed in": [i for i in new if i in old and old[i] != new[i]],
        "tasks were added:": [i for i in new if i not in old],
        "tasks were removed:": [i for i in old if i not in new],
    }
    found = [f"{change} {some(ids)}" for change, ids in changes.items() if ids]
    if found and (holders := holding_answers(store, batch) or _being_run(store, batch)):
        raise _held(some(holders), batch, found, file=task_set.source)


def _being_run(store: Store, batch: str) -> list[str]:
    """Another process is waiting for their first answers."""
    names = (evaluation.evaluation for evaluation in evaluations_in(store, batch))
    return [name for name in names if any(store.is_locked(name, part) for part in SEGMENTS)]


def _held(holder: str, batch: str, changes: list[str], file: str | None = None) -> InputError:
    return InputError(
        f"{holder} already holds answers, and {'; '.join(changes)}. Undo that, or start a new "
        f"round with `--batch NEW`; add `--reuse {batch}` to keep the trials that are unchanged.",
        file=file,
    )
