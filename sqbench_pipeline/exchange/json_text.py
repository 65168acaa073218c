"""JSON that is safe to print, with Chinese left readable."""

import json
import re

# JSON allows these raw, but terminals obey some and many readers split lines at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_text(value: object, indent: int | None = None) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
