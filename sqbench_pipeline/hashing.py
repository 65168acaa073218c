"""The one way that a value becomes a hash."""

import hashlib
import json
from collections.abc import Iterator

_canonical = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode
_ITEMS_AT_ONCE = 2000


def sha256_of(value: object) -> str:
    """SHA-256 of UTF-8 JSON with sorted keys, Python's default separators and no ASCII escapes."""
    return hashlib.sha256(_canonical(value).encode("utf-8", "surrogatepass")).hexdigest()


def sha256_of_large(value: dict[str, object]) -> str:
    """The same hash, without ever holding the whole text of its long lists."""
    digest = hashlib.sha256()
    for piece in _pieces(value):
        digest.update(piece.encode("utf-8", "surrogatepass"))
    return digest.hexdigest()


def _pieces(value: dict[str, object]) -> Iterator[str]:
    yield "{"
    for at, (key, item) in enumerate(sorted(value.items())):
        yield f"{', ' * bool(at)}{_canonical(key)}: "
        if isinstance(item, list) and item:
            for first in range(0, len(item), _ITEMS_AT_ONCE):
                yield ", " if first else "["
                yield _canonical(item[first : first + _ITEMS_AT_ONCE])[1:-1]
            yield "]"
        else:
            yield _canonical(item)
    yield "}"
