"""Phrases that many messages share."""

from collections.abc import Collection
from itertools import islice


def some(names: Collection[str], most: int = 8) -> str:
    """`a, b, c and 5 more`."""
    shown = ", ".join(islice(names, most))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
