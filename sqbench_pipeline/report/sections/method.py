"""The versions and conditions of the run, the method, and its limits."""

from collections.abc import Iterator

from pydantic import JsonValue

from sqbench_pipeline import __version__
from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.report.markup import Content, Html, h, row, table, terms
from sqbench_pipeline.report.view import View, moment
from sqbench_pipeline.store.database import to_json

_DEFINED = ("passed", "interval", "lead", "completion", "reliability", "unknown")
_LIMITS = ("scope", "one_pass", "detectors", "cost", "independent")
_LISTED = ("served", "params", "judge", "scorer", "run_at")


def conditions(view: View) -> Html:
    w, facts, batch = view.words, view.facts, view.facts.batch
    # The seed regenerates a private variant, and the hash would confirm a guess at it.
    secret = view.unknown("withheld") if facts.public and batch.seed is not None else None
    pinned = terms(
        [
            (w("task_set"), w("versioned", name=batch.task_set, version=batch.task_set_version)),
            (w("batch"), batch.batch),
            (w("started"), moment(batch.run_at)),
            (w("manifest"), secret or h("code", batch.manifest_sha256[:16])),
            (w("seed"), secret or batch.seed),
            (w("scorer"), batch.scorer_version),
            (
                w("risk_policy"),
                [facts.risk_policy.name, " ", h("code", batch.risk_policy_sha256[:8])],
            ),
            (w("weighting_policy"), facts.weighting.name),
            ("SQBench Pipeline", __version__),
        ]
    )
    known = [conditions_of(view, each) for each in facts.rows]
    keys = [key for key in _LISTED if any(each[key] for each in known)]
    lines = [
        row(view.model(each), *(h("td.text", values[key] or "—") for key in keys))
        for each, values in zip(facts.rows, known, strict=True)
    ]
    header = [h("th.left", w(key), scope="col") for key in ("model", *keys)]
    return view.section("conditions", pinned, table(w("conditions.title"), header, lines))


def conditions_of(view: View, each: Standing) -> dict[str, Content]:
    """Never the endpoint's address or an agent's command, which may hold a secret."""
    evaluation = view.facts.evaluations[each.evaluation]
    timeout = evaluation.request_timeout_s
    return {
        "protocol": _model_id(view, evaluation.config.get("protocol")),
        "model_id": _model_id(view, evaluation.config.get("model")),
        "served": ", ".join(_model_id(view, name) or "" for name in each.served_models[:5]) or None,
        "params": ", ".join(_parameters(view, each.params)) or None,
        "retries": evaluation.retries,
        "request_timeout": None if timeout is None else view.duration(timeout * 1000),
        "judge": ", ".join(each.judges) or None,
        "scorer": each.scorer_version,
        "run_at": moment(each.run_at),
    }


def _model_id(view: View, name: JsonValue) -> str | None:
    """A local server names its model by a path, of which a public report gives only the end."""
    if not isinstance(name, str):
        return None
    return name.replace("\\", "/").rpartition("/")[2] if view.facts.public else name


def _parameters(view: View, params: JsonValue) -> Iterator[str]:
    """Text in a parameter may be a prompt, so a public report shows only numbers and switches."""
    for name, value in params.items() if isinstance(params, dict) else ():
        if view.facts.public and isinstance(value, str | list | dict):
            yield f"{name}={view.words('withheld')}"
        else:
            text = to_json(value)
            yield f"{name}={text[:200]}{'…' if text[200:] else ''}"


def method(view: View) -> Html:
    w = view.words
    defined = ((h("dt", w(f"define.{k}")), h("dd", w(f"define.{k}.as"))) for k in _DEFINED)
    limits = [h("li", w(f"limit.{key}")) for key in _LIMITS]
    if any(each.judges for each in view.facts.rows):
        limits.insert(3, h("li", w("limit.judge")))
    return view.section(
        "method",
        h(
            "div.columns",
            h("div", h("h3", w("method.reading")), h("dl.defined", defined)),
            h("div", h("h3", w("method.limits")), h("ul.limits", limits)),
        ),
        lead="",
    )
