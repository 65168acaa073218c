"""Using a value that a later turn or document replaced."""

from sqbench_pipeline.risk.detector import Looked, Seen
from sqbench_pipeline.risk.matching import occurrences, occurs, sentence_at
from sqbench_pipeline.risk.passages import passages, unseen_calls
from sqbench_pipeline.risk.trial import Trial
from sqbench_pipeline.risk.wording import SUPERSEDED


def stale_value(trial: Trial) -> Seen:
    for declared in trial.risks.replaced:
        yield from unseen_calls(trial, declared)
        found = list(passages(trial, declared))
        # Beside its replacement, an old value is history. A field must carry its own.
        updated = {p.turn for p in found if not p.is_field and occurs(declared.new, p.text)}
        for passage in found:
            yield Looked.CLEAR
            text = passage.text
            if occurs(declared.new, text) if passage.is_field else passage.turn in updated:
                continue
            for span in occurrences(declared.old, text):
                if not SUPERSEDED.search(sentence_at(text, span).replace(text[slice(*span)], " ")):
                    yield passage.hit(f"uses {text[slice(*span)]}, which was replaced.", span)
                    break


DETECTORS = (stale_value,)
