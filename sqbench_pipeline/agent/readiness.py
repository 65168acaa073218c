"""Faults in tasks' own tools and files that would otherwise show only after money was spent."""

from collections import Counter
from collections.abc import Sequence

from sqbench_pipeline.agent.programs import check_program
from sqbench_pipeline.agent.prompts import files_as_text, shows_files
from sqbench_pipeline.errors import InputError
from sqbench_pipeline.providers.keys import Keys
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.tasks.task import Task
from sqbench_pipeline.tasks.tools import BUILT_IN_TOOLS, McpServer


def check_tasks(tasks: Sequence[Task], keys: Keys, *, inlines_files: bool) -> None:
    for task in tasks:
        if inlines_files and shows_files(task):
            files_as_text(task)
        try:
            if task.business_tools:
                _check_business_tools(task)
            for server in task.mcp_servers:
                _check_server(server, keys)
        except (InputError, StopSending) as error:
            raise InputError(str(error), place=f"task {task.id}") from None


def _check_business_tools(task: Task) -> None:
    from sqbench_pipeline.agent.business_tools import load_function, place_in

    names = Counter(tool.name for tool in task.business_tools)
    names.update({*task.tools, *task.forbidden_tools}.intersection(BUILT_IN_TOOLS))
    for tool in task.business_tools:
        if names[tool.name] > 1:
            raise InputError(f"two tools are named {tool.name}; rename or drop one")
        try:
            place_in(task.state, tool)
        except ValueError as error:
            raise InputError(f"tool {tool.name}: {error}") from None
        if tool.python:
            load_function(tool)


def _check_server(server: McpServer, keys: Keys) -> None:
    for name in filter(None, (*server.env, server.api_key_env)):
        keys.value(name)
    if server.command:
        check_program(server.command, f"MCP server {server.name}", server.files)
