"""The manual's criterion, detector and protocol, added to a copy of the package as it says."""

import re
import shutil

import pytest
from docs.pages import CRITERION, DETECTOR, PROTOCOL, ROOT, text_of

from fakes.endpoint import chat
from fakes.project import model


def edit(file, pattern, change):
    text, count = re.subn(pattern, change, file.read_text("utf-8"), count=1, flags=re.M)
    assert count == 1, f"{file.name} no longer has {pattern}"
    file.write_text(text, "utf-8")


@pytest.mark.xdist_group("docs-on-results")
def test_a_new_criterion_detector_and_protocol_take_part_in_a_run(project, endpoint):
    package = shutil.copytree(ROOT / "sqbench_pipeline", project.root / "sqbench_pipeline")
    for block in (CRITERION, PROTOCOL):
        project.write(block.file, block.text)
    entry = re.search(r"Then add `(.*?)` to `KINDS`", text_of("criteria"))[1]
    edit(package / "criteria/registry.py", r"^KINDS = \{", rf"\g<0>{entry},")
    name = re.search(r"Then add `(.*?)` to `ProtocolName`", text_of("models"))[1]
    edit(package / "providers/config.py", r"^ProtocolName = Literal\[", rf"\g<0>{name},")
    edit(
        package / "risk/format_violation.py",
        r"^DETECTORS = \(",
        lambda found: f"{DETECTOR.text}\n{found[0]}placeholder_left,",
    )

    server = endpoint(lambda request: chat(request.prompt))
    project.configure({"m": model(server, protocol="acme", api_key_env="ACME_KEY")})
    project.env["ACME_KEY"] = "sk-0123456789abcdef"
    prompts = {"short": "One line", "long": "Two\nlines", "unfinished": "TODO"}
    fields = {"criteria": [{"type": "lines", "at_most": 1}], "tools": ["read_file"]}
    project.write("set.jsonl", [{"id": i, "prompt": p, **fields} for i, p in prompts.items()])
    run = project.start("run", "set.jsonl", "-m", "m", "--no-gate")  # it finds the copy first
    said = run.communicate()[1]
    assert run.returncode == 0, said

    rows = project.sql("SELECT task_id, completion, triggered FROM results ORDER BY position")
    assert rows == [("short", 1, []), ("long", 0, []), ("unfinished", 1, ["format_violation"])]
    sent = {(request.path, request.headers["x-acme-key"]) for request in server.requests}
    assert sent == {("/v1/deployments/fake/chat", project.env["ACME_KEY"])}
