"""The overall board, the industries' boards, and every pair of ranked models."""

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import notes
from sqbench_pipeline.report.facts import Board
from sqbench_pipeline.report.markup import NOTHING, Content, Html, h, row, table
from sqbench_pipeline.report.sections.answer import p_equals, standing_of_the_top
from sqbench_pipeline.report.view import View
from sqbench_pipeline.scoring.policies import Weights
from sqbench_pipeline.statistics.paired import Pair
from sqbench_pipeline.statistics.table import points, range_text

MOST_PAIRED = 30
_SCALE = h("th.scale", h("span", "0"), h("span", "50"), h("span", "100%"), scope="col")


def overall(view: View) -> Html:
    w, facts, board = view.words, view.facts, view.facts.overall
    ranges, risks = len(board.ranked) > 1, any(each.risk_assessed for each in board.rows)
    header: list[Content] = [w("model"), view.score_name, _SCALE, w("interval")]
    header += [w("rank_range")] * ranges + [w("passed")] + [w("reliability")] * risks
    rows = []
    for each in board.rows:
        ranks = range_text(board.statistics.of[each.evaluation].rank_range).replace("-", "–")
        cells: list[Content] = [ranks] * ranges
        cells.append(view.trials(f"{each.passed:,}/{each.planned:,}", each))
        cells += [view.risk_rate(each.reliability, each.risk_assessed)] * risks
        rows.append(_line(view, board, each, *cells, view.cost(each), view.gate(each)))
    listed = table(w("board.title"), [*header, w("cost"), w("gate.short")], rows, ".board")
    weighted = board.rows[0].weighted_pass_at_1 is not None
    scale = w("board.weighted", **_weights(facts.weighting.overall)) if weighted else None
    lead = w.sentences(scale or w("board.plain"), w("board.lead"))
    return view.section("board", listed, note_list(view, board.rows), _pairs(view), lead=lead)


def note_list(view: View, rows: list[Standing]) -> Html:
    found = sorted(notes(rows), key=lambda line: " has no rank: " not in line)
    lines = (view.words.note(line).split("`") for line in found)
    marked = ([h("code", part) if at % 2 else part for at, part in enumerate(n)] for n in lines)
    return h("ul.notes.long" if found[6:] else "ul.notes", (h("li", parts) for parts in marked))


def industries(view: View) -> Html:
    w, facts = view.words, view.facts
    if not facts.industries:
        return NOTHING
    parts = []
    for board in facts.industries:
        name, segment = w(f"industry.{board.industry}"), f"L3-{board.industry}"
        tasks = facts.tallies[board.rows[0].evaluation].count("planned", segment)
        found = standing_of_the_top(view, board) if len(board.ranked) > 1 else None
        rows = [_line(view, board, each) for each in board.rows]
        listed = table(name, [w("model"), w("score"), _SCALE, w("interval")], rows, ".board")
        text = h("p.note", w.sentences(found, w("industries.tasks", tasks=tasks)))
        parts.append(h("div", h("h3", name), text, listed))
    weighted = any(score is not None for score in facts.rows[0].industry.values())
    lead = w("industries.lead", **_weights(facts.weighting.industry))
    lead = lead if weighted else w("industries.plain")
    return view.section("industries", h("div.columns", parts), lead=lead)


def _weights(weights: Weights) -> dict[str, str]:
    return {layer: f"{float(share) * 100:g}%" for layer, share in weights.model_dump().items()}


def _line(view: View, board: Board, each: Standing, *more: Content) -> Html:
    interval = board.statistics.of[each.evaluation].score
    segment = f"L3-{board.industry}" if board.industry else ""
    return row(
        [h("span.rank", each.rank or "–"), " ", view.model(each)],
        *view.estimate(each, view.score(each, board), interval, segment),
        *more,
        kind="" if each.rank else ".unranked",
    )


def _pairs(view: View) -> Html:
    w, board = view.words, view.facts.overall
    if len(ranked := board.ranked[:MOST_PAIRED]) < 3:
        return NOTHING
    pairs = {(pair.first, pair.second): pair for pair in board.statistics.pairs}
    rows = [
        row(
            [h("span.rank", number), " ", one.model],
            *(_pair(view, pairs.get((one.evaluation, other.evaluation))) for other in ranked[1:]),
        )
        for number, one in enumerate(ranked[:-1], 1)
    ]
    named = len(ranked) <= 6
    header = [
        h("th", other.model if named else number, scope="col", title=other.model)
        for number, other in enumerate(ranked[1:], 2)
    ]
    lead = w.sentences(
        w("pairs.lead"),
        None if named else w("pairs.numbered", last=len(ranked), model=ranked[-1].model),
        w("pairs.capped", most=MOST_PAIRED) if board.ranked[MOST_PAIRED:] else None,
    )
    kind = ".pairs" if named else ".pairs.dense"
    listed = table(w("pairs.title"), [w("model"), *header], rows, kind)
    return h("div", h("h3", w("pairs.title")), h("p.note", lead), listed)


def _pair(view: View, pair: Pair | None) -> Html:
    if pair is None:
        return Html("<td></td>")
    verdict = view.words("pairs.real" if pair.leader else "pairs.noise")
    gap = points(pair.difference).lstrip("+")
    title = f"{verdict}, {p_equals(pair.p_adjusted)}"
    return h("td.real", gap, "*", title=title) if pair.leader else h("td.dim", gap, title=title)
