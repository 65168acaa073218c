"""Faults at the very end of a run, which no later trial can tell from an outage."""

import asyncio
from contextlib import nullcontext

import pytest

from sqbench_pipeline.agent.contract import Attempted
from sqbench_pipeline.providers.metering import StopSending
from sqbench_pipeline.runs.outage import Ended, OutageWatch
from sqbench_pipeline.trace import Trace, Turn


def recorded_and_probes(faults, *, up):
    """One trial after another, each with its fault or None."""
    watch, recorded, probes = OutageWatch(), [], []

    async def probe():
        probes.append(up)
        return up

    for at, fault in enumerate(faults):
        trace = Trace(turns=[Turn(status="error" if fault else "completed")])
        times = (at - 100, at - 99.5)
        watch.add(
            Ended(Attempted(trace, fault=fault), *times, lambda n=at: recorded.append(n), probe)
        )
    with pytest.raises(StopSending) if faults[-1] and not up else nullcontext():
        asyncio.run(watch.resolve())
    return sorted(recorded), len(probes)


@pytest.mark.parametrize("fault", ["service", "timeout", "unreachable", "rejected"])
def test_the_last_tasks_fail_only_if_the_endpoint_still_works(fault):
    assert recorded_and_probes([None, fault, fault], up=False) == ([0], 1)
    assert recorded_and_probes([None, fault, fault], up=True) == ([0, 1, 2], 1)


def test_a_fault_before_an_answer_costs_no_probe():
    assert recorded_and_probes(["service", None], up=False) == ([0, 1], 0)
