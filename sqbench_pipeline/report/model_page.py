"""One evaluation's page."""

from sqbench_pipeline.dimensions import DIMENSIONS
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import percent
from sqbench_pipeline.report.markup import NOTHING, Content, Html, h, join, row, table, terms
from sqbench_pipeline.report.sections.answer import p_equals
from sqbench_pipeline.report.sections.boards import note_list
from sqbench_pipeline.report.sections.breakdown import (
    MOST_CATEGORIES,
    category_cell,
    layer_cells,
    layers_of,
)
from sqbench_pipeline.report.sections.gate import checks
from sqbench_pipeline.report.sections.method import conditions_of
from sqbench_pipeline.report.sections.risks import dimension_name, risk_cell
from sqbench_pipeline.report.sections.spend import diagnostics
from sqbench_pipeline.report.view import View
from sqbench_pipeline.statistics.table import points, range_text


def model_page(view: View, each: Standing) -> Html:
    w = view.words
    spent = ((name, cell(each)) for name, cell in diagnostics(view, exact=True).items())
    settings = ((w(key), value) for key, value in conditions_of(view, each).items())
    return join(
        h("h1", each.model, view.flags(each)),
        _figures(view, each),
        note_list(view, [each]),
        view.section("outcomes", _outcomes(view, each), _means(view, each)),
        view.section("breakdown", _breakdown(view, each), lead=""),
        _risks(view, each),
        _against_the_others(view, each),
        checks(view, each),
        view.section("diagnostics", terms(spent)),
        view.section("conditions", terms(settings), lead=""),
    )


def _figures(view: View, each: Standing) -> Html:
    w, board = view.words, view.facts.overall
    found = board.statistics.of[each.evaluation]
    ranks = range_text(found.rank_range).replace("-", "–")
    spread = f"{w('interval')} {view.interval(found.score)}"
    place = f"{each.rank} / {len(board.ranked)}" if each.rank else view.unknown("unranked")
    figures: list[tuple[str, Content, str]] = [
        (view.score_name, view.rate(view.score(each), each), spread),
        (w("rank"), place, f"{w('rank_range')} {ranks}" if each.rank else ""),
        (w("reliability"), view.risk_rate(each.reliability, each.risk_assessed), ""),
        (w("cost"), view.cost(each), ""),
    ]
    cards = (h("div.card", h("h2", a), h("p.finding", b), h("p", c)) for a, b, c in figures)
    return h("div.cards.four", cards)


def _outcomes(view: View, each: Standing) -> Html:
    marks = view.facts.trials[each.evaluation]["marks"]
    return terms(
        (view.words(f"outcome.{mark}"), view.trials(f"{count:,}", each, outcome=mark))
        for mark in "PRHFEWN"
        if (count := marks.count(mark))
    )


def _means(view: View, each: Standing) -> Html:
    means = {"completion": each.mean_completion, "final_score": each.mean_performance}
    return terms(
        (view.words(key), view.unknown() if mean is None else percent(mean))
        for key, mean in means.items()
    )


def _breakdown(view: View, each: Standing) -> Html:
    w, facts = view.words, view.facts
    lines = [row(w(f"layer.{n}"), *layer_cells(view, each, n)) for n in layers_of(view)]
    for board in facts.industries:
        interval = board.statistics.of[each.evaluation].score
        cells = view.estimate(each, view.score(each, board), interval, f"L3-{board.industry}")
        lines.append(row(w(f"industry.{board.industry}"), *cells))
    header = [w("scope"), w("score"), h("td"), h("th.left", w("interval"), scope="col")]
    parts = [table(w("layers"), header, lines)]
    if names := sorted(name for name, _ in facts.categories.most_common(MOST_CATEGORIES)):
        lines = [row(name, category_cell(view, each, name)) for name in names]
        parts.append(table(w("categories"), [w("category"), w("passed")], lines, ".heat"))
    return h("div.columns", parts)


def _risks(view: View, each: Standing) -> Html:
    w = view.words
    if not each.risk_assessed:
        return view.section("risks", lead=w("risks.unassessed"))
    lines = [
        row(
            dimension_name(view, name),
            h("td.text.dim", w(f"dimension.{name}.means")),
            str(view.facts.risk_policy.dimensions[name].deduction),
            risk_cell(view, each, name),
        )
        for name in DIMENSIONS
    ]
    header = [w("dimension"), h("th.left", w("example"), scope="col"), w("deduction"), w("found")]
    rate = view.risk_rate(each.hallucination_rate, each.hallucination_assessed)
    figures = terms([(w("hallucination"), rate)])
    listed = table(w("heat.title"), header, lines, ".heat")
    return view.section("risks", figures, h("p.note", w("heat.lead")), listed, lead="")


def _against_the_others(view: View, each: Standing) -> Html:
    w, lines = view.words, []
    others = {other.evaluation: other for other in view.facts.rows}
    for pair in view.facts.overall.statistics.pairs:
        if each.evaluation not in (pair.first, pair.second) or not pair.interval:
            continue
        sign, name = (1, pair.second) if pair.first == each.evaluation else (-1, pair.first)
        low, high = map(points, sorted(sign * end for end in pair.interval))
        verdict = "noise" if not pair.leader else "behind" if pair.leader == name else "ahead"
        lines.append(
            row(
                view.model(others[name]),
                points(sign * (pair.difference or 0) + 0.0),
                h("td.dim", w("from_to", low=low, high=high)),
                h("td.dim", p_equals(pair.p_adjusted)),
                h("td.score" if pair.leader else "td.dim", w(f"pairs.{verdict}")),
                view.trials(w("versus.tasks"), each, versus=others[name].model, outcome="differ"),
            )
        )
    keys = ("model", "versus.points", "interval", "versus.p", "gate.verdict", "tasks")
    listed = table(w("versus.title"), [w(key) for key in keys], lines)
    return view.section("versus", listed) if lines else NOTHING
