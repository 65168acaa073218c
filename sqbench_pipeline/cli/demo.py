"""sqbench demo"""

from pathlib import Path

import typer

TASK_SET = "open-220"


def command() -> None:
    """The whole pipeline on scripted baseline agents: no key, no network, no judge."""
    from sqbench_pipeline.agent.config import BASELINES
    from sqbench_pipeline.cli.evaluating import evaluate
    from sqbench_pipeline.cli.terminal import say
    from sqbench_pipeline.project import Project, Settings
    from sqbench_pipeline.runs.order import GateOrder, Order

    say("These agents are scripts, not models. Their scores show the pipeline and rank nobody.")
    say("No judge is used (--no-judge): only the automatic criteria are scored.")
    project = Project(Path.cwd(), Settings())
    first, order = project.task_set(TASK_SET).tasks[0].id, Order(no_judge=True)
    code = evaluate(project, TASK_SET, None, None, list(BASELINES), order, GateOrder())
    say(f"\nLook at a trial: sqbench show baseline-careless@{TASK_SET} {first}")
    say("Try your own model: sqbench init")
    raise typer.Exit(code)
