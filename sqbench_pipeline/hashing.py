"""The one way that a value becomes a hash."""

import hashlib
import json

_canonical = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode


def sha256_of(value: object) -> str:
    """SHA-256 of UTF-8 JSON with sorted keys, Python's default separators and no ASCII escapes."""
    return hashlib.sha256(_canonical(value).encode("utf-8", "surrogatepass")).hexdigest()
