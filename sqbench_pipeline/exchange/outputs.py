"""Sending an export to stdout, or to a file that appears whole and never inside the store."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.tables import Table, Writer, write_csv, write_markdown
from sqbench_pipeline.files.saving import drafted, encoded


def form_of(path: Path | None, *known: str) -> str | None:
    """The format that an output's name asks for, if it is one of these."""
    suffix = path.suffix.lower()[1:] if path else None
    return suffix if suffix in known else None


def put_text(pieces: Iterable[str], path: Path | None) -> None:
    with _opened(path) as file:
        file.writelines(map(encoded, pieces))


def put_table(source: Table, form: str, path: Path | None) -> list[str]:
    """`form` is csv, md, xlsx or parquet. Returns what the user should hear about the file."""
    if path is None and form in ("xlsx", "parquet"):
        raise InputError(f"{form} is not text; name a file with --output")
    notes: list[str] = []
    with _opened(path) as file:
        notes += _writer(form)(source, file)
    return notes


def _writer(form: str) -> Writer:
    if form == "xlsx":
        from sqbench_pipeline.exchange.workbook import write_xlsx

        return write_xlsx
    if form == "parquet":
        from sqbench_pipeline.exchange.frames import write_parquet

        return write_parquet
    return write_csv if form == "csv" else write_markdown


def _opened(path: Path | None) -> AbstractContextManager[BinaryIO]:
    return drafted(path) if path else _standard_output()


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    """A reader that has had enough, as `head` has, ends the export and is no fault."""
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        # What is still buffered would fail again as the process ends.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"the output cannot be written: {error.strerror or error}") from None
