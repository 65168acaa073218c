"""Whether a tool request's arguments fit the tool's schema."""

import json
from functools import partial
from typing import Any

from sqbench_pipeline.agent.toolbox import NotDone
from sqbench_pipeline.criteria.schemas import argument_fault, in_time, may_run_away
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.providers.protocols.wire import nests_deeper
from sqbench_pipeline.sandbox.threads import in_thread
from sqbench_pipeline.sandbox.workers import Stopped

MAX_DEPTH = 64


async def check_arguments(arguments: dict[str, Any], schema: dict[str, Any]) -> None:
    if nests_deeper(arguments, MAX_DEPTH):
        raise NotDone("malformed", f"the arguments nest deeper than {MAX_DEPTH} levels.")
    text = json.dumps(schema)
    check = partial(in_time, argument_fault, text, arguments)
    try:
        fault = await in_thread(check) if may_run_away(text) else check()
    except Stopped as stopped:
        fault = f"checking the arguments {stopped}"
    except LookupError as missing:
        raise StopSending(f"a tool's schema refers to {missing}, which is not in it") from None
    if fault:
        raise NotDone("malformed", f"{fault}. The tool was not run.")
