"""Sending an export to stdout, or to a file that appears whole and never inside the store."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.tables import Table, Writer, write_csv, write_markdown
from sqbench_pipeline.gate.saving import check_targets


def form_of(path: Path | None, *known: str) -> str | None:
    """The format that an output's name asks for, if it is one of these."""
    suffix = path.suffix.lower()[1:] if path else None
    return suffix if suffix in known else None


def put_text(pieces: Iterable[str], path: Path | None) -> None:
    with _opened(path) as file:
        # In JSON, the escape of a lone surrogate reads back as that surrogate.
        file.writelines(piece.encode("utf-8", "backslashreplace") for piece in pieces)


def put_table(source: Table, form: str, path: Path | None) -> list[str]:
    """`form` is csv, md, xlsx or parquet. Returns what the user should hear about the file."""
    if path is None and form in ("xlsx", "parquet"):
        raise InputError(f"{form} is not text; name a file with --output")
    with _opened(path) as file:
        return _writer(form)(source, file)


def _writer(form: str) -> Writer:
    if form == "xlsx":
        from sqbench_pipeline.exchange.workbook import write_xlsx

        return write_xlsx
    if form == "parquet":
        from sqbench_pipeline.exchange.frames import write_parquet

        return write_parquet
    return write_csv if form == "csv" else write_markdown


@contextmanager
def _opened(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    check_targets([path], [])
    real = Path(os.path.realpath(path))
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
