"""Programs that run in the sandbox. They are copied in as text, and import none of ours."""

from functools import cache
from pathlib import Path


@cache
def source_of(name: str) -> str:
    return Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8")
