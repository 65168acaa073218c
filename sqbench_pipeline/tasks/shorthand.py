"""`prompt`, `expected`, `criterion` and options, written out as turns with criteria."""

import re
from pathlib import Path
from typing import Any

from sqbench_pipeline.criteria.registry import KINDS, kind_of
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.scalars import TypedFloat, as_typed
from sqbench_pipeline.files.validation import did_you_mean, shown, unknown_field
from sqbench_pipeline.tasks.vocabulary import OPTIONS, is_sentence, our_value

_GRADING = ("criteria", "expected", "criterion", "rubric", "tolerance")
_TURN = frozenset(("prompt", "options", *_GRADING, *OPTIONS))
_LETTERED = frozenset(("options", *OPTIONS))
_BY_RUBRIC = ("judge", "review")


def take_turns(spec: dict[str, Any], folder: Path) -> list[dict[str, Any]]:
    """Remove the fields that describe turns. Criteria beside `turns` belong to the last one."""
    if "turns" not in spec:
        return [_turn(spec, folder)]
    turns = spec.pop("turns")
    if "prompt" in spec or not isinstance(turns, list) or not turns:
        raise InputError("give either `prompt`, or `turns` as a list of {prompt, criteria}")
    built = []
    for index, turn in enumerate(turns):
        fields = dict(turn) if isinstance(turn, dict) else {"prompt": turn}
        if "expected" in fields:
            fields["expected"] = as_typed(turn, "expected")
        try:
            if unknown := sorted(fields.keys() - _TURN):
                raise InputError(unknown_field(unknown[0], ("prompt", *_GRADING)))
            built.append(_turn(fields, folder))
        except InputError as error:
            raise InputError(f"turns[{index}]: {error}") from None
    built[-1]["criteria"] += _criteria(spec, {}, folder)
    return built


def _turn(spec: dict[str, Any], folder: Path) -> dict[str, Any]:
    prompt = spec.pop("prompt", None)
    if not isinstance(prompt, str):
        prompt = as_typed([prompt], 0)
    if not isinstance(prompt, str) or not prompt.strip():
        raise InputError(f"prompt: should be text, but is {shown(prompt) if prompt else 'blank'}")
    options = {} if _LETTERED.isdisjoint(spec) else take_options(spec)
    if options:
        prompt = "\n".join([prompt.rstrip(), "", *(f"{k}. {v}" for k, v in options.items())])
    return {"prompt": prompt, "criteria": _criteria(spec, options, folder)}


def take_options(spec: dict[str, Any]) -> dict[str, str]:
    given = spec.pop("options", {})
    if isinstance(given, str):
        given = (
            given.splitlines()
            if "\n" in given
            else re.split(r"(?<!\s)\s++(?=[B-J][.、)．])", given)
        )
    if isinstance(given, list) and 2 <= len(given) <= len(OPTIONS):
        given = dict(zip(OPTIONS, given, strict=False))
    if not isinstance(given, dict) or given.keys() - set(OPTIONS):
        raise InputError("options: should be a list of 2 to 10 texts")
    given = given | {letter: spec.pop(letter) for letter in OPTIONS if letter in spec}
    texts = {letter: str(as_typed(given, letter)).strip() for letter in sorted(given)}
    labelled = {k: re.sub(rf"^\(?{k}[.、)．:：]\s*", "", text) for k, text in texts.items()}
    return labelled if all(labelled[k] != text for k, text in texts.items()) else texts


def _criteria(spec: dict[str, Any], options: dict[str, str], folder: Path) -> list[Any]:
    listed = spec.pop("criteria", None) or []
    listed = list(listed) if isinstance(listed, list) else [listed]
    kind, expected = spec.pop("criterion", None), spec.pop("expected", None)
    rubric, tolerance = spec.pop("rubric", None), spec.pop("tolerance", None)
    if isinstance(expected, str):
        expected = expected.strip() or None
    kind = _kind(kind) if kind else None
    if rubric or (kind in _BY_RUBRIC and expected is not None):
        judged = kind in _BY_RUBRIC or not kind
        listed.append(_by_rubric(kind if kind and judged else "judge", rubric, judged and expected))
        expected = None if judged else expected
    if expected is not None:
        kind = kind or ("number" if tolerance else _unstated_kind(expected, options))
        short = {"type": kind, "expected": _letters(expected, options, kind)}
        listed.append(short | {"tolerance": tolerance} if tolerance else short)
    return [_embedded(criterion, folder) for criterion in listed]


def _by_rubric(kind: str, rubric: Any, expected: Any) -> dict[str, Any]:
    if not expected:
        return {"type": kind, "rubric": rubric}
    # On one line, so that a reference answer is one point of the rubric.
    reference = " ".join(str(expected).split())
    if not rubric:
        return {"type": kind, "rubric": f"The answer agrees in substance with this: {reference}"}
    return {"type": kind, "rubric": rubric, "reference": str(expected)}


def _kind(typed: Any) -> str:
    kind = our_value("criterion", typed) if isinstance(typed, str) else None
    if kind is None or kind not in KINDS:
        hint = did_you_mean(str(typed), KINDS) or f"; choose one of: {', '.join(KINDS)}"
        raise InputError(f"unknown criterion type {shown(typed)}{hint}")
    return kind


def _unstated_kind(expected: Any, options: dict[str, str]) -> str:
    if options:
        return "choice"
    if not isinstance(expected, str):
        raise InputError(f"expected: is {shown(expected)}; add `criterion: json` or `contains`")
    if is_sentence(expected):
        likely = "number" if "####" in expected else "judge"
        raise InputError(
            f"expected is a sentence ({shown(expected)}), so exact match would fail nearly every "
            f"right answer. Choose how to grade it with a `criterion` column or field ({likely} "
            "suits this one; exact keeps exact match), or let `sqbench init --from FILE` propose "
            "one for each row"
        )
    return "exact"


def _letters(expected: Any, options: dict[str, str], kind: str) -> Any:
    """An answer key may give an option's text in place of its letter."""
    if kind != "choice" or not options or not isinstance(expected, str):
        return expected
    if expected.upper() in options:
        return expected
    if len(same := [letter for letter, text in options.items() if text == expected]) == 1:
        return same[0]
    if re.fullmatch("[A-J ,，、]+", expected) and set(expected) & set(OPTIONS) - options.keys():
        raise InputError(f"expected: {expected!r} is not among the options {', '.join(options)}")
    return expected


def _embedded(criterion: Any, folder: Path) -> Any:
    if not isinstance(criterion, dict) or "type" not in criterion:
        raise InputError("criteria: each needs a `type`, as in {type: number, expected: 18}")
    kind = _kind(criterion["type"])
    spec = {**criterion, "type": kind}
    expected = spec.get("expected")
    if kind in ("exact", "contains", "regex") and isinstance(expected, int | float):
        spec["expected"] = as_typed(criterion, "expected")
    elif not isinstance(expected, str | None):
        spec["expected"] = _every_digit(expected)
    return kind_of(kind).embed(spec, folder)


def _every_digit(value: Any) -> Any:
    """A decimal too long for a float is kept as text, which criteria compare as a number."""
    if isinstance(value, dict):
        return {key: _every_digit(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_every_digit, value))
    return str(value) if isinstance(value, TypedFloat) and value.loses_digits else value
