"""Someone who does what a page says, in a project whose hosted models are a fake on loopback."""

import contextlib
import inspect
import io
import json
import os
import re
import shlex
import sys
from string import Template
from unittest.mock import patch

import openpyxl
import pytest

from fakes.endpoint import chat, tool_call
from fakes.project import Folder
from sqbench_pipeline.cli.app import main
from sqbench_pipeline.files.yaml_text import parse_yaml

KEY = "sk-0123456789abcdef"
NOT_RUN = {
    r"sqbench (ui|cluster)\b|make cluster\b|dg dev\b": "serves until it is stopped",
    r"(\S*pip|npm) install |python3 -m venv |source \.venv/": "installs",
    r"make (demo|test)$": "installs, then runs test_the_demo's command or these tests",
    r"make bench\b": "needs the peers",
    r"dg launch ": "needs dagster-dg-cli, which is no dependency",
    r"SQBENCH_TEST_SERVER=": "needs a llama.cpp server",
}
SHIPPED = {"open-220", "zh-20"}
START_DAGSTER = {"demo", "run", "score", "grade", "import", "review"}
READ_ONLY = {"--dry-run", "--export", "--agreement"}
ANSWERS = {
    "KX-0072": "KX-0072",
    "12500": "是 1,625 元。",
    "hotel bill": "The bill is over the limit by 1280",
}


def knowing(request):
    """Scripted to be right on the pages' tasks, and to accept a delivery when it is the judge."""
    prompt = request.prompt
    if delivered := re.search(r"BEGIN DELIVERED ANSWER>>>\n(.*)", prompt):
        numbers = re.findall(r"^(\d+)\. ", prompt, re.M)
        mark = {"met": True, "quotation": delivered[1], "reason": "It does."}
        return chat(json.dumps({"points": [{"point": int(n), **mark} for n in numbers]}))
    if "Order A-17" in prompt:
        if request.body["messages"][-1]["role"] == "user":
            return tool_call("set_status", {"id": "A-17", "status": "returned"})
        return tool_call("refund", {"id": "A-17", "amount": "59.00"})
    if "unmetered" in prompt:
        return chat("ok", usage=None)
    return chat(next((answer for cue, answer in ANSWERS.items() if cue in prompt), "ok"))


class Reader(Folder):
    def __init__(self, root, server):
        super().__init__(root)
        self.server, self.shown = server, ""
        self.env = {name: value for name, value in self.env.items() if not name.endswith("_KEY")}

    def workbook(self, name, rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(self.root / name)

    def save(self, name, text):
        """A page shows only its own part of sqbench.yaml, so that is added to what is there."""
        if name == "sqbench.yaml":
            old, new = parse_yaml((self.root / name).read_text("utf-8")), parse_yaml(text)
            text = old | new | {"models": old["models"] | new.get("models", {})}
        # Excel on a Chinese system saves CSV as GBK.
        self.write(name, text.encode("gbk") if name.endswith(".csv") else text)

    def enter(self, line):
        """Run one line of shell, which must exit 0. Gives its output, or None if it is not run."""
        words = shlex.split(Template(line).safe_substitute(self.env), comments=True)
        if any(re.match(pattern, " ".join(words)) for pattern in NOT_RUN):
            return None
        match words:
            case ["export", *settings]:
                self.env |= dict(each.replace("...", KEY).split("=", 1) for each in settings)
                return ""
            case ["sqbench", *arguments, ">", file]:
                self.write(file, self.sqbench(arguments))
                return ""
            case ["sqbench", *arguments]:
                return self.sqbench(arguments)
        raise AssertionError(f"cannot run `{line}`: add it to NOT_RUN, with the reason")

    def sqbench(self, arguments):
        if (settings := self.root / "sqbench.yaml").exists():
            local = re.sub(r'https://[^\s"]+', self.server.url, settings.read_text("utf-8"))
            self.write("sqbench.yaml", local)
        if arguments[0] == "run" and SHIPPED & set(arguments):
            arguments = [*arguments, "--dry-run"]
        if arguments[0] in START_DAGSTER and READ_ONLY.isdisjoint(arguments):
            shown = self.run(*arguments).stdout
        else:
            shown = self._in_process(arguments)
        self.shown += shown
        return shown

    def _in_process(self, arguments):
        """Most of a light command's time is loading the product, which this process has done."""
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
        with (
            contextlib.chdir(self.root),
            patch.dict(os.environ, self.env, clear=True),
            patch.multiple(sys, argv=["sqbench", *arguments], stdout=out, stderr=err),
            pytest.raises(SystemExit) as end,
        ):
            inspect.unwrap(main)()  # without the wrapper that ends the process
        shown, said = (stream.buffer.getvalue().decode() for stream in (out, err))
        assert not end.value.code, f"exit {end.value.code}\n{shown}\n{said}"
        return shown
