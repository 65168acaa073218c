import asyncio
import subprocess
import sys
from decimal import Decimal

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sqbench_pipeline.errors import StoreError
from sqbench_pipeline.money import Money
from sqbench_pipeline.providers.metering import Metered, Usage
from sqbench_pipeline.store import database, folding
from sqbench_pipeline.store.ledger import Ledger, spend_by
from sqbench_pipeline.store.scope import Scope
from sqbench_pipeline.store.store import Store


@pytest.fixture
def store(tmp_path):
    opened = Store(tmp_path / "state")
    yield opened
    opened.db.close()


def record(store, costs, evaluation="m@b"):
    """A request for each cost. None is one that never ends. Returns the journal's path."""

    async def requests(ledger):
        for cost in costs:
            request_id = await ledger.opened(None)
            if cost:
                ledger.closed(request_id, Metered("answered", 1.0, Usage(3, 4), cost))

    with store.new_journal() as journal:
        asyncio.run(requests(Ledger(journal, evaluation, "t", "trial")))
    return store.home / "journal" / journal.name


def spend(store, evaluation="m@b"):
    store.catch_up()
    return spend_by(Scope(store, [evaluation]), ["evaluation"])[evaluation,]


def cny(amount):
    return Money(amount=Decimal(amount), currency="CNY")


def test_reading_creates_nothing(store):
    store.catch_up()
    assert store.rows("FROM trials") == []
    assert not store.home.exists()


def test_folding_twice_counts_each_line_once(store, monkeypatch):
    monkeypatch.setattr(folding, "CHUNK_BYTES", 1000)
    record(store, [cny("0.1")] * 20 + [None])
    assert spend(store) == spend(store)
    assert (spend(store).requests, spend(store).unknown_usage) == (21, 1)
    assert spend(store).estimated == {"CNY": Decimal(2)}


def test_amounts_add_exactly_and_currencies_stay_apart(store):
    names = iter(range(10**6))
    amounts = st.decimals(0, 10**6, places=18)
    money = st.builds(Money, amount=amounts, currency=st.sampled_from(["CNY", "USD"]))

    @settings(max_examples=15)
    @given(st.lists(money, min_size=1, max_size=5))
    def check(costs):
        name = f"m@{next(names)}"
        record(store, costs, name)
        currencies = {cost.currency for cost in costs}
        sums = {code: sum(c.amount for c in costs if c.currency == code) for code in currencies}
        assert spend(store, name).estimated == sums

    check()


@pytest.mark.parametrize("tail", [b'{"request_ends":{"request_id":"x","outc', b"\0" * 50 + b"}}\n"])
def test_a_torn_last_line_is_left_alone(store, tail):
    path = record(store, [cny(1)])
    path.write_bytes(path.read_bytes() + tail)
    assert spend(store).requests == 1
    assert store.column("SELECT count(*) FROM request_ends") == [1]


def test_a_line_being_written_is_folded_once_it_is_whole(store):
    path = record(store, [cny(1)])
    whole = path.read_bytes()
    path.write_bytes(whole[:-20])
    assert spend(store).unknown_usage == 1
    path.write_bytes(whole)
    assert spend(store).unknown_usage == 0


@pytest.mark.parametrize("line", [b"garbage\n", b'{"trials":{"trial_id": }\n', b'{"trials":{}}\n'])
def test_a_damaged_line_is_named_and_not_skipped(store, line):
    path = record(store, [cny(1)])
    path.write_bytes(path.read_bytes() + line)
    with pytest.raises(StoreError, match=rf"{path.name}.*byte.*damaged"):
        store.catch_up()


def test_a_newer_store_is_refused_and_unchanged(store):
    record(store, [cny(1)])
    store.catch_up()
    store.db.execute("UPDATE store_version SET schema_version = 99")
    store.db.close()
    before = store.db.path.read_bytes()
    with pytest.raises(StoreError, match=r"schema version 99.*Upgrade"):
        store.catch_up()
    assert store.db.path.read_bytes() == before


def test_a_damaged_store_gets_a_clear_message(store):
    record(store, [cny(1)])
    store.db.path.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match="restore it from a backup"):
        store.catch_up()


def test_a_flipped_byte_gets_the_same_message(store):
    record(store, [cny(1)])
    store.catch_up()
    store.db.close()
    whole = bytearray(store.db.path.read_bytes())
    for at in range(12_300, len(whole), 4096):
        whole[at] ^= 1
    store.db.path.write_bytes(whole)
    with pytest.raises(StoreError, match=r"checksum.*restore it from a backup"):
        spend(store)


def test_a_store_held_open_by_another_program_is_named_and_nothing_is_lost(store, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_S", 0.2)
    record(store, [cny(1)])
    store.catch_up()
    store.db.close()
    record(store, [cny(2)])
    hold = "import duckdb, sys; db = duckdb.connect(sys.argv[1], True); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, store.db.path], **pipes) as reader:
        reader.stdout.readline()
        with pytest.raises(StoreError, match="another program holds the store open"):
            store.catch_up()
        reader.communicate(b"\n")
    assert spend(store).estimated == {"CNY": 3}


def test_every_table_and_column_is_documented(store, request):
    record(store, [cny(1)])
    store.catch_up()
    store.db.close()
    page = (request.config.rootpath / "docs" / "store.md").read_text()
    with duckdb.connect(store.db.path, read_only=True) as db:
        tables = {row[2]: row[3] for row in db.execute("SHOW ALL TABLES").fetchall()}
    assert [name for name in tables if f"`{name}`" not in page] == []
    assert [
        c for name in ("results", "requests") for c in tables[name] if f"`{c}`" not in page
    ] == []
