"""What the reader came for: who is ahead, whether the lead is real, and what the gate said."""

from collections import Counter

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.leaderboard.table import percent
from sqbench_pipeline.report.facts import Board
from sqbench_pipeline.report.markup import Content, Html, h
from sqbench_pipeline.report.sections.gate import explanation
from sqbench_pipeline.report.verdicts import state_of
from sqbench_pipeline.report.view import View
from sqbench_pipeline.statistics.paired import Pair
from sqbench_pipeline.statistics.table import p_text, points


def answer(view: View) -> Html:
    w, facts = view.words, view.facts
    models = [row for row in facts.rows if row.kind == "model"]
    ranked = facts.overall.ranked
    left_out = [row.model for row in models if not row.rank] if ranked else []
    caveat = left_out and h("p.caveat", w("answer.left_out", models=w.some(left_out)))
    cards = h("div.cards", _who(view, models), _lead(view), _gate(view, models or facts.rows))
    return h("section", h("h1", _headline(view, models)), caveat, cards, id="answer")


def standing_of_the_top(view: View, board: Board) -> str:
    """For a board with at least two ranked models."""
    w, top = view.words, [row.model for row in board.ranked if row.rank == 1]
    if len(top) > 1:
        return w("answer.level", models=w.some(top, 3))
    return w("answer.noise" if _rivals(board) else "answer.real", model=top[0])


def _headline(view: View, models: list[Standing]) -> str:
    w, ranked = view.words, view.facts.overall.ranked
    if len(ranked) > 1:
        return standing_of_the_top(view, view.facts.overall)
    if ranked:
        return w("answer.alone", model=ranked[0].model, score=percent(view.score(ranked[0])))
    if not models:
        return w("answer.baselines")
    return w("answer.unranked" if view.facts.batch.rankable else "answer.too_small")


def _card(title: str, finding: Content, *text: str | None, kind: str = "") -> Html:
    paragraphs = (h("p", each) for each in text if each)
    return h(f"div.card{kind}", h("h2", title), h("p.finding", finding), paragraphs)


def _who(view: View, models: list[Standing]) -> Html:
    w, board = view.words, view.facts.overall
    if not board.ranked:
        reasons = [
            w("who.reason", model=row.model, reason=w.note(row.unranked_because or ""))
            for row in models[:3]
        ]
        if not view.facts.batch.rankable and models:
            reasons = [w("who.too_small", tasks=models[0].planned)]
        return _card(w("who"), w("who.nobody"), *(reasons or [w("who.baselines")]))
    top = board.ranked[0]
    level = [row.model for row in board.ranked if row.rank == 1]
    score = w(
        "who.score",
        name=view.score_name,
        score=percent(view.score(top)),
        interval=view.interval(board.statistics.of[top.evaluation].score),
    )
    if len(level) > 1:
        text = w("who.level", name=view.score_name, score=percent(view.score(top)))
        return _card(w("who"), w.some(level, 3), text)
    passed = w("who.passed", passed=top.passed, planned=top.planned)
    title = w("who" if len(board.ranked) > 1 else "who.alone")
    return _card(title, view.model(top), w.sentences(score, passed))


def _rivals(board: Board) -> list[Pair]:
    """The top model's pairs in which it has no real lead."""
    top = board.ranked[0].evaluation
    pairs = board.statistics.pairs
    return [p for p in pairs if p.first == top and not p.no_verdict_because and not p.leader]


def _lead(view: View) -> Html:
    w, board = view.words, view.facts.overall
    if len(board.ranked) < 2:
        return _card(w("lead"), w("lead.none"), w("lead.needs_two"))
    pair, second, rivals = board.statistics.pairs[0], board.ranked[1], _rivals(board)
    names = {row.evaluation: row.model for row in board.rows}
    close = w("lead.rivals", models=w.some([names[p.second] for p in rivals], 3))
    if second.rank == 1:
        return _card(w("lead"), w("lead.level"), close, kind=".unsure")
    low, high = map(points, pair.interval or (None, None))
    ahead = (pair.difference or 0) * 100
    gap = w(
        "lead.gap",
        points="<0.1" if ahead < 0.05 else f"{ahead:.1f}",
        model=second.model,
        low=low,
        high=high,
        p=p_equals(pair.p_adjusted),
    )
    if rivals:
        return _card(w("lead"), w("lead.unproven"), gap, close, kind=".unsure")
    return _card(w("lead"), w("lead.yes"), gap, w("lead.over_all"), kind=".good")


def p_equals(p: float | None) -> str:
    text = p_text(p)
    return f"p\xa0<\xa0{text[1:]}" if text.startswith("<") else f"p\xa0=\xa0{text}"


def _gate(view: View, rows: list[Standing]) -> Html:
    w, verdicts = view.words, view.facts.verdicts
    state = state_of(verdicts.get(rows[0].evaluation))
    states = Counter(state_of(verdicts.get(row.evaluation)) for row in rows)
    counts = (w("gate.count", count=n, state=w(f"gate.{s}.counted")) for s, n in states.items())
    everyone = w("gate.everyone", total=len(rows), counts=w("comma").join(counts))
    return _card(
        w("gate.of", model=rows[0].model),
        h("a", w(f"gate.{state}"), href="#gate"),
        explanation(view, rows[0]),
        everyone if len(rows) > 1 else None,
        kind={"passed": ".good", "failed": ".bad", "stale": ".unsure"}.get(state, ""),
    )
