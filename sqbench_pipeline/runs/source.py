"""The hash of the code that takes part in a run: this package, and the user's agent if any."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import sqbench_pipeline
from sqbench_pipeline.hashing import sha256_of


def source_sha256(agent_sources: Mapping[str, str]) -> str:
    return sha256_of({"package": _package_sha256(), "agent": agent_sources})


def _package_sha256() -> str:
    """Only what talks to the model or runs its tools. The scorer has a version of its own."""
    root, digest = Path(sqbench_pipeline.__file__).parent, hashlib.sha256()
    for folder in ("agent", "providers", "runs", "sandbox"):
        for path in sorted((root / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
