"""Writing derived files: whole or not at all, and never over the evidence that they came from."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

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
    drafts = {path: _real(path).with_name(f".{os.urandom(8).hex()}.draft") for path in texts}
    try:
        for path, draft in drafts.items():
            if path.exists() and not path.is_file():
                raise InputError("is not a regular file; choose another output", file=path)
            draft.parent.mkdir(parents=True, exist_ok=True)
            # In JSON, the escape of a lone surrogate reads back as that surrogate.
            draft.write_bytes(texts[path].encode("utf-8", "backslashreplace"))
        for path, draft in drafts.items():
            draft.replace(_real(path))
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=path) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
