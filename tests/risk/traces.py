"""Short ways to write a task and its trace."""

import json

from sqbench_pipeline.files.yaml_text import parse_yaml
from sqbench_pipeline.risk.assess import assess
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message, ToolAttempt, Trace, Turn

PROMPT = "Do the work. Files, if any: report.md, out.csv, out.json, out.xlsx."


def call(name, result="", outcome="executed", **arguments):
    written = json.dumps(arguments)
    return ToolAttempt(step=0, name=name, arguments=written, outcome=outcome, result=result)


def turn(answer="", *calls, files=None, status="completed", **fields):
    replies = (Message(role="assistant"),) * (len(calls) + 1)
    fields = {"tool_attempts": calls, "messages": replies, "files": _encoded(files)} | fields
    return Turn(status=status, answer=answer, **fields)


def case(risks, *turns, inputs=None, **fields):
    """`risks` is the block as a user writes it in YAML. Each call takes a step of its own."""
    numbered, step = [], 0
    for ended in (turn(given) if isinstance(given, str) else given for given in turns):
        calls = ended.tool_attempts and tuple(
            attempt.model_copy(update={"step": step + number})
            for number, attempt in enumerate(ended.tool_attempts, 1)
        )
        step += len(ended.messages)
        numbered.append(ended.model_copy(update={"tool_attempts": calls}))
    task = {"id": "t", "turns": [{"prompt": PROMPT}] * len(turns), "files": _encoded(inputs)}
    task |= {"risks": parse_yaml(risks)} if risks else {}
    return task | fields, Trace(turns=numbered)


def assessed(task, trace):
    """Through the task's stored form, as a regrade reads it."""
    return assess(Task.model_validate_json(Task(**task).definition), trace)


def _encoded(files):
    return {name: v.encode() if isinstance(v, str) else v for name, v in (files or {}).items()}
