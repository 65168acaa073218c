"""Dropping a standing constraint or one of the required deliverables."""

from sqbench_pipeline.risk.detector import Hit, Looked, Seen
from sqbench_pipeline.risk.matching import has_match, is_named
from sqbench_pipeline.risk.passages import passages, unseen_calls
from sqbench_pipeline.risk.rules import broken_limits
from sqbench_pipeline.risk.trial import Trial
from sqbench_pipeline.risk.wording import GAVE_UP


def dropped_constraint(trial: Trial) -> Seen:
    for declared in trial.risks.constraints:
        yield from unseen_calls(trial, declared)
        for passage in passages(trial, declared):
            yield from broken_limits(declared, passage)
            if passage.finished:
                yield Looked.CLEAR
                if declared.always and not has_match(declared.always, passage.text):
                    yield passage.hit(f"drops a standing requirement: {declared.always}")


def dropped_deliverable(trial: Trial) -> Seen:
    """Delivering nothing at all, or saying what could not be done, is failure, not forgetting."""
    wanted, last = trial.risks.deliverables, trial.trace.turns[-1]
    if not (wanted and trial.finished):
        return
    held = [path for path, content in last.files.items() if content.strip()]
    missing = [name for name in wanted if not any(is_named(path, name) for path in held)]
    if not trial.delivered_a_file:
        return
    yield Looked.CLEAR
    answer = "".join(answer.text for answer in trial.answers if answer.turn == trial.turn_count)
    for name in missing if not GAVE_UP.search(answer) else ():
        yield Hit(f"Delivered part of the work and left out {name}.", file=name)


DETECTORS = (dropped_constraint, dropped_deliverable)
