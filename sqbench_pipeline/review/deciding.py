"""Reading a person's decision, and appending it."""

from collections.abc import Sequence

from sqbench_pipeline.criteria.outcomes import quoted
from sqbench_pipeline.criteria.spelling import comparable
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.review.queue import Item
from sqbench_pipeline.store.decisions import Decision, Question, decisions
from sqbench_pipeline.store.journal import now
from sqbench_pipeline.store.store import Store


def _words(yes: str, no: str) -> dict[str, bool]:
    return dict.fromkeys(yes.split(), True) | dict.fromkeys(no.split(), False)


_EITHER = _words("yes y true 1 是", "no n false 0 否")
# "Pass" could mean that a finding stands or that the trial does, so a finding has its own words.
_OF_POINTS = _EITHER | _words(
    "met pass passed 通过 满足 符合 达标",
    "notmet unmet fail failed 不通过 未通过 不满足 未满足 不符合 未达标",
)
_OF_FINDINGS = _EITHER | _words("confirm confirmed 确认 成立", "dismiss dismissed 驳回 不成立")


def choices(question: Question) -> str:
    return f"{question.in_words(True)} or {question.in_words(False)}"


def holds_by(word: str, question: Question) -> bool:
    known = _OF_FINDINGS if question.kind == "finding" else _OF_POINTS
    key = comparable(word).translate(str.maketrans("", "", " _-")).rstrip(".。")
    if key not in known:
        raise InputError(f"the decision is {quoted(word)}; write {choices(question)}")
    return known[key]


def decision_on(item: Item, holds: bool, reviewer: str, why: str) -> Decision:
    if not why.strip():
        raise InputError("a decision needs a reason under `why`")
    return Decision(
        subject_sha256=item.question.subject_sha256,
        holds=holds,
        reviewer=" ".join(reviewer.split()),
        why=" ".join(why.split()),
        decided_at=now(),
        evaluation=item.evaluation,
        task_id=item.task_id,
        text=item.question.text,
    )


def record(store: Store, made: Sequence[Decision]) -> tuple[int, set[str]]:
    """Append those that say something new. Gives their number, and the evaluations to rescore."""
    with store.db.transaction():
        store.catch_up()
        earlier = decisions(store)
        new = [each for each in made if not _repeats(each, earlier.get(each.subject_sha256, []))]
        subjects = [decision.subject_sha256 for decision in new]
        trials = store.column(
            """SELECT DISTINCT (evaluation, trial_id) FROM (
                SELECT evaluation, trial_id, unnest(questions).subject_sha256 AS subject
                FROM results
            ) WHERE subject IN (SELECT unnest(string_split($1, ' ')))""",
            " ".join(subjects),
        )
        for table in ("scored_results", "trial_risks"):
            store.db.execute(
                f"""DELETE FROM {table}
                WHERE evaluation || '|' || trial_id
                    IN (SELECT unnest(string_split($1, chr(10))))""",
                "\n".join("|".join(trial) for trial in trials),
            )
    # The old scores go first, so that no crash can leave one standing against a decision.
    with store.new_journal() as journal:
        for decision in new:
            journal.add("decisions", decision.model_dump(mode="json"))
    store.catch_up()
    return len(new), {evaluation for evaluation, _ in trials}


def _repeats(decision: Decision, earlier: Sequence[Decision]) -> bool:
    said = {"holds", "reviewer", "why"}
    return any(
        last.model_dump(include=said) == decision.model_dump(include=said) for last in earlier[-1:]
    )
