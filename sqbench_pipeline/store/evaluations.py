"""An evaluation: one model in one batch."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.names import file_stem, model_and_batch
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.store import Store, until_changed

Origin = Literal["live", "graded", "imported"]


class Evaluation(Frozen):
    """`config` is what must not change once it holds an answer."""

    evaluation: str
    model: str
    batch: str
    kind: Literal["model", "baseline"]
    origin: Origin
    config: dict[str, JsonValue]
    config_sha256: str
    params: JsonValue = {}
    price: dict[str, JsonValue] | None = None
    retries: int | None = None
    request_timeout_s: float | None = None
    judge: JsonValue = None
    scorer_version: str
    created_at: datetime

    @property
    def currency(self) -> str | None:
        return str(self.price["currency"]) if self.price else None


@until_changed
def evaluations_in(store: Store, batch: str) -> list[Evaluation]:
    rows = store.rows("FROM evaluations WHERE batch = $1 ORDER BY created_at, model", batch)
    return [Evaluation(**row) for row in rows]


def find_evaluation(store: Store, name: str) -> Evaluation | None:
    in_batch = evaluations_in(store, model_and_batch(name)[1])
    return next((evaluation for evaluation in in_batch if evaluation.evaluation == name), None)


def evaluation_named(store: Store, name: str) -> Evaluation:
    model, batch = model_and_batch(name)
    if evaluation := find_evaluation(store, name):
        return evaluation
    known = ", ".join(e.model for e in evaluations_in(store, batch_named(store, batch).batch))
    raise InputError(f"batch {batch!r} has no model {model!r}; it has: {known or 'none'}")


def save_evaluation(store: Store, evaluation: Evaluation) -> None:
    with store.db.transaction():
        store.db.execute("DELETE FROM evaluations WHERE evaluation = $1", evaluation.evaluation)
        store.db.insert("evaluations", [evaluation.model_dump()])


def holding_answers(store: Store, batch: str) -> list[str]:
    """The batch's evaluations in which the model has answered, so that nothing may change.

    A baseline's answers cost nothing, and it simply plays again.
    """
    return store.column(
        """SELECT evaluation FROM evaluations
        WHERE batch = $1 AND kind = 'model' AND evaluation IN (
            SELECT evaluation FROM results WHERE trial_id IS NOT NULL AND fault IS NULL
            UNION SELECT evaluation FROM requests WHERE role = 'model' AND outcome = 'answered'
        ) ORDER BY evaluation""",
        batch,
    )


def verdict_stem(store: Store, evaluation: str) -> Path:
    return store.home / "verdicts" / file_stem(evaluation)


def withdraw_verdict(store: Store, evaluation: str) -> None:
    """Its scores have changed, so files that say it passed must not stay behind."""
    for suffix in ("json", "md", "xml"):
        Path(f"{verdict_stem(store, evaluation)}.{suffix}").unlink(missing_ok=True)
