"""What judges have replied, kept by content so that nothing is asked twice."""

from collections.abc import Collection

from sqbench_pipeline.store.database import Row
from sqbench_pipeline.store.store import Store


def stored_verdicts(store: Store, keys: Collection[str]) -> dict[str, Row]:
    """For each key that was ever asked: its first usable reply, or else its latest fault."""
    rows = store.rows(
        """SELECT verdict_sha256, reply, fault FROM verdicts
        WHERE verdict_sha256 IN (SELECT unnest(string_split($1, ' ')))
        QUALIFY row_number() OVER (
            PARTITION BY verdict_sha256
            ORDER BY if(fault IS NULL, received_at, NULL) NULLS LAST, received_at DESC) = 1""",
        " ".join(keys),
    )
    return {row["verdict_sha256"]: row for row in rows}
