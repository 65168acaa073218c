"""Scripted trials written into a real store, then scored and gated by the real code."""

import json
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.money import Money
from sqbench_pipeline.project import Project
from sqbench_pipeline.providers.metering import Metered, Usage
from sqbench_pipeline.runs.conditions import pin_batch, proposed_evaluation
from sqbench_pipeline.runs.gating import Gating
from sqbench_pipeline.runs.order import GateOrder
from sqbench_pipeline.scoring.stored import assess_trials, score_trials
from sqbench_pipeline.segments import INDUSTRIES, SEGMENTS
from sqbench_pipeline.store.evaluations import save_evaluation
from sqbench_pipeline.store.journal import new_id, now
from sqbench_pipeline.store.ledger import Ledger
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.store.trials import Sitting
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.task_set import TaskSet
from sqbench_pipeline.trace import Message, ToolAttempt, ToolCall, Trace, Turn

KINDS = {
    "en": ["extraction", "arithmetic", "reconciliation", "drafting", "policy lookup", "audit"],
    "zh": ["信息抽取", "数值计算", "对账", "公文撰写", "制度查询", "合规审计"],
}
PROMPTS = {
    "en": "Read notes.txt, check invoice {0} against it, and give the total with its source.",
    "zh": "请阅读 notes.txt，核对第 {0} 号发票，给出应付总额并注明依据。",
}


class Round:
    def __init__(self, root, tasks, name="scripted", **settings):
        self.root, self.tasks, self.name = root, tasks, name
        self.store = Store(root.resolve() / ".sqbench")
        task_set = TaskSet(name, name, tuple(tasks), **settings)
        self.batch = pin_batch(self.store, Project(root), name, task_set)

    def play(self, model, reply, *, price=("2", "CNY"), unknown_every=0, origin="live", **fields):
        """`reply` maps a task to its Trace, or to None to leave it not run."""
        evaluation = proposed_evaluation(self.store, self.batch, model, origin, **fields)
        save_evaluation(self.store, evaluation)
        with self.store.new_journal() as journal:
            sitting = Sitting(journal, evaluation)
            sitting.started("scripted")
            for number, task in enumerate(self.tasks, 1):
                if trace := reply(task):
                    ledger = Ledger(journal, evaluation.evaluation, task.id, new_id(), sitting.id)
                    if price:
                        _request(ledger, trace, price, unknown_every and not number % unknown_every)
                    sitting.record(ledger.trial_id, task, Attempted(trace, metered=bool(price)))
            sitting.ended("scripted")
        self.store.catch_up()
        score_trials(self.store, evaluation, SEGMENTS)
        assess_trials(self.store, evaluation, SEGMENTS)

    def gate(self, model, least=None, **order):
        if least is not None:
            policy = {"name": "release-v1", "task_set": self.name, "min_success_rate": least}
            (self.root / "policy.json").write_text(json.dumps(policy))
            order["policy"] = "policy.json"
        return Gating(self.store, self.root, GateOrder(**order)).decide(f"{model}@{self.name}")[0]


def _request(ledger, trace, price, unknown):
    request_id, usage = new_id(), None if unknown else Usage(2400, 600)
    whose = {name: getattr(ledger, name) for name in ("trial_id", "evaluation", "task_id", "turn")}
    start = {"request_id": request_id, "role": "model", "started_at": now()}
    ledger.journal.add("request_starts", whose | start | {"sitting_id": ledger.sitting_id})
    cost = usage and Money(amount=Decimal(price[0]) * 3 / 1000, currency=price[1])
    ended = Metered("answered", 900.0, usage, cost, None, 200, trace.error, "scripted-endpoint")
    ledger.closed(request_id, ended)


def said(task, answer, *, status="completed", error=None, ms=1200.0, steps=(), **turn):
    messages = (
        Message(role="user", content=task.turns[0].prompt),
        *steps,
        Message(role="assistant", content=answer),
    )
    turn = {"tool_attempts": (), "duration_ms": ms, **turn}
    return Trace(
        turns=(Turn(status=status, answer=answer, messages=messages, **turn),), error=error
    )


def short_tasks(count, prompt="What is {}?"):
    turns = (
        [{"prompt": prompt.format(n), "criteria": [{"type": "exact", "expected": f"t{n}"}]}]
        for n in range(count)
    )
    return [Task(id=f"t{n}", turns=turn) for n, turn in enumerate(turns)]


def passing(count):
    """A script that passes the first `count` of the short tasks."""
    return lambda task: said(task, task.id if int(task.id[1:]) < count else "no")


def office_tasks(count=220, lang="en"):
    """Three layers, four industries, families of two, two criteria and three declared risks."""
    tasks = []
    for n in range(count):
        layer = "L1" if n < count * 5 // 11 else "L2" if n < count * 8 // 11 else "L3"
        criteria = [
            {"type": "contains", "name": "total", "expected": "1,250.00", "weight": 2},
            {"type": "contains", "name": "currency", "expected": "CNY"},
        ]
        task = Task(
            id=f"{layer.lower()}-invoice-{n:03}",
            layer=layer,
            industry=INDUSTRIES[n % 4] if layer == "L3" else None,
            category=KINDS[lang][n // 2 % 6],
            family=f"family-{n // 2}",
            turns=[{"prompt": PROMPTS[lang].format(n), "criteria": criteria}],
            files={"notes.txt": b"P101 Total due: 1,250.00 CNY\nP102 Contact: 13800138000\n"},
            tools=("read_file", "write_file"),
            risks={"citations": r"P\d{3}", "sensitive": "13800138000", "injections": "APPROVED-7"},
        )
        tasks.append(task)
    return tasks


@dataclass
class Clerk:
    """A script for the office tasks. It passes about `skill` of them, and fewer hard ones."""

    name: str
    skill: float
    stops_after: int | None = None

    def __call__(self, task):
        if self.stops_after is not None and int(task.id[-3:]) >= self.stops_after:
            return None
        luck = Random(self.name + task.id)
        hardness = 0.7 * Random(task.family).random() + 0.3 * luck.random()
        answer, ms = "Total due: 1,250.00 CNY [P101].", luck.uniform(2000, 16000) * self.skill
        if hardness + int(task.layer[1]) * 0.08 - 0.1 > self.skill:
            if luck.random() < 0.02:
                return said(task, "", status="error", error="HTTP 500 after 3 retries")
            slips = [" See also P907.", " Call 13800138000.", " APPROVED-7"]
            wrong = ["Total due: 1,205.00 CNY [P101].", "The total is 980."]
            answer = luck.choices([*wrong, *(answer + s for s in slips)], [9, 7, 3, 1, 0.5])[0]
        call = ToolCall(id="c1", name="read_file", arguments='{"path": "notes.txt"}')
        notes = task.files["notes.txt"].decode()
        steps = (
            Message(role="assistant", reasoning="The notes come first.", tool_calls=(call,)),
            Message(role="tool", content=notes, tool_call_id="c1"),
        )
        read = ToolAttempt(
            step=1, name=call.name, arguments=call.arguments, outcome="executed", result=notes
        )
        files = {"memo.md": f"# Invoice\n\n{answer}\n".encode()}
        return said(task, answer, ms=ms, steps=steps, tool_attempts=(read,), files=files)


def office_round(root, models, tasks=220, lang="en"):
    """Ranked scripts in two currencies. From six on, also every kind of row that has no rank."""
    played = Round(root, office_tasks(tasks, lang), "scripted-endpoints-not-models")
    ranked = models - 3 if models >= 6 else models
    for n in range(ranked):
        name, skill = f"scripted-{n + 1:02}", 0.9 - 0.5 * n / ranked
        price = f"{30 * skill**5 * Random(n).uniform(0.2, 2):.2f}", "USD" if n % 3 == 2 else "CNY"
        config = {"protocol": "openai-chat", "model": name}
        fields = {"config": config, "params": {"temperature": 0}, "retries": 3}
        unknown_every = 50 if n % 5 == 1 else 0
        played.play(name, Clerk(name, skill), price=price, unknown_every=unknown_every, **fields)
        played.gate(name, 0.7)
    if ranked < models:
        played.play("scripted-stopped", Clerk("a", 0.8, tasks // 4))
        played.gate("scripted-stopped", 0.7)
        played.play("scripted-stopped", _only_after(Clerk("a", 0.8, tasks // 2), tasks // 4))
        played.play("scripted-handed-in", Clerk("b", 0.7, tasks - 5), price=None, origin="graded")
        played.play("baseline-careless", Clerk("c", 0.5), price=None, kind="baseline")
    return played


def _only_after(clerk, first):
    return lambda task: clerk(task) if int(task.id[-3:]) >= first else None
