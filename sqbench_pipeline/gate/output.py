"""A verdict as JSON, Markdown and JUnit XML."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.saving import check_targets, save_texts
from sqbench_pipeline.gate.check import Check
from sqbench_pipeline.gate.markdown import escaped, table
from sqbench_pipeline.gate.verdict import Verdict
from sqbench_pipeline.wording import printable

_SUFFIXES = (".json", ".md", ".xml")


def verdict_paths(stem: Path, inputs: Sequence[Path] = ()) -> list[Path]:
    """STEM.json, .md and .xml, if they may be written. `verdict.json` means `verdict`."""
    if stem.name in ("", ".."):
        raise InputError("is a folder; add a name for the verdict's files", file=stem)
    name = stem.stem if stem.suffix.lower() in _SUFFIXES else stem.name
    paths = [stem.with_name(name + suffix) for suffix in _SUFFIXES]
    check_targets([stem, *paths], inputs)
    return paths


def write_verdict(verdict: Verdict, stem: Path | None, inputs: Sequence[Path]) -> list[Path]:
    """Write the three files, unless `stem` is None, and add to GitHub's job summary, if any."""
    paths = [] if stem is None else verdict_paths(stem, inputs)
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if not (paths or summary):
        return []
    data = verdict.as_json()
    page = _markdown(verdict, data)
    if summary:
        check_targets([Path(summary)], [*inputs, *paths])
        _append(Path(summary), "")  # fail now, while nothing has been written
    if paths:
        document = json.dumps(data, ensure_ascii=False, indent=2) + "\n"
        xml = junit_xml({f"{verdict.report.model} under {verdict.policy.name}": verdict.checks})
        save_texts(dict(zip(paths, (document, page, xml), strict=True)), inputs)
    if summary:
        _append(Path(summary), f"\n{page}")
    return paths


def _append(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        cause = f"GITHUB_STEP_SUMMARY cannot be written: {error.strerror}"
        raise InputError(cause, file=path) from None


def headline(verdict: Verdict) -> str:
    report = verdict.report
    who = report.model + (" (baseline script)" if report.own.kind == "baseline" else "")
    if str(report.conditions.get("scorer_version")).endswith("+no-judge"):
        who += " (no judge)"
    return f"Gate {'passed' if verdict.passed else 'failed'}: {who} under {verdict.policy.name}"


def check_rows(checks: Sequence[Check]) -> list[tuple[str, str, str]]:
    """Code, result and detail, with the failures first."""
    ordered = sorted(checks, key=lambda check: check.passed)
    return [(c.code, "pass" if c.passed else "FAIL", c.detail) for c in ordered]


def figure_rows(verdict: Verdict) -> list[tuple[str, str]]:
    metrics = verdict.metrics
    costs = ", ".join(f"{amount} {code}" for code, amount in metrics["estimated_costs"].items())
    partial = "" if metrics["costs_complete"] else " (known part only)"
    counted = f"{metrics['passed']} of {metrics['planned']}" if metrics["planned"] else "unknown"
    times = [(rank, metrics[f"{rank}_case_duration_ms"]) for rank in ("p50", "p95")]
    return [
        ("Passed", counted),
        ("Executed", str(metrics["executed"])),
        *((f"Case time, {r}", "unknown" if ms is None else f"{ms:,.0f} ms") for r, ms in times),
        ("Tokens", f"{metrics['total_tokens']:,}{'' if verdict.tokens_complete else partial}"),
        ("Estimated cost", costs + partial if costs else "unknown" if partial else "none"),
    ]


def _markdown(verdict: Verdict, data: Mapping[str, Any]) -> str:
    keys = ["gate_version", "scorer_version", "report_ts"]
    keys += ["policy_sha256", "report_sha256", "baseline_sha256"]
    return "\n".join(
        (
            f"## {escaped(headline(verdict))}\n",
            table(("Check", "Result", "Detail"), check_rows(verdict.checks)),
            table(("Figure", "Value"), figure_rows(verdict)),
            table(("Record", "Value"), [(key, str(data[key])) for key in keys if data[key]]),
        )
    )


def junit_xml(suites: Mapping[str, Sequence[Check]]) -> str:
    """One test suite per name and one test case per check. A failure lists every offender."""
    every = [check for checks in suites.values() for check in checks]
    root = ElementTree.Element("testsuites", _counts("sqbench", every))
    for name, checks in suites.items():
        suite = ElementTree.SubElement(root, "testsuite", _counts(name, checks))
        for check in checks:
            names = {"classname": printable(name), "name": printable(check.code)}
            case = ElementTree.SubElement(suite, "testcase", names)
            if not check.passed:
                failure = ElementTree.SubElement(case, "failure", message=printable(check.detail))
                failure.text = printable("\n".join((check.detail, *check.case_ids)))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _counts(name: str, checks: Sequence[Check]) -> dict[str, str]:
    failures = str(sum(not check.passed for check in checks))
    return {"name": printable(name), "tests": str(len(checks)), "failures": failures, "errors": "0"}
