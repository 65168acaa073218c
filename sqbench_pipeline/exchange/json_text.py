"""JSON that is safe to print, with Chinese left readable."""

import json

# JSON allows these raw, but terminals obey some and many readers split lines at others.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def json_text(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent).translate(_ESCAPES)
