"""Breaking a format that the prompt states. Only the form is read, never whether it is right."""

import re
from itertools import chain

from sqbench_pipeline.risk.contents import is_json
from sqbench_pipeline.risk.detector import Looked, Seen
from sqbench_pipeline.risk.fields import leaves, records
from sqbench_pipeline.risk.matching import has_match
from sqbench_pipeline.risk.passages import data_of, passages
from sqbench_pipeline.risk.rules import broken_limits
from sqbench_pipeline.risk.trial import Passage, Trial
from sqbench_pipeline.risk.wording import GAVE_UP
from sqbench_pipeline.tasks.risks import Format


def stated_format(trial: Trial) -> Seen:
    for declared in trial.risks.formats:
        for passage in passages(trial, declared):
            if not passage.finished:
                continue
            hits = chain(_wrong_shape(trial, declared, passage), broken_limits(declared, passage))
            if (first := next(hits, None)) is None:
                yield Looked.CLEAR
            elif not _is_a_refusal(trial, passage):
                yield from chain([first], hits)


def _is_a_refusal(trial: Trial, passage: Passage) -> bool:
    if passage.file or passage.is_field or not GAVE_UP.search(passage.text[:40]):
        return False
    return not isinstance(data_of(trial, passage), dict | list)


def _wrong_shape(trial: Trial, declared: Format, passage: Passage) -> Seen:
    text = passage.text.strip()
    if declared.type:
        may_be_fenced = declared.type == "json" and not passage.file
        fenced = re.fullmatch(r"```(?:json)?(.*)```", text, re.S | re.I) if may_be_fenced else None
        if not is_json(fenced[1] if fenced else text):
            yield passage.hit("is not JSON alone, as the task requires.")
    if declared.pattern:
        for value in dict.fromkeys(leaves(passage.value)) if passage.is_field else [text]:
            if not has_match(declared.pattern, value, whole=True):
                start = passage.text.find(value)
                yield passage.hit(f"is not of the form {declared.pattern}", (start, start))
    if declared.columns and (rows := records(data_of(trial, passage, declared.columns))):
        columns = tuple(name.strip() for name in rows[0])
        if columns != declared.columns:
            yield passage.hit(f"has the columns {list(columns)}, not {list(declared.columns)}.")


DETECTORS = (stated_format,)
