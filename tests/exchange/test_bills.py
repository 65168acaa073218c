from decimal import Decimal

import pytest

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.exchange.bills import read_bill

HEADER = "request_id;input_tokens;output_tokens;billed_amount;billed_currency"


def test_a_bill_as_a_spreadsheet_saves_it(project):
    rows = (
        f"{HEADER};Remarks\n r1 ;1,200;3 500;$1,250.50;usd;late\nr2;;;2,400 CNY;CNY\n;;;;;Checked"
    )
    entries, (note,) = read_bill(project.write("bill.csv", rows))
    assert [
        (e.request_id, e.input_tokens, e.output_tokens, e.billed_amount) for _, e in entries
    ] == [
        ("r1", 1200, 3500, Decimal("1250.50")),
        ("r2", None, None, 2400),
    ]
    assert note.endswith("columns not used: Remarks")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}\nr;12.000;1", "row 2: input_tokens: '12.000' could be 12 or 12000"),
        (f"{HEADER}\nr;;;$5;CNY", r"row 2: billed_amount: '\$5' should be a number"),
        (f"{HEADER};reasoning_token\nr;2;2;;;1", "close to 'reasoning_tokens'"),
        (f"{HEADER};prompt_cache_hit_tokens\nr;2;2;;;1", "bears on the price"),
        ("request_id,cost\nr,5", "no column `input_tokens` or `billed_amount`"),
    ],
)
def test_what_would_settle_a_wrong_figure_is_refused(project, content, cause):
    with pytest.raises(InputError, match=cause):
        read_bill(project.write("bill.csv", content))
