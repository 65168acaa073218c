"""A seeded run against a provider that misbehaves, killed again and again, then audited.

The provider keeps its own books. Afterwards every request that it received must be in the ledger,
known usage must match its own exactly, the rest must be marked unknown, and no recorded trial may
have been lost or run again. Exits 1 if not.
"""

import argparse
import asyncio
import json
import random
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
from aiohttp import web

FAULTS = ("429", "500", "reset", "stall", "broken stream", "no usage")


@dataclass
class Provider:
    rng: random.Random
    fault_rate: float
    latency_s: float
    received: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    billed: dict[str, tuple[int, int]] = field(default_factory=dict)
    charged: Counter[str] = field(default_factory=Counter)

    async def chat(self, request: web.Request) -> web.StreamResponse:
        found = re.search(r"ANSWER=(\w+)", await request.text())
        answer = found[1] if found else "probe"
        self.received[answer] += 1
        fault = self.rng.choice(FAULTS) if self.rng.random() < self.fault_rate else "none"
        self.faults[fault] += 1
        if fault in ("429", "500"):
            headers = {"retry-after-ms": "20"} if fault == "429" else {}
            return web.json_response(
                {"error": {"message": fault}}, status=int(fault), headers=headers
            )
        reply_id = f"reply-{len(self.billed)}"
        read, written = self.billed[reply_id] = self.rng.randint(1, 999), self.rng.randint(1, 99)
        self.charged[answer] += 1
        await asyncio.sleep(60 if fault == "stall" else self.rng.random() * 2 * self.latency_s)
        events = [
            {"choices": [{"delta": {"content": answer}}]},
            {"choices": [{"delta": {}, "finish_reason": "stop"}]},
            {"choices": [], "usage": {"prompt_tokens": read, "completion_tokens": written}},
        ]
        kept = {"reset": 0, "broken stream": 1, "no usage": 2}.get(fault, 3)
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        try:
            for event in events[:kept]:
                await response.prepare(request)
                await response.write(f"data: {json.dumps(event | {'id': reply_id})}\n\n".encode())
            if kept > 1:
                await response.write(b"data: [DONE]\n\n")
            elif request.transport:
                request.transport.abort()
        except ConnectionError:
            pass
        return response


def recorded_trials(folder: Path) -> dict[str, str]:
    """Task to trial, from the journals' whole lines, without the product's help."""
    journals = sorted((folder / ".sqbench" / "journal").glob("*.jsonl"))
    lines = (line for path in journals for line in path.read_bytes().split(b"\n")[:-1])
    trials = [json.loads(line)["trials"] for line in lines if line.startswith(b'{"trials"')]
    return {trial["task_id"]: trial["trial_id"] for trial in trials}


async def run_with_kills(args: argparse.Namespace, folder: Path, provider: Provider) -> list[str]:
    """Two kills in three fall among the requests, and the rest anywhere in start-up."""
    rng, problems, frozen, trials = random.Random(args.seed), [], {}, {}
    command = (args.sqbench, "run", "set.jsonl", "-m", "m", "--no-gate")
    for kill in range(args.kills + 1):
        with (folder / "output.log").open("w") as log:
            process = await asyncio.create_subprocess_exec(
                *command, cwd=folder, stdout=log, stderr=log
            )
        ending = asyncio.ensure_future(process.wait())
        if kill < args.kills:
            if rng.random() < 2 / 3:
                goal = provider.received.total() + rng.randint(1, 2 * args.tasks // args.kills)
                while provider.received.total() < goal and not ending.done():
                    await asyncio.sleep(0.002)
            else:
                await asyncio.wait([ending], timeout=rng.uniform(0.2, 4))
            if ending.done():
                problems.append(f"the run ended by itself before kill {kill + 1}")
            else:
                process.kill()
        await ending
        await asyncio.sleep(0.1)
        now = recorded_trials(folder)
        problems += [
            f"{task} was lost or replaced" for task in trials if now.get(task) != trials[task]
        ]
        problems += [
            f"{task} ran again" for task in frozen if provider.received[task] > frozen[task]
        ]
        trials, frozen = now, {task: provider.received[task] for task in now}
    if process.returncode:
        problems.append(f"the last run failed:\n{(folder / 'output.log').read_text()}")
    return problems


def audit(folder: Path, provider: Provider, tasks: int) -> list[str]:
    with duckdb.connect(folder / ".sqbench" / "store.duckdb", read_only=True) as db:
        requests = db.sql(
            """SELECT if(role = 'probe', 'probe', task_id), response_id, input_tokens, output_tokens
            FROM requests"""
        ).fetchall()
        statuses = dict(db.sql("SELECT status, count(*) FROM trials GROUP BY ALL").fetchall())
    known = {reply: (read, written) for _, reply, read, written in requests if read}
    unknown = sum(read is None for _, _, read, _ in requests)
    print(f"provider: {provider.received.total():,} requests, {dict(provider.faults)}")
    print(f"ledger: {len(requests):,} requests, {len(known):,} known, {unknown:,} unknown")
    print(f"trials: {statuses}")
    missing = provider.received - Counter(task for task, *_ in requests)
    as_free = provider.charged - Counter(task for task, _, read, _ in requests if read != 0)
    return [
        *(f"{task}: a request is not in the ledger" for task in missing),
        *(f"{task}: a charged request is recorded as free" for task in as_free),
        *(f"{reply}: usage differs" for reply in known if known[reply] != provider.billed[reply]),
        *([] if sum(statuses.values()) == tasks else ["there is not one trial for each task"]),
    ]


async def main(args: argparse.Namespace) -> int:
    provider = Provider(random.Random(args.seed), args.fault_rate, args.latency_ms / 1000)
    app = web.Application()
    app.router.add_post("/v1/chat/completions", provider.chat)
    runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
    with tempfile.TemporaryDirectory() as path:
        folder, url = Path(path), f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        model = {"base_url": url, "model": "m", "stream": True, "timeout_s": 2, "concurrency": 64}
        (folder / "sqbench.yaml").write_text(json.dumps({"models": {"m": model}}))
        names = (f"a{number}" for number in range(args.tasks))
        rows = ({"id": name, "prompt": f"ANSWER={name}", "expected": name} for name in names)
        (folder / "set.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        problems = await run_with_kills(args, folder, provider)
        problems += audit(folder, provider, args.tasks)
    await runner.cleanup()
    print("\n".join(problems[:20]) or f"no problem over {args.kills} kills")
    return 1 if problems else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--fault-rate", type=float, default=0.1)
    parser.add_argument("--latency-ms", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sqbench", default=Path(sys.executable).with_name("sqbench"))
    sys.exit(asyncio.run(main(parser.parse_args())))
