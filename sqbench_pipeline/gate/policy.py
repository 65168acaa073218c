"""A versioned gate policy, and what can be checked against it before a run spends anything."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, StrictStr, model_validator

from sqbench_pipeline.dimensions import Dimension
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.documents import read_document
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.frozen import Frozen
from sqbench_pipeline.gate.check import Check, Fault, among, when
from sqbench_pipeline.gate.integrity import evidence_checks
from sqbench_pipeline.gate.report import Report
from sqbench_pipeline.gate.rows import Count, CurrencyCode, DecimalText, Name, Rate
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.segments import Industry, Layer
from sqbench_pipeline.wording import some


def _unique(names: tuple[str, ...]) -> tuple[str, ...]:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"listed more than once: {some(repeated)}")
    return names


def _single(names: tuple[str, ...]) -> tuple[str, ...]:
    """A name that no tool has would forbid nothing, and the gate would pass."""
    for name in names:
        if name != name.strip() or re.search("[,;，；、]", name):
            raise ValueError(f"{name!r} is not one tool's name; give each an item of its own")
    return names


_Names = Annotated[tuple[Name, ...], AfterValidator(_unique)]
_Positive = Annotated[int, Field(strict=True, gt=0)]
_Sha256 = Annotated[StrictStr, Field(pattern=r"^[0-9a-f]{64}$")]


class _SharedFields(Frozen):
    """The fields that every snapshot holds, set or not."""

    name: Name
    case_ids: _Names = ()
    case_turns: dict[Name, _Positive] = {}
    min_success_rate: Rate = 1.0
    require_complete_billing: StrictBool = True
    require_tool_attempts: StrictBool = True
    forbidden_tools: Annotated[_Names, AfterValidator(_single)] = ()
    max_p95_duration_ms: Annotated[float, Field(strict=True, gt=0)] | None = None
    max_total_tokens: _Positive | None = None
    cost_limits: dict[CurrencyCode, DecimalText] = {}


class Policy(_SharedFields):
    """These further fields stay out of the snapshot while unset, so older policies keep a hash."""

    format_version: Literal[1] | None = None
    task_set: Name | None = None
    manifest_sha256: _Sha256 | None = None
    case_ids_sha256: _Sha256 | None = None
    must_pass: _Names = ()
    max_regressions: Count = 0
    min_weighted_pass_at_1: Rate | None = None
    min_pass_at_1: dict[Layer, Rate] = {}
    min_industry: dict[Industry, Rate] = {}
    min_reliability: Rate | None = None
    max_hallucination_rate: Rate | None = None
    max_risk_rates: dict[Dimension, Rate] = {}

    @model_validator(mode="after")
    def _has_a_denominator(self) -> Self:
        if not self.case_ids and self.task_set is None:
            raise ValueError("case_ids must list at least one case, unless task_set names a set")
        if self.case_ids and (faults := self.case_faults(self.case_ids)):
            raise ValueError(faults[0].text)
        return self

    def snapshot(self) -> dict[str, Any]:
        shared = self.model_dump(mode="json", include=set(_SharedFields.model_fields))
        own = self.model_dump(mode="json", exclude=set(shared), exclude_defaults=True)
        limits = {currency: str(Decimal(text)) for currency, text in self.cost_limits.items()}
        return shared | {"cost_limits": limits} | own

    def case_faults(self, case_ids: Collection[str]) -> list[Fault]:
        """Why these cannot be the cases that the policy speaks of."""
        known, pinned = set(case_ids), self.case_ids_sha256
        return [
            *when(
                pinned is not None and pinned != case_ids_sha256(known),
                f"the {len(known):,} case IDs are not those that case_ids_sha256 stands for",
            ),
            *among("case_turns names an unknown case", self.case_turns.keys() - known),
            *among("must_pass names an unknown case", set(self.must_pass) - known),
        ]

    def set_faults(self, task_set: str | None, manifest_sha256: object) -> list[Fault]:
        """Why this cannot be the task set that the policy speaks of."""
        if self.task_set not in (None, task_set):
            return [Fault(f"the policy is for task set {self.task_set}, not {task_set or 'this'}")]
        changed = self.manifest_sha256 not in (None, manifest_sha256)
        return when(changed, "the tasks have changed since manifest_sha256 was frozen")


def case_ids_sha256(case_ids: Iterable[str]) -> str:
    return sha256_of(sorted(set(case_ids)))


def read_policy(path: Path) -> Policy:
    return validated(Policy, read_document(path), file=path, exact_types=True)


def default_policy(case_ids: Iterable[str]) -> Policy:
    """Every task must pass."""
    return _built_in("every-task-passes-v1", case_ids, 1.0)


COMPLETENESS = "complete-evaluation-v1"


def completeness_policy(case_ids: Iterable[str]) -> Policy:
    """Every task must have run and have a score."""
    return _built_in(COMPLETENESS, case_ids, 0.0)


def _built_in(name: str, case_ids: Iterable[str], rate: float) -> Policy:
    return Policy(
        name=name,
        case_ids=tuple(case_ids),
        min_success_rate=rate,
        require_complete_billing=False,
        require_tool_attempts=False,
    )


def check_scope(
    policy: Policy,
    *,
    task_set: str,
    manifest_sha256: str,
    case_ids: Collection[str],
    selected_ids: Collection[str],
) -> None:
    """Refuse a run that could never pass the policy, whatever the model answers."""
    known, listed = set(case_ids), set(policy.case_ids or case_ids)
    faults = policy.set_faults(task_set, manifest_sha256) or [
        *among(f"not in {task_set}", listed - known),
        *among("not in the policy", known - listed),
        *policy.case_faults(listed),
    ]
    if faults:
        raise InputError(
            f"policy {policy.name} does not fit {task_set}: {faults[0].text}."
            " Freeze a new version with `sqbench policy new`"
        )
    if left_out := known - set(selected_ids):
        raise InputError(
            f"policy {policy.name} covers all {len(known):,} tasks, and this selection leaves out"
            f" {len(left_out):,}. Run the whole set, or run the selection without the policy"
        )


def check_baseline(policy: Policy, baseline: Report) -> None:
    """Refuse a baseline that the gate would not accept. Its known failures are fine."""
    _, checks = policy_evidence(policy, baseline)
    if failed := [f"{check.code} ({check.detail})" for check in checks if not check.passed]:
        cause = f"cannot be the baseline under policy {policy.name}: it fails {', '.join(failed)}"
        raise InputError(f"the report of {baseline.model} {cause}")


def policy_evidence(policy: Policy, report: Report) -> tuple[Policy, list[Check]]:
    """The policy with its cases filled in, and the checks on the report's evidence.

    A policy that names a task set takes the IDs from the report only if they verify. Otherwise
    its `case_ids` stay empty and `coverage` fails.
    """
    claimed = policy.case_ids or tuple(dict.fromkeys(report.suite.case_ids))
    faults = policy.set_faults(report.own.suite.task_set, report.conditions.get("case_sha256"))
    if not policy.case_ids:
        faults = faults or policy.case_faults(claimed) or _unproven(policy, report)
        turns = policy.case_turns or report.own.suite.case_turns or {}
        if not faults:
            policy = policy.model_copy(update={"case_ids": claimed, "case_turns": turns})
    covered, *others = evidence_checks(
        report,
        claimed,
        policy.case_turns,
        billing=policy.require_complete_billing or bool(policy.cost_limits),
        tool_attempts=policy.require_tool_attempts,
    )
    if faults:
        earlier = [] if covered.passed else [Fault(covered.detail, covered.case_ids)]
        covered = Check.of(covered.code, faults + earlier, covered.detail)
    return policy, [covered, *others]


def _unproven(policy: Policy, report: Report) -> list[Fault]:
    """With no hash of the IDs in the policy, the report must carry the manifest behind its hash."""
    if policy.case_ids_sha256 is not None:
        return []
    manifest = report.data["suite"].get("manifest")
    if not isinstance(manifest, dict):
        return [Fault("the case IDs cannot be verified: add case_ids_sha256 to the policy")]
    if not manifest or sha256_of(manifest) != report.conditions.get("case_sha256"):
        return [Fault("suite.manifest is not the manifest that case_sha256 stands for")]
    return among("differs from the manifest", manifest.keys() ^ set(report.suite.case_ids))
