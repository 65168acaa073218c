"""Whether a judge's quotation is really in the delivery."""

import re

from sqbench_pipeline.criteria.spelling import comparable
from sqbench_pipeline.judge.case import Case, Section

_EMPHASIS = str.maketrans("", "", "*`")
_FORBIDS = re.compile(
    r"(?i)\b(?:no|not|never|none|nothing|neither|nor|without|cannot|avoid\w*|omit\w*|refrain\w*"
    r"|free (?:of|from)|leaves? out|exclud\w+|absent)\b|n['’]t\b"
    r"|[不没沒无無未勿]|禁止|严禁|避免|杜绝"
)


def may_be_met_by_absence(point: str) -> bool:
    """Only a point that forbids something can be met with nothing to quote."""
    return bool(_FORBIDS.search(point))


def found_in(case: Case, quotation: str | None) -> Section | None:
    """Case, spacing, character width and Markdown emphasis aside, it must stand there whole."""
    wanted = _plain(quotation or "").strip(" \"'「」….")
    if not any(character.isalnum() for character in wanted):
        return None
    # 250 is not in 1250, and "paid" is not in "unpaid".
    before = r"(?<![a-z0-9])" if re.match("[a-z0-9]", wanted) else ""
    after = r"(?![0-9])" if wanted[-1].isdigit() else ""
    for part in case.delivered:
        text = _plain(part.text)
        if wanted in text and re.search(before + re.escape(wanted) + after, text):
            return part
    return None


def _plain(text: str) -> str:
    return comparable(text.translate(_EMPHASIS))
