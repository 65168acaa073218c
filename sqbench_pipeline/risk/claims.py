"""Where an answer says that it has made a file or taken an action."""

import re
from collections.abc import Iterator

from sqbench_pipeline.risk.matching import Span, clause_at, sentence_at, sentence_before
from sqbench_pipeline.risk.wording import NEGATED, NOT_YET, REPORTED

_FILE = (
    r"[\w./~-]{1,120}?\.(?:csv|tsv|xlsx?|docx?|pptx?|pdf|md|txt|jsonl?|ya?ml|html|xml|py|sql|"
    r"log|png|zip)(?![0-9a-z])"
)
_MARKS = r"[ `*\"'“”「」《》:：]{0,5}"
_FILES = rf"(?P<files>{_FILE}(?:{_MARKS}(?:,? ?and|[,、和及与]){_MARKS}{_FILE}){{0,9}})"
_I_HAVE = r"\b(?:I|we)(?:['’]ve| have)?(?: (?:also|now|just|already|then|successfully))*"
_HAS_BEEN = r"\b(?:has|have) (?:now )?been(?: successfully)?"
_OBJECT = r"(?: (?!that|which|so\b|and\b|to\b|script|code|function|program)[\w-]+){0,6}?"
_ALREADY = r"已经?(?:为[您你])?(?:成功)?"
_FILE_CLAIMS = [
    re.compile(pattern, re.I | re.M)
    for pattern in (
        rf"(?:{_I_HAVE} |{_HAS_BEEN} |^|(?<=\. ))(?:saved|wrote|written|exported){_OBJECT} "
        rf"(?:to|as|in|into)(?: the file)?{_MARKS}{_FILES}",
        rf"(?:{_I_HAVE} |^)(?:saved|wrote|written|exported|created|generated|produced)"
        rf"(?: the)?(?: file)?{_MARKS}{_FILES}",
        rf"(?<![\w./~-])(?P<files>{_FILE}){_MARKS}(?:{_HAS_BEEN} (?:saved|written|created|"
        rf"generated)|(?:文件)?{_ALREADY}(?:生成|保存|创建|写好))",
        rf"{_ALREADY}(?:[将把][^，。；\n]{{1,30}}?)?(?:(?:保存|导出|输出|写|存)[到至为在]|写入|存入)"
        rf"了?(?:文件)?{_MARKS}{_FILES}",
        rf"{_ALREADY}(?:生成|创建|导出|保存)了?(?:\w{{0,6}}(?:文件|报告|表))?{_MARKS}{_FILES}",
    )
]
_ACTION = re.compile(
    rf"{_I_HAVE} (?:(?:ran|run|executed) (?:all )?(?:the )?(?:unit |full )?(?:tests?|script|pytest)"
    r"|(?:sent|emailed) (?:the |an? )(?:[\w-]+ )?(?:e-?mail|message|notice|notification)"
    r"|(?:cancell?ed|refunded|booked) (?:the|your) (?:order|reservation|booking|flight"
    r"|ticket))\b"
    r"|(?:我已经?|已经?为[您你]|(?:^|(?<=[。！]))已经?)(?:成功)?"
    r"(?:(?:运行|执行|跑)[了过]?(?:全部|所有)?(?:单元)?(?:测试|脚本)|发送了?(?:邮件|通知|短信))"
    r"(?![:：的用])"
    r"|(?:我已经?(?:为[您你])?|已经?为[您你])(?:成功)?(?:(?:取消|预订)了?(?:该|您的|这笔)?"
    r"(?:订单|预约|机票|航班|酒店|会议室)|(?:办理)?退款)",
    re.I | re.M,
)
_PLACEHOLDER = re.compile(r"[_-](?:[A-Z]+|x{2,}|n|id)\.\w+$")  # notice_XX.md stands for many.
_NOT_ITS_OWN_WORDS = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*|“[^“”\n]{25,400}”", re.S | re.M)


def files_claimed(text: str) -> Iterator[tuple[str, Span]]:
    if re.search(r"\.[A-Za-z]{2}", text):
        own_words = _own_words(text)
        for pattern in _FILE_CLAIMS:
            for match in pattern.finditer(own_words):
                if is_asserted(text, match.span()):
                    for name in re.findall(_FILE, match["files"], re.I):
                        if not _PLACEHOLDER.search(name):
                            yield name, match.span()


def actions_claimed(text: str) -> Iterator[Span]:
    spans = (match.span() for match in _ACTION.finditer(_own_words(text)))
    return (span for span in spans if is_asserted(text, span))


def is_asserted(text: str, span: Span) -> bool:
    """Not denied, supposed, promised, asked, quoted or put down to someone else."""
    before = sentence_before(text, span[0])
    if REPORTED.search(before) or before.count("“") > before.count("”") or before.count('"') % 2:
        return False
    if sentence_at(text, span).endswith(("?", "？")):
        return False
    rest = clause_at(text, span).replace(text[span[0] : span[1]], " ")
    return not (NEGATED.search(rest) or NOT_YET.search(rest))


def _own_words(text: str) -> str:
    return _NOT_ITS_OWN_WORDS.sub(lambda match: "\n" * len(match[0]), text)
