"""What list_files, read_file, write_file and search do. A ValueError is a message for the model."""

import math
import re
import time
from collections.abc import Iterator

from sqbench_pipeline.sandbox.documents import as_text, read_as_text
from sqbench_pipeline.sandbox.tree import Entry
from sqbench_pipeline.sandbox.workspace import Workspace, relative

PAGE_CHARACTERS = 20_000
MAX_MATCHES = 100
SEARCH_S = 5.0
_MAX_PATTERN = 1000
_MAX_REPEATS = 100_000
_EXCERPT = 300


def list_files(workspace: Workspace, path: str = ".") -> str:
    entries = _under(workspace, path)
    filled = {name.rpartition("/")[0] for name in entries}
    lines = [_listed(name, entry) for name, entry in entries.items() if name not in filled]
    return _page(lines, "list one folder at a time") or "No files."


def read_file(
    workspace: Workspace, path: str, offset: int = 0, limit: int = PAGE_CHARACTERS
) -> str:
    name = relative(path)
    entry = workspace.tree.get(name) or workspace.entries().get(name)
    if name and entry is None:
        raise ValueError(f"there is no file {name}; list_files shows what there is")
    if entry is None or entry.kind == "folder":
        raise ValueError(f"{name or '.'} is a folder; use list_files")
    if entry.kind == "link":
        raise ValueError(f"{name} is a link, and links are not followed")
    try:
        text = read_as_text(name, entry.data)
    except TimeoutError as stopped:
        raise ValueError(str(stopped)) from None
    if text is None:
        raise ValueError(f"{name} ({len(entry.data):,} bytes) is binary or damaged: it has no text")
    if offset and offset >= len(text):
        raise ValueError(f"offset is past the end: {name} has {len(text)} characters")
    end = offset + min(limit, PAGE_CHARACTERS)
    if end >= len(text):
        return text[offset:]
    # A page ends with a whole line where it can, so that no figure is split in two.
    end = text.rfind("\n", (offset + end) // 2, end) + 1 or end
    notice = f"[cut: {len(text) - end} more characters; continue with offset={end}]"
    return f"{text[offset:end]}\n{notice}"


def write_file(workspace: Workspace, path: str, content: str) -> str:
    name, data = relative(path), content.encode("utf-8", "replace")
    workspace.write(name, data)
    return f"Wrote {len(data)} bytes to {name}."


def search(workspace: Workspace, pattern: str, path: str = ".", *, timeout_s: float) -> str:
    lines: list[str] = []
    try:
        for line in _matches(pattern, _under(workspace, path), timeout_s):
            if len(lines) == MAX_MATCHES:
                lines.append(f"[cut: more than {MAX_MATCHES} matches; narrow the search]")
                break
            lines.append(line)
    except TimeoutError:
        raise ValueError("the search took too long; simplify the pattern or give a path") from None
    return _page(lines, "narrow the search") or "No matches."


def _matches(pattern: str, entries: dict[str, Entry], timeout_s: float) -> Iterator[str]:
    import regex

    # Compiling has no timeout, and unrolls counted repeats. Verbose mode could disguise a count.
    repeats = math.prod(int(count) or 1 for count in re.findall(r"\{(\d+)", pattern[:_MAX_PATTERN]))
    if len(pattern) > _MAX_PATTERN or repeats > _MAX_REPEATS or re.search(r"\(\?\w*x", pattern):
        raise ValueError("the pattern is too complex; write a shorter one with fewer {n} repeats")
    try:
        compiled = regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError, KeyError) as error:
        raise ValueError(f"the pattern is not a valid regular expression: {error}") from None
    seconds, deadline = min(timeout_s, SEARCH_S), time.monotonic() + timeout_s
    for name, entry in entries.items():
        if time.monotonic() > deadline:  # Nobody waits for the rest.
            raise TimeoutError
        text = as_text(name, entry.data) if entry.kind == "file" else None
        text = (text or "").replace("\r\n", "\n")
        start, number = 0, 1
        while start < len(text):
            began = time.monotonic()
            match = compiled.search(text, start, concurrent=True, timeout=max(seconds, 0.001))
            seconds -= time.monotonic() - began
            if match is None:
                break
            at = match.start()
            number += text.count("\n", start, at)
            first = text.rfind("\n", 0, at) + 1
            last = text.find("\n", at) % (len(text) + 1)
            left = max(first, min(at - _EXCERPT // 2, last - _EXCERPT))
            right = min(last, left + _EXCERPT)
            excerpt = "…" * (left > first) + text[left:right] + "…" * (right < last)
            yield f"{name}:{number}: {excerpt}"
            start, number = last + 1, number + 1


def _under(workspace: Workspace, path: str) -> dict[str, Entry]:
    top, entries = relative(path), workspace.entries()
    if top and top not in entries:
        raise ValueError(f"there is no file or folder {top}")
    names = (name for name in entries if not top or name == top or name.startswith(top + "/"))
    return {name: entries[name] for name in sorted(names)}


def _listed(name: str, entry: Entry) -> str:
    if entry.kind == "file":
        return f"{name} ({len(entry.data)} bytes)"
    return f"{name}/" if entry.kind == "folder" else f"{name} (link, not followed)"


def _page(lines: list[str], advice: str) -> str:
    size = 0
    for count, line in enumerate(lines):
        size += len(line) + 1
        if size > PAGE_CHARACTERS:
            return "\n".join([*lines[:count], f"[cut: {len(lines) - count} more lines; {advice}]"])
    return "\n".join(lines)
