"""Scoring a run's evaluations under the judge that each is due."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.conditions import rescope
from sqbench_pipeline.runs.judges import Panel, identities, judging_name, panel_for
from sqbench_pipeline.runs.order import Order
from sqbench_pipeline.runs.settling import price_judges
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.stored import score_trials
from sqbench_pipeline.scoring.version import NO_JUDGE, judging_of, needs_judge, scorer_version
from sqbench_pipeline.store.batches import batch_named, tasks_of
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.store import Store


class JudgeOrder(Order, frozen=True, extra="ignore"):
    """`evaluations` come under today's judge, and the others keep theirs. Empty means all.

    `offline` uses the stored verdicts only, and changes nobody's judge.
    """

    evaluations: list[str] = []
    offline: bool = False


@dataclass
class Judging:
    """`paused` holds why a judge gets no more requests in this run."""

    project: Project
    order: JudgeOrder
    paused: dict[str, str] = field(default_factory=dict)
    started_at: str = field(default_factory=now)

    @staticmethod
    def ordered(project: Project, order: Mapping[str, Any]) -> "Judging":
        return Judging(project, JudgeOrder.model_validate(order))

    def score(
        self,
        store: Store,
        evaluation: Evaluation,
        segments: Sequence[str],
        watcher: Watcher,
        *,
        again: bool = False,
    ) -> None:
        tasks = tasks_of(store, batch_named(store, evaluation.batch)).values()
        if not needs_judge(tasks):
            return score_trials(store, evaluation, segments, again=again)
        panel: Panel = {}
        if not self.order.offline:
            panel = panel_for(self.project, tasks, self.order)
            price_judges(store, evaluation.batch, panel)
            today = judging_name(panel) if panel else NO_JUDGE
            named = evaluation.evaluation in (self.order.evaluations or [evaluation.evaluation])
            if named or judging_of(evaluation.scorer_version) in ("", today):
                judge = identities(panel) or None
                evaluation = rescope(store, evaluation, scorer_version(today), judge)
            else:
                panel = {}
        if not judging_of(evaluation.scorer_version):
            return None  # offline, and it has never been scored with a judge or without one
        if not evaluation.judge:
            return score_trials(store, evaluation, segments, again=again)

        from sqbench_pipeline.runs.hearings import hear

        if self._was_interrupted(store):
            self.paused.update(dict.fromkeys(panel, "interrupted"))
        heard = partial(hear, store, self, panel, evaluation, watcher)
        return score_trials(store, evaluation, segments, again=again, hear=heard)

    def _was_interrupted(self, store: Store) -> bool:
        """Whoever stopped the run's trials does not want the judge's spending to begin."""
        return bool(
            store.column(
                """SELECT 1 FROM sittings WHERE stopped_because = 'interrupted'
                AND started_at >= $1::TIMESTAMP AND list_contains($2, evaluation)""",
                self.started_at,
                self.order.evaluations,
            )
        )
