"""Getting each judge's verdict on each case: from the store if it is there, else by asking."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.judge.prompt import prompt_for
from sqbench_pipeline.judge.verdict import BadVerdict, Verdict, read_verdict
from sqbench_pipeline.runs.asking import Asker
from sqbench_pipeline.runs.interrupts import run_interruptibly
from sqbench_pipeline.runs.judges import Panel
from sqbench_pipeline.runs.shared_budget import budget_for
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.opinions import Hearing
from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.evaluations import Evaluation
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.verdicts import stored_verdicts
from sqbench_pipeline.wording import counted

if TYPE_CHECKING:
    from sqbench_pipeline.runs.judging import Judging

# By judge, each hearing's key in the store.
Keys = Mapping[str, Sequence[str]]


def hear(
    store: Store,
    judging: "Judging",
    panel: Panel,
    evaluation: Evaluation,
    watcher: Watcher,
    hearings: Sequence[Hearing],
) -> None:
    """Fill in the hearings' verdicts. Only the judges in `panel` may be sent anything."""
    assert isinstance(evaluation.judge, dict)
    prompts = [sha256_of(prompt_for(hearing.case)) for hearing in hearings]
    keys = {
        name: [sha256_of([identity, prompt]) for prompt in prompts]
        for name, identity in evaluation.judge.items()
    }
    ready = {name: config for name, config in panel.items() if name not in judging.paused}
    if _missing(store, ready, keys, hearings):
        with ExitStack() as locks:
            for member in sorted(sha256_of(config.identity) for config in ready.values()):
                locks.enter_context(store.lock("judge", member))
            store.catch_up()  # another process may have just paid for the same verdicts
            missing = _missing(store, ready, keys, hearings)
            _ask(store, judging, ready, evaluation, watcher, missing)
        store.catch_up()
    stored = stored_verdicts(store, [key for each in keys.values() for key in each])
    for at, hearing in enumerate(hearings):
        hearing.verdicts = {
            name: _verdict(stored.get(keys[name][at]), hearing, judging.paused.get(name))
            for name in keys
        }


def _missing(
    store: Store, panel: Panel, keys: Keys, hearings: Sequence[Hearing]
) -> dict[str, dict[str, Hearing]]:
    """By judge and key. Cases that failed before go last, so that they cannot hold up the rest."""
    missing = {}
    for name in panel:
        stored = stored_verdicts(store, keys[name])
        wanted = [
            (key, hearing)
            for key, hearing in zip(keys[name], hearings, strict=True)
            if not hearing.settled and (key not in stored or stored[key]["fault"])
        ]
        if wanted:
            missing[name] = dict(sorted(wanted, key=lambda pair: pair[0] in stored))
    return missing


def _ask(
    store: Store,
    judging: "Judging",
    panel: Panel,
    evaluation: Evaluation,
    watcher: Watcher,
    missing: Mapping[str, Mapping[str, Hearing]],
) -> None:
    name = evaluation.evaluation

    async def ask_all(interrupted: asyncio.Event) -> None:
        async with (
            budget_for(store, evaluation.batch, judging.order.limits, journal) as budget,
            asyncio.TaskGroup() as group,
        ):
            for judge, cases in missing.items():
                watcher.note(f"{name}: asking judge {judge} for {counted(len(cases), 'verdict')}")
                asker = Asker(judge, panel[judge], name, journal, budget, judging.paused)
                group.create_task(asker.ask(cases, judging.project.keys, interrupted))

    with store.new_journal() as journal:
        run_interruptibly(ask_all, watcher.note)
    for judge in missing.keys() & judging.paused.keys():
        watcher.note(
            f"Judge {judge} is paused: {judging.paused[judge]}. "
            "Its scores stay pending, and the same command resumes."
        )


def _verdict(stored: Row | None, hearing: Hearing, paused: str | None) -> Verdict | str:
    if stored is None:
        return f"not asked: {paused}" if paused else "not asked yet; `sqbench score` asks"
    try:
        return stored["fault"] or read_verdict(stored["reply"], hearing.case)
    except BadVerdict as fault:
        return str(fault)
