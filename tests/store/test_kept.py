import duckdb
import pytest

from fakes.rounds import office_round
from sqbench_pipeline.statistics import stored
from sqbench_pipeline.statistics.stored import board_with_statistics
from sqbench_pipeline.store import database


@pytest.fixture
def counted(tmp_path, monkeypatch):
    """A closed store that keeps its board, and that board."""
    monkeypatch.setattr(database, "LARGE_BYTES", 1)
    store = office_round(tmp_path, 2).store
    board = board_with_statistics(store, None)
    store.db.close()
    yield store, board
    store.db.close()


def passes(store):
    return sum(row.passed for row in board_with_statistics(store, None)[0])


def test_a_kept_board_is_the_board_and_is_not_counted_again(counted, monkeypatch):
    store, board = counted
    monkeypatch.delattr(stored, "standings")
    assert board_with_statistics(store, None) == board


def test_any_change_voids_it_whoever_makes_it(counted):
    store, _ = counted
    assert passes(store) > 0
    store.db.execute("UPDATE trial_risks SET passed = false")
    store.db.close()
    assert passes(store) == 0
    store.db.close()
    with duckdb.connect(store.db.path) as db:
        db.execute("UPDATE trial_risks SET passed = true")
    assert passes(store) == 440


def test_a_damaged_copy_is_ignored(counted):
    store, board = counted
    (store.home / "counted.json").write_text('{"of": ')
    assert board_with_statistics(store, None) == board
