"""The Markdown and LaTeX that models put around an answer, which is no part of it."""

import re

_BRACED = r"(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+"
BOX = re.compile(rf"\\boxed\{{({_BRACED})\}}")

_OTHER_BOXES = {
    **dict.fromkeys((r"\boxed {", r"\fbox{", "<answer>", "<|begin_of_box|>"), r"\boxed{"),
    **dict.fromkeys(("</answer>", "<|end_of_box|>"), "}"),
}
_FONT = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:bf|it|rm|sf)|mbox) ?\{([^{}]*+)\}")
_SYMBOLS = {
    **{rf"\{mark}": mark for mark in "%$_&#"},
    **dict.fromkeys((r"\,", r"\;", r"\ "), " "),
    **dict.fromkeys((r"\!", r"\(", r"\)", r"\[", r"\]"), ""),
    "{,}": ",",
    r"\times": "×",
    r"\cdot": "·",
}
_STRONG = re.compile(r"\*\*(?:(?<!\d\*\*)|(?!\d))|`")  # 2**3 is a power.
_ITALIC = re.compile(r"\*(?<![0-9A-Za-z)]\*)([^\s*](?:[^*\n]{0,200}[^\s*])?)\*(?![0-9A-Za-z(])")


def one_kind_of_box(text: str) -> str:
    r"""With every way of marking the final answer written as `\boxed{…}`."""
    if "<" in text or "box" in text:
        for written, box in _OTHER_BOXES.items():
            text = text.replace(written, box)
    return text


def without_latex(text: str) -> str:
    """Without fonts, spacing commands, escapes and the marks around a formula. Boxes stay."""
    if "\\" in text or "{,}" in text:
        text = _FONT.sub(r"\1", _FONT.sub(r"\1", text.replace(r" \text{ ", r"\text{ ")))
        for command, meaning in _SYMBOLS.items():
            text = text.replace(command, meaning)
    return text


def without_emphasis(text: str) -> str:
    if "*" in text or "`" in text:
        text = _ITALIC.sub(r"\1", _STRONG.sub("", text))
    return text
