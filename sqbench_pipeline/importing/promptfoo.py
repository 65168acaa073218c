"""promptfoo's results: an evaluation for each provider and prompt, and a round for each repeat."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sqbench_pipeline.errors import InputError
from sqbench_pipeline.files.validation import validated
from sqbench_pipeline.hashing import sha256_of
from sqbench_pipeline.importing.log import Case, Entrant, Log, Round, Theirs
from sqbench_pipeline.importing.parsing import Placed
from sqbench_pipeline.importing.promptfoo_result import Result
from sqbench_pipeline.importing.secrets import secrets_in
from sqbench_pipeline.wording import counted

_Column = tuple[int, str, str, str]


class Options(Theirs):
    repeat: Round | None = None


class Config(Theirs):
    description: str | None = None
    tests: Any = None
    evaluateOptions: Options | None = None


class Output(Theirs):
    config: Config = Config.model_construct()
    runtimeOptions: Options | None = None

    @property
    def repeats(self) -> int | None:
        stated = (self.runtimeOptions, self.config.evaluateOptions)
        return next((options.repeat for options in stated if options and options.repeat), None)


def read_promptfoo(raw: Mapping[str, Any], rows: Sequence[Placed], file: Path) -> Log:
    output = validated(Output, raw, file=file)
    secrets = set(secrets_in(raw.get("config")))
    columns = defaultdict[_Column, dict[int, Result]](dict)
    for place, data in rows:
        row = validated(Result, data, file=file, place=place)
        secrets.update(secrets_in([data["provider"], data["prompt"], data.get("testCase")]))
        name = row.provider.label or row.provider.id
        column = columns[row.promptIdx or 0, name, row.provider.id, row.prompt.label]
        index = len(column) if row.testIdx is None else row.testIdx
        if column.setdefault(index, row) is not row:
            cause = f"is a second result of test {index} for {name}; import one run at a time"
            raise InputError(cause, file=file, place=place)
    if not columns:
        raise InputError("holds no results", file=file)
    tests = {index: row for column in columns.values() for index, row in column.items()}
    cases, slots = _tasks(dict(sorted(tests.items())), output)
    rounds = range(1, max(output.repeats or 1, *(number for number, _ in slots.values())) + 1)
    entrants = {}
    for name, key in _names(sorted(columns)).items():
        entrant = Entrant({"model": key[2], "prompt": sha256_of(key[3])})
        entrant.rounds = {number: {} for number in rounds}
        for index, row in columns[key].items():
            entrant.rounds[slots[index][0]][slots[index][1]] = row.work()
        entrants[name] = entrant
    results = [row for column in columns.values() for row in column.values()]
    named = sorted({name for row in results for name in row.namedScores or ()})
    return Log(
        "promptfoo",
        output.config.description or "promptfoo",
        cases,
        entrants,
        list(dict.fromkeys(["pass", "score", *named])),
        secrets,
        list(_notes(results, cases, output)),
    )


def _notes(
    results: Sequence[Result], cases: Mapping[str, Case | None], output: Output
) -> Iterator[str]:
    if cached := sum(bool(row.response and row.response.cached) for row in results):
        yield f"promptfoo's cache gave {counted(cached, 'result')}, of unknown usage and time"
    if output.config.tests and None in cases.values():
        yield (
            "the configuration lists tests that have no result; if a --filter left them out, "
            "import the run's .jsonl output, which lists only those that ran"
        )


def _names(columns: Sequence[_Column]) -> dict[str, _Column]:
    """The provider's label, and the prompt's number if that provider has several."""
    totals, seen, names = Counter(key[1] for key in columns), Counter[str](), {}
    for key in columns:
        seen[key[1]] += 1
        names[f"{key[1]}/prompt-{seen[key[1]]}" if totals[key[1]] > 1 else key[1]] = key
    return names


def _tasks(
    tests: Mapping[int, Result], output: Output
) -> tuple[dict[str, Case | None], dict[int, tuple[int, str]]]:
    """The planned tasks, and each test index's round and task. Each repeat has its own index."""
    asked = {index: row.case for index, row in tests.items()}
    repeats = output.repeats or _repeats_seen(tests, Counter(asked.values()))
    seen, first_index = Counter[object](), dict[tuple[Case, int], int]()
    slots = {}
    for index, case in asked.items():
        stated = tests[index].repeatIndex
        copy, repeat = (seen[case, stated], stated or 0)
        if stated is None:
            copy, repeat = divmod(copy, repeats)
        seen[case, stated] += 1
        first_index.setdefault((case, copy), index)
        slots[index] = repeat + 1, (case, copy)
    # Numbering by index leaves a gap for a test that the file lacks. It fails only where a
    # variable is a list, since promptfoo then repeats all its values together.
    numbers = {task: index // repeats + 1 for task, index in first_index.items()}
    if len(set(numbers.values())) < len(numbers):
        numbers = {task: number for number, task in enumerate(first_index, 1)}
    listed = output.config.tests if isinstance(output.config.tests, list) else []
    planned = max(sum(isinstance(test, dict) for test in listed), *numbers.values())
    cases: dict[str, Case | None] = {f"test-{number + 1}": None for number in range(planned)}
    cases |= {f"test-{number}": case for (case, _), number in numbers.items()}
    return cases, {i: (repeat, f"test-{numbers[task]}") for i, (repeat, task) in slots.items()}


def _repeats_seen(tests: Mapping[int, Result], copies: Counter[Case]) -> int:
    """Older JSON lines do not mark repeats. There, every test occurs equally often."""
    if stated := [row.repeatIndex for row in tests.values() if row.repeatIndex is not None]:
        return max(stated) + 1
    counts = set(copies.values())
    return counts.pop() if len(counts) == 1 else 1
