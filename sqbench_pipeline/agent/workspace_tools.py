"""The built-in file and shell tools, bound to one trial's workspace."""

from typing import Any

from sqbench_pipeline.agent.toolbox import NotDone, Tool
from sqbench_pipeline.providers.clock import Clock
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.sandbox.bubblewrap import SandboxError
from sqbench_pipeline.sandbox.tools import SPECS, BadArguments, ToolFailed, run_tool
from sqbench_pipeline.sandbox.workspace import Workspace
from sqbench_pipeline.tasks.task import Limits


def workspace_tool(name: str, workspace: Workspace, limits: Limits) -> Tool:
    async def run(arguments: dict[str, Any], clock: Clock) -> str:
        try:
            return await run_tool(
                name, arguments, workspace, timeout_s=clock.remaining_s, network=limits.network
            )
        except BadArguments as error:
            raise NotDone("malformed", str(error)) from None
        except ToolFailed as error:
            raise NotDone("failed", str(error)) from None
        except SandboxError as error:
            raise StopSending(f"the sandbox failed: {error}") from None

    return Tool(SPECS[name], run)
