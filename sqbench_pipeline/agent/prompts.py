"""What the model is sent at the start of each turn."""

from sqbench_pipeline.agent.toolbox import permitted_tools
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.trace import Message


def opening_messages(task: Task, turn: int, *, inline: bool) -> list[Message]:
    prompt = task.turns[turn - 1].prompt
    if turn > 1:
        return [Message(role="user", content=prompt)]
    if inline and shows_files(task):
        prompt = f"{files_as_text(task)}\n\n{prompt}"
    system = [Message(role="system", content=task.system)] if task.system else []
    return [*system, Message(role="user", content=prompt)]


def shows_files(task: Task) -> bool:
    """Whether the files go into the prompt, because no permitted tool could read them."""
    if not task.files:
        return False
    return {"read_file", "search", "shell"}.isdisjoint(permitted_tools(task))


def files_as_text(task: Task) -> str:
    from sqbench_pipeline.sandbox.documents import as_text

    texts = {name: as_text(name, task.files[name]) for name in sorted(task.files)}
    if unreadable := [name for name, text in texts.items() if text is None]:
        cause = f"{unreadable[0]} has no text to put in the prompt; give the task the shell tool"
        raise InputError(cause, place=f"task {task.id}")
    return "\n\n".join(f'<file name="{name}">\n{text}\n</file>' for name, text in texts.items())
