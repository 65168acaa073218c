"""The names of models, batches and evaluations. They double as Dagster partition keys."""

import re

from sqbench_pipeline.errors import InputError

MAX_LENGTH = 120
_FORBIDDEN = re.compile(r"[@|\[\],\x00-\x1f\x7f-\x9f\ud800-\udfff]|\.\.\.|^\s|\s$")


def checked(name: str, what: str) -> str:
    if not 0 < len(name) <= MAX_LENGTH or _FORBIDDEN.search(name):
        raise InputError(
            f"{name!r} cannot name a {what}: use 1 to {MAX_LENGTH} characters, "
            "none of them @ | [ ] , or three dots"
        )
    return name


def default_batch(task_set: str) -> str:
    return _FORBIDDEN.sub("-", task_set[:MAX_LENGTH])


def evaluation_name(model: str, batch: str) -> str:
    return f"{model}@{batch}"


def model_and_batch(evaluation: str) -> tuple[str, str]:
    model, at, batch = evaluation.partition("@")
    if not at:
        raise InputError(f"{evaluation!r} is not an evaluation; write it as MODEL@BATCH")
    return checked(model, "model"), checked(batch, "batch")


def file_stem(name: str) -> str:
    """A name as one file's name on any system. Different names stay different."""
    return re.sub(r'[%/\\:*?"<>]|^\.', lambda found: f"%{ord(found[0]):02X}", name)
