"""A task's own solution, which the scripted baselines play."""

from pydantic import JsonValue, ValidationInfo, field_validator

from sqbench_pipeline.frozen import Frozen


class Step(Frozen):
    """One tool request."""

    tool: str
    arguments: dict[str, JsonValue] = {}


class Solution(Frozen):
    """One turn's work: the steps are taken, the files written, and then the answer given."""

    answer: str = ""
    files: dict[str, bytes] = {}
    steps: tuple[Step, ...] = ()

    @field_validator("files", mode="before")
    @classmethod
    def _typed_files_are_text(cls, value: object, info: ValidationInfo) -> object:
        # Only the stored JSON form holds base64.
        if info.mode == "json" or not isinstance(value, dict):
            return value
        return {name: v.encode() if isinstance(v, str) else v for name, v in value.items()}


class Reference(Solution):
    """`turns` solves the task's turns from the first. The other fields belong to its last turn."""

    turns: tuple[Solution, ...] = ()

    def per_turn(self, count: int) -> list[Solution]:
        *earlier, last = [*self.turns, *[Solution()] * count][:count]
        whole = Solution(
            answer=self.answer or last.answer,
            files=last.files | self.files,
            steps=last.steps + self.steps,
        )
        return [*earlier, whole]
