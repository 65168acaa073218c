from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.numbers import amount_in, count_in, decimal_marks


def column(*cells):
    return [amount_in(cell, decimal_marks(cells)) for cell in cells]


@given(st.integers(0, 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_an_amount_reads_alike_in_every_country(cents, marks):
    amount = Decimal(cents) / 100
    assert column(f"{amount:,.2f}".translate(str.maketrans(",.", marks))) == [amount]


def test_the_column_says_what_a_lone_comma_means():
    assert column("1,200", "0.5")[0] == 1200
    assert column("1,200", "0,5")[0] == column("1.200")[0] == Decimal("1.2")
    assert column("１．５", "1E-05") == [Decimal("1.5"), Decimal("0.00001")]


@pytest.mark.parametrize("cells", [["1,200"], ["1.200", "0,5"], ["1,200", "0,5", "0.5"]])
def test_an_amount_in_doubt_is_not_guessed(cells):
    with pytest.raises(InputError, match=r"could be 1\.2 or 1200"):
        column(*cells)


def test_a_count_is_whole():
    cells = ("1,200", "1 200", "1200.0", " 1200")
    assert {count_in(cell, set()) for cell in cells} == {count_in("1.200", {","})} == {1200}
    for cell, marks in (("12.000", set()), ("12.000", {"."}), ("12,000", {","})):
        with pytest.raises(InputError, match="could be 12 or 12000"):
            count_in(cell, marks)
    for cell in ("1.5", "-1", "n/a", "1,2,3", "1e999"):
        with pytest.raises(InputError, match="should be a whole number"):
            count_in(cell, set())
