"""The ways of `sqbench review`: in the terminal, through a sheet, and its reports."""

import getpass
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from textwrap import indent

from sqbench_pipeline.cli.board import put_board
from sqbench_pipeline.cli.progress import Progress
from sqbench_pipeline.cli.report import put_report
from sqbench_pipeline.cli.terminal import put, put_table, say
from sqbench_pipeline.criteria.outcomes import excerpt
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.leaderboard.table import percent
from sqbench_pipeline.names import model_and_batch
from sqbench_pipeline.project import Project
from sqbench_pipeline.review.agreement import agreements
from sqbench_pipeline.review.deciding import choices, decision_on, holds_by, record
from sqbench_pipeline.review.material import material_of
from sqbench_pipeline.review.queue import Item, beyond_review, items_of
from sqbench_pipeline.review.sheet import export_sheet, read_sheet
from sqbench_pipeline.store.decisions import Decision, decisions
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.wording import counted

SHOWN_CHARACTERS = 20_000


def say_queue(store: Store, batch: str, items: Sequence[Item]) -> None:
    say(f"Batch {batch}: {counted(len(items), 'question')} to review.")
    missing, unscored = beyond_review(store, batch)
    if missing:
        say(f"Pending with no work to review: {missing:,}. Add it with `sqbench grade`.")
    if unscored:
        say(f"Pending because not scored yet: {unscored:,}. Run `sqbench score`.")


def put_queue(items: Sequence[Item]) -> None:
    rows = (
        (
            i.evaluation,
            i.task_id,
            i.question.name,
            excerpt(i.question.text, 60),
            i.standing,
            i.reason,
        )
        for i in items
    )
    put_table(("evaluation", "task", "name", "question", "standing", "reason"), rows, left=6)


def export(store: Store, items: Sequence[Item], path: Path) -> None:
    for note in export_sheet(store, items, path):
        say(note)
    put(f"Wrote {path}. Fill in `decision` and `why`, then: sqbench review --import {path}")


def import_sheet(store: Store, path: Path, batch: str | None, by: str | None) -> None:
    items = {item.id: item for item in items_of(store, batch)}
    _rescore(store, *record(store, read_sheet(path, items, _reviewer(by))))


def converse(store: Store, items: Sequence[Item], by: str | None) -> None:
    """Each decision is on disk before the next question, so stopping loses none."""
    # Recording a decision voids its trial's questions, so whom each concerns is noted first.
    reviewer, count, changed, trial = _reviewer(by), 0, set[str](), None
    everywhere = items_of(store, None)
    try:
        for number, item in enumerate(items, 1):
            put(f"\n[{number}/{len(items)}] {item.evaluation}, task {item.task_id}")
            if trial != (trial := (item.evaluation, item.task_id)):
                _put_quoted(material_of(store, item)._asdict())
            shown = {"reason": item.reason, "quotation": item.quotation}
            _put_quoted({f"{item.question.name} ({item.standing})": item.question.text} | shown)
            if decision := _ask(item, reviewer):
                count += record(store, [decision])[0]
                changed |= {other.evaluation for other in everywhere if other.id == item.id}
    except (EOFError, KeyboardInterrupt):
        say()
    _rescore(store, count, changed)


def _put_quoted(parts: dict[str, str]) -> None:
    for title, text in parts.items():
        if text:
            cut = " (its middle is cut; `sqbench show` has all)" * (len(text) > SHOWN_CHARACTERS)
            body = excerpt(text, SHOWN_CHARACTERS).replace("\r\n", "\n")
            put(f"  {title}{cut}\n{indent(body, '  | ', lambda _: True)}")


def _ask(item: Item, reviewer: str) -> Decision | None:
    while True:
        word = _line(f"{choices(item.question)}? y, n, s to skip, q to stop: ")
        if word.lower() in ("q", "quit"):
            raise EOFError
        if word.lower() in ("", "s", "skip"):
            return None
        try:
            holds = holds_by(word, item.question)
        except InputError as error:
            say(str(error))
            continue
        while not (why := _line("Why? ")):
            say("A decision needs a reason.")
        return decision_on(item, holds, reviewer, why)


def _line(prompt: str) -> str:
    sys.stdout.flush()
    print(prompt, end="", file=sys.stderr, flush=True)
    return input().encode(errors="replace").decode().strip()


def _reviewer(given: str | None) -> str:
    try:
        return (given or "").strip() or getpass.getuser()
    except (KeyError, OSError):
        raise InputError("say who decides with --by NAME") from None


def _rescore(store: Store, count: int, evaluations: Collection[str]) -> None:
    put(f"Recorded {counted(count, 'decision')}.")
    for batch in sorted({model_and_batch(name)[1] for name in evaluations}):
        from sqbench_pipeline.launcher.graph import Graph

        graph = Graph(store, Project(Path.cwd()), Progress(), {"trials": {"offline": True}})
        graph.rescore(sorted(name for name in evaluations if model_and_batch(name)[1] == batch))
        put(f"\nBatch {batch}")
        put_board(store, batch)
        put_report(store, batch)


def put_agreement(store: Store, batch: str) -> None:
    found, made = agreements(items_of(store, batch)), decisions(store)
    if not found:
        put("Kappa is undefined: nothing was marked by both the judge and a person.")
        put("Mark a sample with `sqbench review --audit 50`.")
    for each in found:
        total, differing = len(each.items), each.disagreements
        agreed = total - len(differing)
        kappa = "undefined, as both gave one mark throughout"
        if each.kappa is not None:
            kappa = f"{float(each.kappa):.3f}"
        put(
            f"{each.scorer_version}: agreed on {agreed:,} of {counted(total, each.kind)} "
            f"({percent(agreed / total)}). Cohen's kappa: {kappa}."
        )
        for item in differing:
            question, decision = item.question, made[item.question.subject_sha256][-1]
            put(f"\n{item.evaluation}, task {item.task_id}")
            _put_quoted(
                {
                    question.name: question.text,
                    f"judge: {question.in_words(question.proposed)}": question.reason or "-",
                    f"{decision.reviewer}: {question.in_words(decision.holds)}": decision.why,
                }
            )
