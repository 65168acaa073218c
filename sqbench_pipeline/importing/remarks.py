"""Why an imported evaluation's count may differ from the one that its harness printed."""

from collections.abc import Iterator

from sqbench_pipeline.criteria.recorded import Recorded
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import traces_of
from sqbench_pipeline.wording import counted, some

_UNPASSED = """
    SELECT task_id, status, pending, triggered, criteria[1].reason AS reason, journal, trace_offset
    FROM results WHERE evaluation = $1 AND passed IS NOT true ORDER BY position"""


def remarks_on(store: Store, evaluation: str, criterion: Recorded) -> Iterator[str]:
    rows = store.rows(_UNPASSED, evaluation)
    held = [row for row in rows if row["journal"]]
    credited = [
        row
        for row, trace in zip(held, traces_of(store, held), strict=True)
        if criterion.read(trace.turns[0].state).score == 1
    ]
    pending = [row for row in held if row["pending"]]
    groups = {
        "planned and not in the file, so pending": [row for row in rows if not row["journal"]],
        "failed by an error": [row for row in held if row["status"] == "error"],
        "recorded as passed, and failed here by a risk finding": [
            row for row in credited if row["triggered"]
        ],
        "recorded as passed, and failed here for an empty answer": [
            row for row in credited if row["status"] == "completed" and not row["triggered"]
        ],
        f"pending ({pending[0]['reason'] if pending else ''})": pending,
    }
    for what, members in groups.items():
        if members:
            yield f"{counted(len(members), 'task')} {what}: {some([m['task_id'] for m in members])}"
