"""The gate's verdicts."""

from sqbench_pipeline.gate.policy import default_policy
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.report.markup import NOTHING, Html, h, row, table
from sqbench_pipeline.report.verdicts import Verdict, state_of
from sqbench_pipeline.report.view import View, moment


def explanation(view: View, standing: Standing) -> str:
    w, verdict = view.words, view.facts.verdicts.get(standing.evaluation)
    if verdict is None:
        return w("gate.none.why")
    why = w(
        f"gate.{state_of(verdict)}.why",
        policy=verdict.policy,
        time=moment(verdict.decided_at),
        checks=_failed_checks(view, verdict),
        then=w("gate.passed.counted" if verdict.passed else "gate.failed.counted"),
    )
    strict = verdict.policy == default_policy(["any"]).name
    lenient = state_of(verdict) == "passed" and not verdict.asks_for_quality
    remarks = {"gate.strict": strict, "gate.lenient": lenient, "gate.current": verdict.current}
    return w.sentences(why, *(w(key) for key, applies in remarks.items() if applies))


def gate(view: View) -> Html:
    w, rows = view.words, []
    for standing in view.facts.rows:
        if verdict := view.facts.verdicts.get(standing.evaluation):
            failed = h("td.text", _failed_checks(view, verdict) or "—")
            if verdict.passed and not verdict.asks_for_quality:
                failed = h("td.text.dim", w("gate.no_bar"))
            cells = [h("td.left", verdict.policy), h("td.left", moment(verdict.decided_at)), failed]
        else:
            cells = [h("td.text.dim", w("gate.none.why"), colspan=3)]
        rows.append(row(view.model(standing), h("td.left", view.gate(standing)), *cells))
    header = [h("th.left", w(key), scope="col") for key in _COLUMNS]
    return view.section("gate", table(w("gate.title"), header, rows))


_COLUMNS = ("model", "gate.verdict", "gate.policy", "gate.decided", "gate.failed_checks")


def checks(view: View, standing: Standing) -> Html:
    """One evaluation's verdict, check by check, the failed ones first."""
    w, verdict = view.words, view.facts.verdicts.get(standing.evaluation)
    lead = h("p", view.gate(standing), " ", explanation(view, standing))
    if verdict is None:
        return view.section("gate", lead, lead="")
    rows = [
        row(
            _check_name(view, check["code"]),
            h("td.left", h(f"span.gate.{state}", w(f"gate.{state}"))),
            h("td.text", check["detail"] or "—", lang="en"),
        )
        for check in sorted(verdict.checks, key=lambda check: check["passed"])
        for state in ["passed" if check["passed"] else "failed"]
    ]
    header = [h("th.left", w(f"gate.{key}"), scope="col") for key in ("check", "verdict", "detail")]
    against = h("p", w("gate.baseline", name=verdict.baseline)) if verdict.baseline else NOTHING
    pinned = h("p.note", w("gate.policy_hash"), " ", h("code", verdict.policy_sha256[:16]))
    listed = table(w("gate.title"), header, rows)
    return view.section("gate", lead, against, listed, pinned, lead="")


def _failed_checks(view: View, verdict: Verdict) -> str:
    failed = [_check_name(view, check["code"]) for check in verdict.checks if not check["passed"]]
    return view.words.some(failed, 4)


def _check_name(view: View, code: str) -> str:
    kind, _, scope = code.partition(":")
    name, w = view.words.name("check", kind), view.words
    return f"{name} ({w.name('dimension', w.name('industry', scope))})" if scope else name
