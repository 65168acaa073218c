"""A user's JSON or YAML file as plain data."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.json_text import parse_json
from sqbench_pipeline.files.text import read_text


def read_document(path: Path) -> Any:
    """Read JSON if the name ends in .json, else YAML 1.2. An empty YAML file is None."""
    text = read_text(path)
    if path.suffix.lower() == ".json":
        return parse_json(text, file=path)
    if text.startswith(("{", "[")):
        # All JSON is YAML 1.2, but libyaml refuses the way that JSON escapes an emoji.
        with suppress(InputError):
            return parse_json(text)
    from sqbench_pipeline.files.yaml_text import parse_yaml

    return parse_yaml(text, file=path)
