"""sqbench review"""

from pathlib import Path
from typing import Annotated

from typer import Option

from sqbench_pipeline.cli.options import BatchArgument
from sqbench_pipeline.errors import InputError


def command(
    batch: BatchArgument = None,
    list_: Annotated[bool, Option("--list", help="Show the queue and decide nothing.")] = False,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the queue as .xlsx or .csv, to fill in.")
    ] = None,
    import_: Annotated[
        Path | None, Option("--import", metavar="FILE", help="Record a filled-in sheet.")
    ] = None,
    agreement: Annotated[
        bool, Option("--agreement", help="Compare the judge's marks with people's decisions.")
    ] = False,
    audit: Annotated[
        int, Option(min=0, metavar="N", help="Add N judged points, with the judge's mark hidden.")
    ] = 0,
    findings: Annotated[
        bool, Option("--findings", help="Add the findings, to confirm or dismiss.")
    ] = False,
    task: Annotated[
        list[str] | None, Option(metavar="ID", help="Every point and finding of this task only.")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="NAME", help="Who decides. Default: your login name.")
    ] = None,
) -> None:
    """Settle the scores that wait for a person, or overrule a judge or a detector."""
    from sqbench_pipeline.cli import reviewing
    from sqbench_pipeline.review.queue import items_of, queue
    from sqbench_pipeline.store.batches import batch_named, one_task
    from sqbench_pipeline.store.store import Store

    if sum(map(bool, (list_, export, import_, agreement))) > 1:
        raise InputError("give only one of --list, --export, --import and --agreement")
    store = Store.at(Path.cwd())
    name = batch_named(store, batch).batch
    if import_:
        return reviewing.import_sheet(store, import_, batch and name, by)
    if agreement:
        return reviewing.put_agreement(store, name)
    tasks = [one_task(store, name, task_id).id for task_id in task or ()]
    items = queue(items_of(store, name), findings=findings, tasks=tasks, audit=audit)
    reviewing.say_queue(store, name, items)
    if export:
        reviewing.export(store, items, export)
    elif items and list_:
        reviewing.put_queue(items)
    elif items:
        reviewing.converse(store, items, by)
    return None
