"""A version for each asset, which changes when a file or rule that the asset applies does."""

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.policies import locate
from sqbench_pipeline.project import Project
from sqbench_pipeline.scoring.version import scorer_version
from sqbench_pipeline.tasks.loading import shipped_sets
from sqbench_pipeline.tasks.task_set import TaskSet


def asset_versions(project: Project) -> dict[str, str]:
    """`trials` has none that changes: evidence is never out of date."""
    settings, own = project.settings, _own_task_set(project)

    def policy(kind: str, name: str) -> str | None:
        try:
            return locate(kind, name, project.root).read_bytes().hex()
        except (InputError, OSError):
            return None

    declared = (settings.schedules or {}).values()
    gates = [entry.get("policy") for entry in declared if isinstance(entry, dict)]
    gates.append(own and own.policy)
    weighting = policy("weighting", settings.weighting_policy)
    inputs = {
        "task_manifest": None,
        "trials": None,
        "scored_results": [scorer_version(), str(settings.judge), own and own.manifest_sha256],
        "risk_matrix": policy("risk", settings.risk_policy),
        "layer_scores": None,
        "industry_scores": weighting,
        "leaderboard": weighting,
        "gate_verdict": {name: policy("gate", name) for name in gates if isinstance(name, str)},
    }
    return {name: sha256_of(value)[:12] if value else "1" for name, value in inputs.items()}


def _own_task_set(project: Project) -> TaskSet | None:
    """A shipped set changes only with a release, so it is not worth loading for this."""
    name = project.settings.task_set
    if not name or name in shipped_sets():
        return None
    try:
        return project.task_set(name)
    except InputError:  # whatever needs the set will say what is wrong with it
        return None
