"""The benchmarks' stub provider, for tests that need its speed or its own accounts."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "stub_provider.py"


class Stub:
    def __init__(self, *flags):
        command = [sys.executable, SCRIPT, *map(str, flags)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self._origin = f"http://127.0.0.1:{int(self._process.stdout.readline())}"
        self.url = f"{self._origin}/v1"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.communicate()

    def stats(self):
        with build_opener(ProxyHandler({})).open(f"{self._origin}/stats") as response:
            return json.load(response)
