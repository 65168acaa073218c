"""Tables and queries as Polars frames, and a table as Parquet."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.tables import Table
from sqbench_pipeline.store.store import Store

CHUNK_CHARACTERS, CHUNK_ROWS = 4_000_000, 5_000
_TYPES: dict[type, pl.DataType] = {
    str: pl.String(),
    int: pl.Int64(),
    float: pl.Float64(),
    bool: pl.Boolean(),
    Decimal: pl.Decimal(38, 18),
    datetime: pl.Datetime("us", "UTC"),
    list: pl.List(pl.String),
}


def queried(store: Store, sql: str, *parameters: object) -> pl.DataFrame:
    """Through Arrow's C stream, so neither pyarrow nor Python objects are involved."""
    with store.db.connected(write=False) as connection:
        frame = pl.DataFrame(connection.sql(sql, params=parameters))
    return frame.with_columns(pl.col(pl.Datetime).dt.replace_time_zone("UTC"))


def frame_of(source: Table) -> pl.DataFrame:
    return pl.DataFrame(list(source.values()), _schema(source), orient="row")


def write_parquet(source: Table, file: BinaryIO) -> list[str]:
    """Text is kept whole and as it was."""
    refusals: list[InputError] = []

    def chunks(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from _chunks(source)
        except InputError as error:  # Polars would wrap it in an error of its own
            refusals.append(error)

    rows = register_io_source(chunks, schema=_schema(source))
    rows.sink_parquet(file, row_group_size=256)
    if refusals:
        raise refusals[0]
    return []


def _chunks(source: Table) -> Iterator[pl.DataFrame]:
    rows, characters = [], 0
    for row in source.rows:
        rows.append(row)
        characters += sum(len(value) for value in row.values() if isinstance(value, str))
        if characters > CHUNK_CHARACTERS or len(rows) == CHUNK_ROWS:
            yield frame_of(Table(source.name, source.columns, rows))
            rows, characters = [], 0
    yield frame_of(Table(source.name, source.columns, rows))


def _schema(source: Table) -> dict[str, pl.DataType]:
    return {name: _TYPES[kind] for name, kind in source.columns.items()}
