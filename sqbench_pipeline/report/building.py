"""Writing a batch's report."""

from collections.abc import Collection
from math import inf
from pathlib import Path
from typing import NamedTuple

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.report.evidence import sample_prompts, write_evidence
from sqbench_pipeline.report.facts import gather
from sqbench_pipeline.report.folder import DATA, drafting, usual_folder
from sqbench_pipeline.report.language import Language, Words, language_of
from sqbench_pipeline.report.pages import pages
from sqbench_pipeline.report.view import View
from sqbench_pipeline.store.batches import batch_named
from sqbench_pipeline.store.evaluations import evaluations_in
from sqbench_pipeline.store.store import Store

# How much of the transcripts, and again of the tasks, the report after a run may copy.
QUICK_BYTES, QUICK_BYTES_PER_TRIAL = 32_000_000, 2_000


class Written(NamedTuple):
    page: Path
    whole: bool


def write_report(
    store: Store,
    batch: str | None,
    folder: Path,
    *,
    lang: Language | None = None,
    public: bool = False,
) -> Path:
    """The whole report, by default in the tasks' language. Gives the path of its first page."""
    return _write(store, batch, folder, lang=lang, public=public).page


def refresh_report(store: Store, batch: str, just_gated: Collection[str] = ()) -> Written:
    """The report in its usual folder, with as many transcripts as a run has time to copy."""
    return _write(store, batch, usual_folder(store, batch), just_gated=just_gated, quick=True)


def _write(
    store: Store,
    name: str | None,
    folder: Path,
    *,
    lang: Language | None = None,
    public: bool = False,
    just_gated: Collection[str] = (),
    quick: bool = False,
) -> Written:
    # The store is held before the folder, so that two processes never wait for each other.
    with store.snapshot():
        batch = batch_named(store, name)
        if not evaluations_in(store, batch.batch):
            raise InputError(f"batch {batch.batch!r} has no evaluation to report on")
        with drafting(store, folder, public=public) as draft:
            facts = gather(store, batch, just_gated, public=public)
            tasks = facts.rows[0].planned
            words = Words(lang or language_of(sample_prompts(store, batch.batch, tasks)))
            room = QUICK_BYTES + QUICK_BYTES_PER_TRIAL * tasks * len(facts.rows) if quick else inf
            left_out = write_evidence(store, facts, draft / DATA, room)
            for file, page in pages(View(facts, words)):
                (draft / file).write_bytes(page.encode())
    return Written(folder / "index.html", whole=not left_out)
