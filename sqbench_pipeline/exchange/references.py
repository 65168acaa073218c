"""A REF: a report file, or a stored evaluation written MODEL@BATCH."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.gate.report import Report, read_report

if TYPE_CHECKING:
    from sqbench_pipeline.store.store import Store


def report_file(reference: str, root: Path) -> Path | None:
    """The file that it names, or None for a stored evaluation. An existing file wins."""
    path = root / reference
    return None if "@" in reference and not os.path.isfile(path) else path  # noqa: PTH113 (never raises)


def referenced_report(reference: str, root: Path, store: "Store | None" = None) -> Report:
    """A file is read without loading the store's libraries."""
    if path := report_file(reference, root):
        if not os.path.lexists(path):
            raise InputError("no such report file, and not of the form MODEL@BATCH", file=reference)
        return read_report(path)

    from sqbench_pipeline.exchange.gate_report import stored_report
    from sqbench_pipeline.store.store import Store

    try:
        return stored_report(store or Store.at(root.absolute()), reference)
    except InputError as error:
        if type(error) is InputError and reference.lower().endswith(".json"):
            raise InputError(f"no such report file, and {error}", file=reference) from None
        raise
