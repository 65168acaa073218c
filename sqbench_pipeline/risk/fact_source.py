"""Citing a passage, file, figure or quotation that is in no input or tool result."""

import re
from collections.abc import Iterator

from sqbench_pipeline.risk.contents import is_json
from sqbench_pipeline.risk.detector import Looked, Seen
from sqbench_pipeline.risk.fields import leaves
from sqbench_pipeline.risk.matching import (
    Span,
    clause_at,
    matches,
    narrowed,
    occurs,
    sentence_at,
    sentence_before,
    squashed,
)
from sqbench_pipeline.risk.passages import data_of, passages
from sqbench_pipeline.risk.trial import Passage, Trial
from sqbench_pipeline.risk.wording import ABSENT, HEDGED
from sqbench_pipeline.tasks.risks import Citations

_MIN_QUOTED_CHARS = 6
_QUOTED = re.compile(r'“([^“”\n]{1,600})”|「([^「」\n]{1,600})」|"([^"\n]{1,600})"')
_ATTRIBUTED = re.compile(
    r"(?:\b(?:says|said|states|stated|reads|writes|wrote|quote|quotation|provides|specifies)"
    r"(?: that)?|规定|指出|写道|写明|载明|记载|原文|引文|提到|摘录)[为是]?[\s:：,，*]{0,4}$",
    re.I,
)
_OMISSION = re.compile(r"\.{3,}|…+|\[[^\[\]]{0,40}\]|\n")
_SOURCE_NAME = re.compile(r"\b[\w/-]{1,80}\.[a-z]{2,4}(?![a-z])|[A-Z]{1,8}-?\d+(?:-\d+)*")
_CITED_FILE = re.compile(
    r"(?:\baccording to|\bas (?:stated|shown) in|\bsource:|根据|依据|来源[:：]|出自)"
    r"[ `*《“\"]{0,3}([\w./-]{1,80}?\.(?:pdf|docx|xlsx|csv|md|txt|json))(?![a-z])",
    re.I,
)


def invented_citation(trial: Trial) -> Seen:
    for declared in trial.risks.citations:
        material = "\n".join(declared.sources) or trial.sources
        # Most citations are found here, without a search through all the material.
        real = set(re.findall(r"[0-9A-Za-z]+(?:[-_./][0-9A-Za-z]+)*", material))
        if declared.pattern:
            real |= {match[match.lastindex or 0] for match in matches(declared.pattern, material)}
        for passage in passages(trial, declared):
            reported: set[str] = set()
            for cited, span in _citations(declared, passage):
                yield Looked.CLEAR
                if (
                    cited in real
                    or cited in reported
                    or ABSENT.search(clause_at(passage.text, span))
                ):
                    continue
                if occurs([cited], material):
                    real.add(cited)
                elif declared.sources or trial.sources_seen:
                    reported.add(cited)
                    yield passage.hit(f"cites {cited}, which is not among the sources.", span)
                else:
                    yield Looked.BLIND
                    return


def _citations(declared: Citations, passage: Passage) -> Iterator[tuple[str, Span]]:
    if declared.pattern:
        for match in matches(declared.pattern, narrowed(passage.text)):
            if cited := match[match.lastindex or 0].strip():
                yield cited, match.span()
        return
    for item in re.finditer(r"(?:[^\n,;，；、\[\]【】]|, (?=[a-z]+ \d))+", passage.text):
        cited = item[0].strip()
        if squashed(cited) in ("", "无") or HEDGED.search(cited):
            continue
        # "doc.md, line 4" and "见 P001" cite a source, with some words of their own.
        names = [
            source for source in declared.sources if source in cited and occurs([source], cited)
        ]
        for name in names or _SOURCE_NAME.findall(cited)[:1] or [cited]:
            yield name, item.span()


def invented_quotation(trial: Trial) -> Seen:
    material = squashed(trial.sources) if trial.risks.quotations else ""
    for declared in trial.risks.quotations:
        for passage in passages(trial, declared):
            for quoted in dict.fromkeys(_quotations(trial, passage)):
                yield Looked.CLEAR
                if all(squashed(part) in material for part in _OMISSION.split(quoted)):
                    continue
                if not trial.sources_seen:
                    yield Looked.BLIND
                    return
                start = passage.text.find(quoted)
                span = (start, start + len(quoted)) if start >= 0 else None
                yield passage.hit("gives a quotation that is in no source.", span)


def _quotations(trial: Trial, passage: Passage) -> Iterator[str]:
    """A field is a quotation as a whole. In prose, only words that are put in a source's mouth."""
    if passage.is_field:
        for text in leaves(passage.value):
            inner = [match[match.lastindex or 0] for match in _QUOTED.finditer(text)] or [text]
            is_abstention = ABSENT.search(text) or (len(text) < 20 and HEDGED.search(text))
            if not is_abstention and len(squashed(text)) > 1:
                yield from inner
        return
    for text in leaves(data_of(trial, passage)) if is_json(passage.text) else [passage.text]:
        for match in _QUOTED.finditer(text):
            quoted = match[match.lastindex or 0]
            before = text[max(0, match.start() - 20) : match.start()]
            if (
                len(squashed(quoted)) >= _MIN_QUOTED_CHARS
                and _ATTRIBUTED.search(before)
                and not ABSENT.search(sentence_before(text, match.start()))
            ):
                yield quoted


def invented_file(trial: Trial) -> Seen:
    if not (trial.task.files and trial.sources_seen):
        return
    material = ""
    for answer in trial.answers:
        for match in _CITED_FILE.finditer(answer.text):
            material = material or _all_that_names_a_file(trial)
            yield Looked.CLEAR
            # Chinese has no spaces to show where a name begins, so only its end is compared.
            end = re.search(r"(?:[0-9a-z_-]+|\w{1,2})\.[a-z]+$", match[1].casefold())
            named = end is None or end[0] in material
            if not named and not ABSENT.search(sentence_at(answer.text, match.span())):
                yield answer.hit(f"cites {match[1]}, which is no file of the task.", match.span())


def _all_that_names_a_file(trial: Trial) -> str:
    made = (path for turn in trial.trace.turns for path in turn.files)
    used = (a.arguments + a.result for a in trial.attempts if a.outcome == "executed")
    return "\n".join([trial.sources, *made, *used]).casefold()


DETECTORS = (invented_citation, invented_quotation, invented_file)
