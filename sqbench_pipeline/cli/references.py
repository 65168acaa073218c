"""A REF on the command line, which is read from the working folder."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqbench_pipeline.gate.report import Report


def file_of(reference: str) -> Path | None:
    from sqbench_pipeline.exchange.references import report_file

    return report_file(reference, Path())


def report_of(reference: str) -> "Report":
    from sqbench_pipeline.exchange.references import referenced_report

    return referenced_report(reference, Path())
