"""Writing derived files: whole or not at all, and never over the evidence that they came from."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sqbench_pipeline.errors import InputError

# The one folder of the store that holds derived files.
VERDICTS = "verdicts"


def check_targets(targets: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Refuse a path that reaches an input or the store, by any spelling or link."""
    home = _real(Path(os.environ.get("SQBENCH_HOME") or ".sqbench"))
    for target in targets:
        real = _real(target)
        for source in (*inputs, home / "store.duckdb"):
            if real == _real(source) or _same_file(real, source):
                raise InputError(f"would overwrite {source}; choose another output", file=target)
        if real.is_relative_to(home) and not real.is_relative_to(home / VERDICTS):
            raise InputError("is inside the store; choose another output", file=target)


def save_texts(texts: Mapping[Path, str], inputs: Sequence[Path] = ()) -> None:
    """Draft every file before any takes its name, so that a failure leaves the old ones."""
    check_targets(texts, inputs)
    with ExitStack() as drafts:
        for path, text in texts.items():
            file = drafts.enter_context(drafted(path))
            file.write(encoded(text))
            file.flush()


def encoded(text: str) -> bytes:
    # In JSON, the escape of a lone surrogate reads back as that surrogate.
    return text.encode("utf-8", "backslashreplace")


@contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is whole."""
    check_targets([path], [])
    real = _real(path)
    draft = real.parent / f".{os.urandom(8).hex()}.draft"
    try:
        if real.exists() and not real.is_file():
            raise InputError("is not a regular file; choose another output", file=path)
        draft.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        draft.replace(real)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", file=path) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
