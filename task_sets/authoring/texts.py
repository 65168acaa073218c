"""Input files that are text. A Decimal or a date is written as its text, and None as a blank."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal

Rows = Sequence[Mapping[str, object]] | Sequence[Sequence[object]]


def cents(amount: Decimal | int, places: int = 2) -> Decimal:
    """Rounded half up, as a business does it."""
    return Decimal(amount).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def grid(rows: Rows) -> list[Sequence[object]]:
    """Records gain a header row from their keys. Rows that are lists stay as they are."""
    header = list(dict.fromkeys(key for row in rows if isinstance(row, Mapping) for key in row))
    cells = [[row.get(k) for k in header] if isinstance(row, Mapping) else row for row in rows]
    return [header, *cells] if header else cells


def csv_file(rows: Rows, delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(grid(rows))
    return text.getvalue()


def json_file(value: object, indent: int | None = 2) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=str) + "\n"


def jsonl_file(records: Iterable[object]) -> str:
    return "".join(json_file(record, None) for record in records)


def markdown_table(rows: Rows) -> str:
    header, *body = (
        ["" if cell is None else str(cell).replace("|", "\\|") for cell in row]
        for row in grid(rows)
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
