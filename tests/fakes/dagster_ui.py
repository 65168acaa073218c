"""A running `sqbench ui`, and its GraphQL API."""

import time
from contextlib import suppress
from pathlib import Path

import httpx

PATIENCE_S = 300
REPOSITORY = {"repositoryLocationName": "sqbench", "repositoryName": "__repository__"}


def eventually(find):
    """The first true value. It looks seldom, as the processes that it waits for need the CPU."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.5)
    return found


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Ui:
    def __init__(self, project):
        self.log = project.root / "ui.log"
        with self.log.open("w") as log:
            self.process = project.start("ui", "--port", 0, stderr=log)
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.log.read_text()
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE_S, trust_env=False)

    def ask(self, query, **variables):
        reply = self.http.post("/graphql", json={"query": query, "variables": variables}).json()
        assert "errors" not in reply, reply
        return next(iter(reply["data"].values()))

    def runs(self, **filters):
        """Oldest first, each with its tags as a dict."""
        found = self.ask(
            """query($filter: RunsFilter) { runsOrError(filter: $filter) {
            ... on Runs { results { id status tags { key value } } } } }""",
            filter=filters,
        )["results"]
        return [run | {"tags": {t["key"]: t["value"] for t in run["tags"]}} for run in found[::-1]]

    def processes(self):
        """The IDs of this process and of its descendants."""
        found = [self.process.pid]
        for pid in found:
            for listing in Path(f"/proc/{pid}/task").glob("*/children"):
                with suppress(OSError):
                    found += map(int, listing.read_text().split())
        return found

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE_S)
        return self.process.returncode
