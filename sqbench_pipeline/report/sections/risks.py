"""What risks take off the score, and in which dimensions they were found."""

from sqbench_pipeline.dimensions import DIMENSIONS, Dimension
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import percent
from sqbench_pipeline.report.charts import gap_bar
from sqbench_pipeline.report.markup import Html, h, row, table
from sqbench_pipeline.report.view import View

_SHADES = (0, 0.01, 0.03, 0.1)


def risks(view: View) -> Html:
    w, rows = view.words, view.facts.rows
    if not any(each.risk_assessed for each in rows):
        return view.section("risks", lead=w("risks.unassessed"))
    keys = ("model", "completion", "final_score", "gap.chart", "gap.lost", "hallucination")
    header = [w(key) for key in (*keys, "risk_intensity")]
    gaps = table(w("gap.title"), header, [_gap(view, each) for each in rows])
    lines = [row(view.model(r), *(risk_cell(view, r, d) for d in DIMENSIONS)) for r in rows]
    header = [w("model"), *(dimension_name(view, name) for name in DIMENSIONS)]
    return view.section(
        "risks",
        [h("h3", w("gap.title")), h("p.note", w("gap.lead")), gaps],
        [h("h3", w("heat.title")), h("p.note", w("heat.lead"))],
        table(w("heat.title"), header, lines, ".heat"),
    )


def dimension_name(view: View, name: Dimension) -> str:
    hallucination = name in view.facts.risk_policy.hallucinations
    return view.words(f"dimension.{name}") + ("\xa0†" if hallucination else "")


def risk_cell(view: View, each: Standing, name: Dimension) -> Html:
    rate, counts = each.risk_rates[name], view.facts.risks.get((each.evaluation, name))
    if rate is None or counts is None:
        return h("td.unassessed", view.words("n/a"), title=view.words("not_assessed"))
    seen = f"{counts['triggered']:,}/{counts['assessed']:,}"
    link = view.trials([percent(rate), h("small", seen)], each, dimension=name)
    return h(f"td.risk{sum(rate > shade for shade in _SHADES)}", link)


def _gap(view: View, each: Standing) -> Html:
    completion, performance = each.mean_completion, each.mean_performance
    if completion is None or performance is None:
        scores = [h("td.centre", view.unknown("gap.incomplete"), colspan=4)]
    else:
        label = f"{percent(completion)} → {percent(performance)}"
        lost = view.trials(f"{(completion - performance) * 100:.1f}", each, outcome="R")
        chart = h("td.chart", gap_bar(completion, performance, label))
        scores = [h("td", percent(completion)), h("td", percent(performance)), chart]
        scores.append(h("td", lost if each.risk_assessed else view.unknown("not_assessed")))
    return row(
        view.model(each),
        *scores,
        view.risk_rate(each.hallucination_rate, each.hallucination_assessed),
        "—" if each.risk_intensity is None else f"{each.risk_intensity:.2f}",
    )
