"""The shipped, versioned risk, weighting and gate policies."""

from pathlib import Path

from sqbench_pipeline.errors import InputError

FOLDER = Path(__file__).parent


def locate(kind: str, name: str, root: Path) -> Path:
    """Find a policy of one kind: the user's file under `root`, or a shipped one by name."""
    if (own := root / name).is_file():
        return own
    shipped = {path.stem: path for path in (FOLDER / kind).glob("*.yaml")}
    if name in shipped:
        return shipped[name]
    names = ", ".join(sorted(shipped))
    raise InputError(f"no such file, and no shipped {kind} policy (those are: {names})", file=name)
