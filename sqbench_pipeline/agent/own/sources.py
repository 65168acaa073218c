"""The files that make up an own agent, so that an edited agent never passes on old trials."""

import ast
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from sqbench_pipeline.agent.config import OwnAgentConfig
from sqbench_pipeline.tasks.named_files import file_sha256, files_matching, named_file


def hashes_of(config: OwnAgentConfig, root: Path) -> dict[str, str]:
    root = root.absolute()
    files = {path for pattern in config.sources for path in files_matching(pattern, root)}
    entries = list(_entry_files(config, root))
    # What lies beside an installed module is other people's libraries.
    beside = [entry.parent for entry in entries if str(entry.parent) not in sys.path]
    files |= _with_local_imports(entries, [root, *beside])
    return dict(sorted((_name(path, root), file_sha256(path)) for path in files))


def _entry_files(config: OwnAgentConfig, root: Path) -> Iterator[Path]:
    if config.callable:
        module = config.callable.rpartition(":")[0]
        yield from [root / module] if module.endswith(".py") else _installed(module, root)
    words = config.command
    for index, word in enumerate(words):
        if index and words[index - 1] == "-m":
            yield from _installed(f"{word}.__main__", root) if word.isascii() else ()
        elif (path := named_file(word, root)) and (index or _is_script(path)):
            yield path


def _is_script(program: Path) -> bool:
    """An interpreter named by its path is not the agent's source."""
    with program.open("rb") as file:
        return file.read(2) == b"#!" or not program.name.startswith(("python", "node", "bash"))


def _installed(module: str, root: Path) -> list[Path]:
    return _module_files(module, [root, *map(Path, filter(None, sys.path))])


def _module_files(module: str, folders: Sequence[Path]) -> list[Path]:
    """The files that importing a dotted name would run, found without running any."""
    files, search = [], [str(folder) for folder in folders]
    for part in module.split("."):
        PathFinder.invalidate_caches()
        spec = PathFinder.find_spec(part, search)
        if spec is None:
            break
        if spec.origin:
            files.append(Path(spec.origin))
        search = (
            list(spec.submodule_search_locations or ())
            if spec.origin
            else [str(Path(folder, part)) for folder in search]
        )
    return files


def _with_local_imports(entries: Sequence[Path], folders: Sequence[Path]) -> set[Path]:
    found: set[Path] = set()
    waiting = list(entries)
    while waiting:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found:
            found.add(path)
            waiting += _imported_by(path, folders) if path.suffix == ".py" else []
    return found


def _imported_by(path: Path, folders: Sequence[Path]) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _module_files(alias.name, folders)
        elif isinstance(node, ast.ImportFrom):
            within = path.parents[node.level - 1 : node.level] if node.level else folders
            for alias in node.names:
                yield from _module_files(".".join(filter(None, (node.module, alias.name))), within)


def _name(path: Path, root: Path) -> str:
    """No machine's own path goes into a name."""
    for folder in (root, *sorted(map(Path, filter(None, sys.path)), reverse=True)):
        if path.is_relative_to(folder):
            return path.relative_to(folder).as_posix()
    return Path(os.path.relpath(path, root)).as_posix()
