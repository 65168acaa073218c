"""A user's JSON or YAML file as plain data."""

import json
from pathlib import Path
from typing import Any

from sqbench_pipeline.files.text import read_text


def read_document(path: Path) -> Any:
    """Read JSON if the name ends in .json, else YAML 1.2."""
    if path.suffix.lower() == ".json":
        return json.loads(read_text(path))
    from ruamel.yaml import YAML

    return YAML(typ="safe", pure=True).load(read_text(path))
