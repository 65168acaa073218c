"""Numbers as people and models write them, read exactly."""

import re
import unicodedata
from collections import deque
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from sqbench_pipeline.criteria.markup import without_latex
from sqbench_pipeline.criteria.spelling import narrow, numbers_apart

MAX_DIGITS = 1000

_POWERS = {"百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8}
_POWERS |= {"k": 3, "m": 6, "b": 9}
_POWERS |= {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALES: dict[str, int] = {name: 10**power for name, power in _POWERS.items()}
_CHINESE_SCALE = r"(?:[百千]?[万萬][亿億]?|[百千]?[亿億]|千(?![克米瓦卡帕焦字伏赫])|百(?![分帕]))"
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥￥₹]|USD|CNY|RMB|EUR|GBP|JPY|HKD|Rs)"
_DECIMAL = r"(?:\d++(?:\.\d++)?|\.\d++)"
_TOKEN = re.compile(
    rf"""(?=[-–\d.$€£¥￥₹负零百A-Z\[^√π\\]|neg|min)(?:
      (?P<other>                                          # digits that are no quantity
          \d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d) | \d\d?[-/]\d\d?[-/]\d{{4}}(?!\d)
        | (?:\d{{4}}\ ?年\ ?)?\d\d?\ ?月\ ?\d\d?\ ?[日号] | \d{{4}}\ ?年\ ?\d\d?\ ?月
        | \d\d?(?::\d\d)++(?!\d) | \d++(?:\.\d++){{2,}}+
        | (?<=[A-Za-z])-?\d++(?:[-.]\d++)*+ | (?<=[A-Za-z0-9]_)\d++ | \^\{{?-?\d++
        | \d*+(?:√|\\sqrt\{{)\d++(?:\}}?/\d++)? | (?:\d++\ ?)?(?:π|\\pi\b)(?:/\d++)?
        | \\[dt]?frac(?:\{{(?:[^{{}}]++|\{{[^{{}}]*+\}})*+\}}){{2}}
        | (?<=[^:=是为\n])(?<![:=]\ )(?<!is\ )\[\^?\d{{1,3}}\]
      )
    | (?P<minus>(?<![0-9A-Za-z)%-])[-–]|负|零下|\b(?:negative|minus)\ (?<![\d)]\ minus\ ))?
      (?:(?P<currency>{_CURRENCY})\ ?(?P<inner_minus>-)?)? (?P<hundredths>百分之)?
      (?: (?:(?P<whole>\d++)\ )?(?P<over>\d++)\ ?/\ ?(?P<under>\d++)(?![.,]\d)
        | (?P<base>\d++)\^\{{?(?P<power>-?\d++)\}}?
        | (?P<compound>(?:{_DECIMAL}{_CHINESE_SCALE}){{1,6}}\d++(?!\.\d){_CHINESE_SCALE}?)
        | (?P<digits>(?<!\d,)\d++(?:[.\ ]\d{{3}}){{0,4}}(?P<decimal_comma>,)\d\d?(?!\d|[,.]\d)
                     | [1-9]\d{{0,2}}(?:(?:,\d\d){{0,4}}(?:[,']\d{{3}}(?!\d))++
                                        |(?:\ \d{{3}}(?!\d))++)
                     (?:\.\d++)?
                     | \d++(?:\.\d++)? | (?<![\w.])\.\d++)
          (?:(?:[eE]|\ ?[x×*·]\ ?10\^\{{?)(?P<exponent>[-+]?\d++)\}}?)?
          (?:\ ?(?P<scale>{_CHINESE_SCALE}|(?i:thousand|[mb]illion|trillion)\b)
            |(?P<letter>(?:k|(?(currency)[KMB]|(?!)))\b))?
      )
      (?P<percent>\ ?(?:%|per\ ?cent\b))?
    )""",
    re.VERBOSE | re.ASCII,
)
_PART = re.compile(rf"({_DECIMAL})(\D*)")
_NO_SEPARATORS = str.maketrans("", "", ", '")
_FRAC = re.compile(r"\\[dt]?frac ?(?:\{ ?(-?\d++) ?\}|(\d)) ?(?:\{ ?(\d++) ?\}|(\d))")
_PARTS_OF = re.compile(r"(?<!\d)(\d++) ?分之 ?(\d++)")
_RAISED = re.compile("[⁻⁰¹²³⁴-⁹]++|[¼-¾⅐-⅞]")
_DENIAL = re.compile(r"(?:\bnot|n't|rather than|instead of|不是|而非|并非|不等于|≠|!=)[ *]*$")
_TAIL = 2000


class Numeral(NamedTuple):
    """`value` is as written, so 12 for 12%. None for a code such as 007, or past the limits."""

    text: str
    value: Fraction | None
    percent: bool = False

    @property
    def quantity(self) -> Fraction | None:
        return self.value / 100 if self.percent and self.value is not None else self.value


def plain(text: str) -> str:
    """The text with every number in the one spelling that the reader knows."""
    if not text.isascii():
        text = _RAISED.sub(_lowered, narrow(numbers_apart(text)))
        if "分之" in text:
            text = _PARTS_OF.sub(r"\2/\1", text)
    text = without_latex(text)
    return _FRAC.sub(_slashed, text) if "\\" in text else text


def whole_number(text: str) -> Numeral | None:
    """The number, if the text is one number and nothing else."""
    token = _TOKEN.fullmatch(plain(text).strip().removeprefix("+"))
    return numeral(token) if token and not token["other"] else None


def last_numbers(text: str) -> list[re.Match[str]]:
    """The last two numbers that a `plain` text asserts: "17, not 18" asserts one."""
    if len(text) > _TAIL:
        found = _last_two(text, len(text) - _TAIL)
        # A number at the cut may be half of one.
        if found and found[-1].start() > len(text) - _TAIL // 2:
            return found
    return _last_two(text, 0)


def numeral(token: re.Match[str]) -> Numeral:
    value = _magnitude(token) if len(token[0]) <= MAX_DIGITS else None
    if value and (token["minus"] or token["inner_minus"]):
        value = -value
    return Numeral(token[0], value, bool(token["percent"] or token["hundredths"]))


def _last_two(text: str, start: int) -> list[re.Match[str]]:
    recent = deque((t for t in _TOKEN.finditer(text, start) if t.lastgroup != "other"), maxlen=20)
    found: list[re.Match[str]] = []
    while recent and len(found) < 2:
        token = recent.pop()
        if not _DENIAL.search(text, max(0, token.start() - 14), token.start()):
            found.append(token)
    return found[::-1]


def _magnitude(token: re.Match[str]) -> Fraction | None:
    if digits := token["digits"]:
        exponent = int(token["exponent"] or 0)
        if (digits[0] == "0" and digits[1:2].isdigit()) or abs(exponent) > MAX_DIGITS:
            return None
        if digits.isdigit() and not exponent:
            value = Fraction(int(digits))
        else:
            if token["decimal_comma"]:
                digits = digits.replace(".", "").replace(",", ".")
            value = Fraction(Decimal(f"{digits.translate(_NO_SEPARATORS)}e{exponent}"))
        scale = token["scale"] or token["letter"]
        return value * _scale(scale) if scale else value
    if token["compound"]:
        return _compound(token["compound"])
    if token["base"]:
        base, power = int(token["base"]), int(token["power"])
        small = base and abs(power) * len(token["base"]) <= MAX_DIGITS
        return Fraction(base) ** power if small else None
    under = int(token["under"])
    return int(token["whole"] or 0) + Fraction(int(token["over"]), under) if under else None


def _scale(name: str) -> int:
    if name.isascii():
        return _SCALES[name.lower()]
    return _SCALES[name[0]] * (_scale(name[1:]) if name[1:] else 1)


def _compound(text: str) -> Fraction:
    """1亿2000万 and 3千5百万, and the spoken 3万5 for 35,000."""
    total, scale = Fraction(0), 1
    for digits, name in _PART.findall(text):
        if not name and len(digits) == 1:
            return total + Fraction(int(digits) * scale, 10)
        part = Fraction(Decimal(digits))
        for character in name:
            scale = _SCALES[character]
            smaller = total % scale
            total, part = total - smaller, (smaller + part) * scale
        total += part
    return total


def _lowered(raised: re.Match[str]) -> str:
    text = unicodedata.normalize("NFKC", raised[0]).replace("−", "-")
    return _after_a_whole(raised, text.replace("⁄", "/")) if "⁄" in text else f"^{text}"


def _slashed(frac: re.Match[str]) -> str:
    return _after_a_whole(frac, f"{frac[1] or frac[2]}/{frac[3] or frac[4]}")


def _after_a_whole(match: re.Match[str], fraction: str) -> str:
    before = match.string[match.start() - 1 : match.start()]
    return f" {fraction}" if before.isdigit() else fraction
