"""Keys in a log's configuration. It is never stored, but an error or a reply can echo them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.runs.elsewhere import Work
from sqbench_pipeline.trace import Trace

_KEY = re.compile(r"api[-_]?key$", re.I)
_SECRET = re.compile(r"(?:key|secret|password|token|authorization|credentials?|cookie)$", re.I)
_IN_URL = re.compile(r"://[^/:@\s]*:([^/@\s]+)@|[?&][\w-]{0,30}(?:key|token)=([^&\s]+)", re.I)


def secrets_in(value: object, names: re.Pattern[str] = _SECRET) -> Iterator[str]:
    """Among a test's variables, a `password` or a `key` is more likely the test's own data."""
    if isinstance(value, list):
        for item in value:
            yield from secrets_in(item, names)
    elif isinstance(value, dict):
        for name, item in value.items():
            if isinstance(item, str) and item.strip() and names.search(name):
                yield from (item, item.split()[-1])
            else:
                yield from secrets_in(item, _KEY if name == "vars" else names)
    elif isinstance(value, str) and names is _SECRET and value.startswith("http"):
        yield from (password or key for password, key in _IN_URL.findall(value))


class LogKeys(Keys):
    def __init__(self, secrets: set[str]) -> None:
        super().__init__(Path())
        self._learn(secrets)

    def cleaned(self, work: Work) -> Work:
        if not self._known:
            return work
        trace, written = work.trace, work.trace.model_dump_json(exclude_defaults=True)
        if (redacted := self.redact(written)) != written:
            trace = Trace.model_validate_json(redacted)
        if trace.error:
            trace = trace.model_copy(update={"error": self.redact_error(trace.error)})
        return replace(work, trace=trace)
