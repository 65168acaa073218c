"""A leaderboard as JSON, CSV or Markdown."""

from collections.abc import Sequence

from sqbench_pipeline.exchange.json_text import json_text
from sqbench_pipeline.exchange.spreadsheets import csv_text
from sqbench_pipeline.gate.markdown import escaped, table
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import cells, notes
from sqbench_pipeline.segments import Industry
from sqbench_pipeline.store.database import Row


def as_json(board: Sequence[Standing]) -> str:
    return json_text([row.model_dump(mode="json") for row in board], indent=2)


def as_csv(board: Sequence[Standing]) -> str:
    rows = [_flat(row) for row in board]
    header = list(dict.fromkeys(name for row in rows for name in row))
    return csv_text(header, ([row.get(name) for name in header] for row in rows))


def _flat(standing: Standing) -> Row:
    """A mapping becomes a column for each key, such as `estimated_costs.CNY`."""
    flat: Row = {}
    for name, value in standing.model_dump(mode="json").items():
        if name in ("params", "served_models"):
            flat[name] = json_text(value)
        elif isinstance(value, dict):
            flat |= {f"{name}.{key}": item for key, item in value.items()}
        else:
            flat[name] = value
    return flat


def as_markdown(board: Sequence[Standing], industry: Industry | None = None) -> str:
    bullets = [f"- {escaped(note)}" for note in notes(board)]
    return "\n".join([table(*cells(board, industry)), *bullets]).rstrip()
