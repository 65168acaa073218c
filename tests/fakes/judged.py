"""A scripted judge, and a project whose work is scored in-process."""

import json
import re

from fakes.endpoint import chat
from sqbench_pipeline.leaderboard.ranking import standings
from sqbench_pipeline.project import Project
from sqbench_pipeline.runs.elsewhere import record_work
from sqbench_pipeline.runs.judging import Judging
from sqbench_pipeline.runs.watcher import Watcher
from sqbench_pipeline.scoring.stored import assess_trials
from sqbench_pipeline.segments import SEGMENTS
from sqbench_pipeline.store.evaluations import evaluation_named
from sqbench_pipeline.store.store import Store
from sqbench_pipeline.trace import Trace, Turn


def says_words(request, **more):
    """A point `says WORD` is met if the answer holds the word."""
    answer = re.search(r"BEGIN DELIVERED ANSWER>>>\n(.*)\n", request.prompt)[1]
    words = re.findall(r"^\d+\. says (\S+)$", request.prompt, re.M)
    points = [
        {"point": n, "met": w in answer, "quotation": w if w in answer else "", "reason": "r"}
        for n, w in enumerate(words, 1)
    ]
    return chat(json.dumps({"points": points, **more}))


def saying(*words, **fields):
    return {"type": "judge", "rubric": [f"says {word}" for word in words], **fields}


def tasks(*criteria, count=1, **fields):
    return [
        {"id": f"t{i}", "prompt": f"Task {i}. ANSWER=red", "criteria": list(criteria), **fields}
        for i in range(count)
    ]


def scored(project, answer, *, name="m", batch="b", **order):
    """Grade one answer to every task of set.jsonl, and give the rows of `results`."""
    loaded, store = Project(project.root), Store.at(project.root)
    task_set = loaded.task_set("set.jsonl")
    turn = answer if isinstance(answer, Turn) else Turn(status="completed", answer=answer)
    work = {task.id: Trace(turns=[turn]) for task in task_set.tasks}
    evaluation = record_work(store, loaded, task_set, batch, name, work)
    Judging.ordered(loaded, order).score(store, evaluation, SEGMENTS, Watcher())
    assess_trials(store, evaluation_named(store, evaluation.evaluation), SEGMENTS)
    return store.rows("FROM results WHERE evaluation = $1 ORDER BY position", f"{name}@{batch}")


def board(project, batch="b"):
    return {row.model: row for row in standings(Store.at(project.root), batch)}
