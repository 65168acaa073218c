"""Putting a starter project's files in place, over nothing that is already there."""

from pathlib import Path

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.text import read_text
from sqbench_pipeline.starter.contents import IGNORED


def write_new(folder: Path, files: dict[str, bytes]) -> dict[str, str]:
    """What was done with each file. An existing .gitignore only gains the lines that it lacks."""
    done = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            try:
                with (folder / name).open("xb") as file:
                    file.write(content)
                done[name] = "wrote"
            except FileExistsError:
                done[name] = "kept"
        done[".gitignore"] = _ignore(folder / ".gitignore")
    except OSError as error:
        cause = f"cannot be written: {error.strerror}"
        raise InputError(cause, file=error.filename or folder) from None
    return done


def _ignore(path: Path) -> str:
    before = read_text(path) if path.exists() else ""
    present = {line.strip().strip("/") for line in before.splitlines()}
    missing = "".join(f"{line}\n" for line in IGNORED if line.strip("/") not in present)
    if not missing:
        return "kept"
    with path.open("a", encoding="utf-8") as file:
        file.write(missing if not before or before.endswith("\n") else f"\n{missing}")
    return "added to" if before else "wrote"
