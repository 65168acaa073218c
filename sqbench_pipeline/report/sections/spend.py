"""Score against cost, a chart for each currency, and time and tokens as diagnostics."""

from collections.abc import Callable

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import percent
from sqbench_pipeline.report.charts import Point, scatter
from sqbench_pipeline.report.markup import Content, Html, h, row, table
from sqbench_pipeline.report.view import View, rounded


def spend(view: View) -> Html:
    w, rows = view.words, view.facts.rows
    models = [each for each in rows if each.kind == "model"]
    plotted = [each for each in models if each.complete and len(each.estimated_costs) == 1]
    currencies = sorted({code for each in plotted for code in each.estimated_costs})
    charts = [_chart(view, plotted, currency) for currency in currencies]
    missing = [each.model for each in models if each not in plotted]
    note = w.sentences(
        w("spend.hollow") if any(not each.costs_complete for each in plotted) else None,
        w("spend.missing", models=w.some(missing)) if missing else None,
    )
    columns = diagnostics(view, exact=False)
    lines = [row(view.model(each), *(cell(each) for cell in columns.values())) for each in rows]
    return view.section(
        "spend",
        [h("div.columns", charts), note and h("p.note", note)],
        [h("h3", w("diagnostics.title")), h("p.note", w("diagnostics.lead"))],
        table(w("diagnostics.title"), [w("model"), *columns], lines),
        lead=w("spend.lead" if charts else "spend.no_chart"),
    )


def diagnostics(view: View, *, exact: bool) -> dict[str, Callable[[Standing], Content]]:
    """Each column's title, and how its cell is made. Bills and a judge show only if there are."""
    w, rows = view.words, view.facts.rows

    def quantile(each: Standing, at: int) -> Content:
        return view.duration((view.facts.trials[each.evaluation]["durations_ms"] or [None] * 2)[at])

    def seen(each: Standing, count: int) -> str:
        """Requests that went past our meter were not counted, which is not to say none."""
        return f"{count:,}" if each.requests or each.tokens_complete else "—"

    def errors(each: Standing) -> Content:
        count = each.status_counts.get("error", 0)
        return view.trials(f"{count:,}", each, outcome="E") if count else "0"

    columns: dict[str, Callable[[Standing], Content]] = {
        w("cost"): lambda each: view.cost(each, exact=exact)
    }
    if any(each.billed_costs for each in rows):
        columns[w("billed")] = lambda r: view.money(
            r.billed_costs, bool(r.billed_costs), exact=exact
        )
    columns |= {
        w("tokens"): view.tokens,
        w("requests"): lambda each: seen(each, each.requests),
        w("unknown_requests"): lambda each: seen(each, each.unknown_requests),
        w("errors"): errors,
        w("median_time"): lambda each: quantile(each, 0),
        w("p95_time"): lambda each: quantile(each, 1),
        w("total_time"): lambda each: view.duration(each.duration_ms),
    }
    if any(each.judges or each.judge_tokens or not each.judge_costs_complete for each in rows):
        columns[w("judge_cost")] = lambda r: view.money(
            r.judge_costs, r.judge_costs_complete, exact=exact
        )
        columns[w("judge_tokens")] = lambda r: (
            f"{r.judge_tokens:,}" if r.judge_tokens or r.judge_costs_complete else view.unknown()
        )
    return columns


def _chart(view: View, plotted: list[Standing], currency: str) -> Html:
    w, points = view.words, []
    intervals = {
        each.evaluation: view.facts.overall.statistics.of[each.evaluation].score for each in plotted
    }
    least = min(interval.low if interval else 0 for interval in intervals.values())
    for each in plotted:
        if (cost := each.estimated_costs.get(currency)) is not None:
            score, at_least = view.score(each), not each.costs_complete
            text = f"{each.model}: {percent(score)}, {'≥ ' * at_least}{rounded(cost)} {currency}"
            interval = intervals[each.evaluation]
            points.append(Point(each.model, float(cost), score, interval, at_least, text))
    title = w("spend.chart", currency=currency)
    label = f"{title}. {w.some([point.description for point in points], 30)}"
    axes = (w(key, currency=currency) for key in ("spend.axis", "spend.log_axis"))
    return h("figure", h("figcaption", title), scatter(points, least, label, *axes))
