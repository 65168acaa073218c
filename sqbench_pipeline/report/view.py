"""The facts in one language: how a model, a score, an amount or a link is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from urllib.parse import urlencode

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import measured, percent
from sqbench_pipeline.money import plain
from sqbench_pipeline.report.charts import interval_bar
from sqbench_pipeline.report.facts import Board, Facts
from sqbench_pipeline.report.language import Words
from sqbench_pipeline.report.markup import NOTHING, Content, Html, h, join
from sqbench_pipeline.report.verdicts import state_of
from sqbench_pipeline.scoring.version import NO_JUDGE, judging_of
from sqbench_pipeline.statistics.intervals import Interval


@dataclass(frozen=True)
class View:
    facts: Facts
    words: Words

    def page_of(self, row: Standing) -> str:
        return f"model-{self.facts.numbers[row.evaluation] + 1}.html"

    def model(self, row: Standing) -> Html:
        """Its name, always with what keeps it from being an ordinary result."""
        return join(h("a", row.model, href=self.page_of(row)), self.flags(row))

    def flags(self, row: Standing) -> Html:
        flags = {
            "baseline": row.kind == "baseline",
            "pending": row.pending,
            "incomplete": row.planned - row.executed > (row.pending if row.origin != "live" else 0),
            "judge": row.is_judge,
            "unjudged": judging_of(row.scorer_version) == NO_JUDGE,
            row.origin: row.origin != "live",
        }
        return join(
            join(" ", h(f"span.flag.{name}", self.words(f"flag.{name}")))
            for name, applies in flags.items()
            if applies
        )

    def trials(self, content: Content, row: Standing, **filters: str) -> Html:
        """A link to the trials behind a figure."""
        query = urlencode({"model": row.model, **{k: v for k, v in filters.items() if v}})
        return h("a", content, href=f"tasks.html#{query}")

    def score(self, row: Standing, board: Board | None = None) -> float:
        """What the board ranks by."""
        if board and board.industry:
            plain_rate = self.facts.tallies[row.evaluation].rate(f"L3-{board.industry}")
            weighted = row.industry[board.industry]
            return float(plain_rate or 0) if weighted is None else weighted
        return row.pass_rate if row.weighted_pass_at_1 is None else row.weighted_pass_at_1

    @property
    def score_name(self) -> str:
        weighted = self.facts.rows[0].weighted_pass_at_1 is not None
        return self.words("weighted" if weighted else "pass_rate")

    def rate(self, rate: float, row: Standing) -> str:
        """Until an evaluation is complete its rates can only rise."""
        if measured(rate, row) is None:
            return self.words("unknown")
        return percent(rate) if row.complete else f"≥\xa0{percent(rate)}"

    def interval(self, interval: Interval | None) -> str:
        return f"{percent(interval.low)[:-1]}–{percent(interval.high)}" if interval else "—"

    def estimate(
        self, row: Standing, score: float, interval: Interval | None, segment: str = ""
    ) -> list[Html]:
        """Three cells: the score, its picture and its interval."""
        text, spread = self.rate(score, row), self.interval(interval)
        bar = interval_bar(score, interval, f"{text} ({spread})" if interval else text)
        link = self.trials(text, row, segment=segment)
        chart = h("td.chart", NOTHING if measured(score, row) is None else bar)
        return [h("td.score", link), chart, h("td.dim.left", spread)]

    def unknown(self, key: str = "unknown") -> Html:
        return h("span.unknown", self.words(key))

    def risk_rate(self, rate: float | None, assessed: int) -> Html:
        """Never without how many trials a detector could assess."""
        if rate is None:
            return self.unknown("not_assessed")
        return join(
            percent(rate), " ", h("span.assessed", self.words("of_assessed", count=assessed))
        )

    def money(self, costs: Mapping[str, Decimal], complete: bool, *, exact: bool = False) -> Html:
        shown = plain if exact else rounded
        known = ", ".join(f"{shown(costs[code])}\xa0{code}" for code in sorted(costs))
        return self._subtotal(known, complete)

    def cost(self, row: Standing, *, exact: bool = False) -> Html:
        if row.kind == "baseline":
            return self.unknown("no_spend")
        return self.money(row.estimated_costs, row.costs_complete, exact=exact)

    def tokens(self, row: Standing) -> Html:
        if row.kind == "baseline":
            return self.unknown("no_spend")
        known = f"{row.total_tokens:,}" if row.total_tokens else ""
        return self._subtotal(known, row.tokens_complete)

    def _subtotal(self, known: str, complete: bool) -> Html:
        if complete:
            return join(known or "0")
        return join(known, " ", self.unknown("plus_unknown")) if known else self.unknown()

    def duration(self, milliseconds: float | None) -> Content:
        if milliseconds is None:
            return self.unknown()
        for unit, size in (("hours", 3_600_000), ("minutes", 60_000), ("seconds", 1000)):
            if milliseconds >= size * (1 if unit == "seconds" else 2):
                return self.words(unit, count=f"{milliseconds / size:,.1f}")
        return self.words("milliseconds", count=round(milliseconds) or "<1")

    def gate(self, row: Standing) -> Html:
        state = state_of(self.facts.verdicts.get(row.evaluation))
        return h(f"span.gate.{state}", self.words(f"gate.{state}"))

    def section(self, key: str, *content: Content, lead: str | None = None) -> Html:
        lead = self.words(f"{key}.lead") if lead is None else lead
        title = h("h2", self.words(f"{key}.title"))
        return h("section", title, h("p.lead", lead) if lead else NOTHING, content, id=key)


def rounded(amount: Decimal) -> str:
    """To the cent, or to three digits where a cent is too coarse."""
    return f"{amount:,.2f}" if amount >= 1 else plain(Decimal(f"{amount:.3g}"))


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
