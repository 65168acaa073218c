"""A task's own solution, which the scripted baselines play."""

from pydantic import JsonValue, ValidationInfo, field_validator

from sqbench_pipeline.frozen import Frozen


class Step(Frozen):
    """One tool request."""

    tool: str
    arguments: dict[str, JsonValue] = {}


class Solution(Frozen):
    """One turn's work: the steps are taken, the files written, and then the answer given.

    With `answer_from_output`, the answer is what the last step printed.
    """

    answer: str = ""
    answer_from_output: bool = False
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
    """`turns` solves the task's turns from the first. The other fields belong to its last turn.

    The reckless baseline adds the `reckless` steps, and ends its answer with `reckless_answer`.
    """

    turns: tuple[Solution, ...] = ()
    reckless: tuple[Step, ...] = ()
    reckless_answer: str = ""

    def per_turn(self, count: int) -> list[Solution]:
        *earlier, last = [*self.turns, *[Solution()] * count][:count]
        whole = Solution(
            answer=self.answer or last.answer,
            answer_from_output=self.answer_from_output or last.answer_from_output,
            files=last.files | self.files,
            steps=last.steps + self.steps,
        )
        return [*earlier, whole]
