"""Taking the trials that have marks still open past the judge, a few at a time."""

from collections.abc import Iterator, Mapping, Sequence

from sqbench_pipeline.judge.anonymity import Anonymiser
from sqbench_pipeline.scoring.grading import Graded
from sqbench_pipeline.scoring.opinions import Hear, OpenTrial
from sqbench_pipeline.scoring.subjects import Subjects
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.decisions import Question, decisions
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import traces_of
from sqbench_pipeline.tasks.task import Task

# Each holds its transcript and its cases in memory.
TRIALS_AT_ONCE = 500


def settled(
    store: Store,
    evaluation: Evaluation,
    tasks: Mapping[str, Task],
    grades: Sequence[tuple[Row, Graded]],
    hear: Hear | None,
) -> Iterator[tuple[Row, Graded, list[Question]]]:
    who = Anonymiser(_names(store, evaluation)) if hear else None
    for first in range(0, len(grades), TRIALS_AT_ONCE):
        part, decided = grades[first : first + TRIALS_AT_ONCE], decisions(store)
        traces = traces_of(store, [row for row, _ in part])
        trials = [
            OpenTrial(row["trial_id"], graded, Subjects(tasks[row["task_id"]], trace, decided), who)
            for (row, graded), trace in zip(part, traces, strict=True)
        ]
        if hear and (hearings := [each for trial in trials for each in trial.hearings.values()]):
            hear(hearings)
        for (row, _), trial in zip(part, trials, strict=True):
            yield row, *trial.close()


def _names(store: Store, evaluation: Evaluation) -> list[str]:
    served = store.column(
        """SELECT DISTINCT served_model FROM requests
        WHERE evaluation = $1 AND NOT by_judge AND served_model IS NOT NULL""",
        evaluation.evaluation,
    )
    return [evaluation.model, str(evaluation.config.get("model", "")), *served]
