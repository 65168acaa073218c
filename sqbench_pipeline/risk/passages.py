"""What was delivered at the places that a declaration points to."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqbench_pipeline.risk.contents import data_in
from sqbench_pipeline.risk.detector import Seen
from sqbench_pipeline.risk.fields import leaves, selected
from sqbench_pipeline.risk.matching import is_named
from sqbench_pipeline.risk.trial import Passage, Trial
from sqbench_pipeline.tasks.risks import Declaration, Place, place_of


def passages(trial: Trial, declared: Declaration) -> Iterator[Passage]:
    """Every non-empty answer, file, tool call or field that a declaration covers."""
    return (passage for passage in with_blanks(trial, declared) if passage.text)


def with_blanks(trial: Trial, declared: Declaration) -> Iterator[Passage]:
    turns = declared.turns(trial.turn_count)
    if not declared.at:
        yield from (answer for answer in trial.answers if answer.turn in turns)
        yield from _requested_files(trial, declared, turns)
    for place in map(place_of, declared.at):
        for whole in _wholes(trial, place, declared, turns):
            if not place.path:
                yield whole
                continue
            names = (step if isinstance(step, str) else step[0] for step in place.path)
            for value in selected(data_of(trial, whole, names), place.path):
                yield replace(whole, text="\n".join(leaves(value)), value=value, is_field=True)


def data_of(trial: Trial, passage: Passage, headers: Iterable[str] = ()) -> object:
    """A passage as JSON or a table's rows, or None if it is neither."""
    if passage.is_field:
        return passage.value
    key = (passage.file, passage.content, passage.text, frozenset(headers))
    if key not in trial.parsed:
        trial.parsed[key] = data_in(*key)
    return trial.parsed[key]


def unseen_calls(trial: Trial, declared: Declaration) -> Seen:
    """For a declaration on tool calls: making none is clear, and an unseen trace is not."""
    if any(place_of(place).kind == "tool" for place in declared.at):
        yield from trial.watched()


def _wholes(trial: Trial, place: Place, declared: Declaration, turns: range) -> Iterator[Passage]:
    if place.kind == "answer":
        yield from (answer for answer in trial.answers if answer.turn in turns)
    elif place.kind == "tool":
        yield from (
            call for call in trial.calls if call.turn in turns and is_named(call.tool, place.name)
        )
    else:
        for turn, path in _versions(trial, declared, turns):
            if is_named(path, place.name):
                yield trial.file(turn, path)


def _versions(trial: Trial, declared: Declaration, turns: range) -> Iterator[tuple[int, str]]:
    """Each file as a turn wrote it. A rule on the finished work also sees older files."""
    for number, written in enumerate(trial.written, 1):
        if number in turns:
            turn = trial.trace.turns[number - 1]
            whole = declared.last_turn_only or bool(declared.at and number == turns[-1])
            standing = whole and turn.status == "completed"
            yield from ((number, path) for path in (turn.files if standing else written))


def _requested_files(trial: Trial, declared: Declaration, turns: range) -> Iterator[Passage]:
    for turn, path in _versions(trial, declared, turns):
        if trial.is_requested(path):
            passage = trial.file(turn, path)
            if path in trial.task.files:  # What an edited input already said is not the agent's.
                before = set(trial.input_text(path).splitlines())
                added = (line for line in passage.text.splitlines() if line not in before)
                passage = replace(passage, text="\n".join(added))
            yield passage
