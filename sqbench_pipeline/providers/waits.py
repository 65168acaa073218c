"""How long to wait before asking again."""

import random
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

FIRST_WAIT_S, LONGEST_BACKOFF_S = 0.25, 8.0
# A provider that asks for more is out for now, and the run is better resumed later.
LONGEST_HINT_S = 300


def backoff_s(failures: int) -> float:
    """Jittered, so that requests that failed together do not return together."""
    return min(FIRST_WAIT_S * 2.0 ** (failures - 1), LONGEST_BACKOFF_S) * random.uniform(0.5, 1)


def hinted_s(headers: Mapping[str, str], body: str) -> float | None:
    """The wait that a refusal asks for, if it names one."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if number := re.fullmatch(r"(\d{1,12}(\.\d+)?)s?", headers.get(name, "").strip()):
            return float(number[1]) / per_second
    if until := _date(headers.get("retry-after")):
        # The server's own clock, where it is given, since ours may be off.
        now = _date(headers.get("date")) or datetime.now(UTC)
        return max(0, (until - now).total_seconds())
    delay = re.search(r'"retryDelay":\s*"(\d{1,12}(\.\d+)?)s"', body)
    return float(delay[1]) if delay else None


def _date(text: str | None) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
