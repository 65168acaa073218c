"""What a task family is written with. The same seed gives the same bytes on every machine."""

from . import fiction
from .family import WORKSPACE_TOOLS, Family, Fields, Lang, Variant
from .office import docx_file, xlsx_file
from .references import solved_by, source_of, step
from .rng import Rng
from .texts import cents, csv_file, json_file, jsonl_file, markdown_table

__all__ = [
    "WORKSPACE_TOOLS",
    "Family",
    "Fields",
    "Lang",
    "Rng",
    "Variant",
    "cents",
    "csv_file",
    "docx_file",
    "fiction",
    "json_file",
    "jsonl_file",
    "markdown_table",
    "solved_by",
    "source_of",
    "step",
    "xlsx_file",
]
