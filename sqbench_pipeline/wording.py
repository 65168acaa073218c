"""What messages for people share: a few phrases, and keeping others' text harmless."""

import re
from collections.abc import Collection
from itertools import islice

# Controls but tab and newline, marks that reorder text, and what neither UTF-8 nor XML can hold.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey or a page would hide."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def some(names: Collection[str], most: int = 8) -> str:
    """`a, b, c and 5 more`."""
    shown = ", ".join(islice(names, most))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
