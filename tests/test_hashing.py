from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.hashing import sha256_of, sha256_of_large

SHORT = st.none() | st.text(max_size=3) | st.lists(st.integers(), max_size=2)
LONG = st.sampled_from([1999, 2000, 2001, 4500]).map(lambda count: [{"b": "值", "a": 1}] * count)


@given(st.dictionaries(st.text(max_size=3), SHORT | LONG, max_size=3))
def test_hashing_in_pieces_gives_the_same_hash(value):
    assert sha256_of_large(value) == sha256_of(value)
