"""Is all spending measured, and is every tool request on record?"""

from collections.abc import Collection

from sqbench_pipeline.gate.check import Fault, among
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.totals import unmeasured_flags, unmeasured_rows


def billing(report: Report) -> list[Fault]:
    return [
        *among("unknown cost or usage", (case for case, _ in unmeasured_rows(report))),
        *(Fault(f"{flag} is not false") for flag in unmeasured_flags(report)),
    ]


def tool_evidence(report: Report) -> list[Fault]:
    unrecorded = (
        case
        for case, row in report.rows_and_turns
        if row.tool_attempts is None and not row.placeholder
    )
    return among("tool attempts were not recorded", unrecorded)


def forbidden_tools(report: Report, forbidden: Collection[str]) -> list[Fault]:
    """A request counts even if it was refused or failed."""
    users: dict[str, list[str]] = {name: [] for name in forbidden}
    for case, row in report.rows_and_turns if forbidden else ():
        results = (result.name for result in row.tool_results or ())
        for name in (*(row.tool_attempts or ()), *row.tool_calls, *results):
            if name in users:
                users[name].append(case)
    return [fault for name, cases in users.items() for fault in among(f"{name} requested", cases)]
