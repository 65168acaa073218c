"""A REF on the command line: a report file, or a stored evaluation written MODEL@BATCH."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sqbench_pipeline.errors import InputError

if TYPE_CHECKING:
    from sqbench_pipeline.gate.report import Report


def file_of(reference: str) -> Path | None:
    """The report file that it names, or None for a stored evaluation. An existing file wins."""
    path = Path(reference)
    stored = "@" in path.name and path.suffix.lower() != ".json"
    return None if stored and not os.path.isfile(path) else path  # noqa: PTH113 (never raises)


def report_of(reference: str) -> "Report":
    from sqbench_pipeline.gate.report import read_report

    if path := file_of(reference):
        if not os.path.lexists(path):
            raise InputError("no such report file, and not of the form MODEL@BATCH", file=reference)
        return read_report(path)

    from sqbench_pipeline.exchange.gate_report import stored_report
    from sqbench_pipeline.store.store import Store

    return stored_report(Store.at(Path.cwd()), reference)
