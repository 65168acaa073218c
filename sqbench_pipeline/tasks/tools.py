"""The tools that a task declares for itself."""

from sqbench_pipeline.frozen import Frozen

BUILT_IN_TOOLS = ("list_files", "read_file", "write_file", "search", "shell")


class BusinessTool(Frozen):
    name: str


class McpServer(Frozen):
    name: str
