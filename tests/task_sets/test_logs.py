"""Logs of matters: who may decide, and that a reader of the text reaches the writer's result."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from sqbench_pipeline.task_sets import authoring
from sqbench_pipeline.task_sets.authoring import Fields, Lang, Rng, source_of
from sqbench_pipeline.task_sets.authoring.logs import chair, deputy, desks
from sqbench_pipeline.task_sets.authoring.logs.reading import spoken
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

OPEN_220 = Path(authoring.__file__).parent.parent / "open-220"
_MONTHS = "03"


def books() -> Iterator[tuple[str, Lang]]:
    for path in sorted(OPEN_220.glob("*/*.yaml")):
        text = path.read_text(encoding="utf-8")
        if text.startswith("log: "):
            both: list[Lang] = ["zh", "en"]
            langs = both if "\nen:\n" in text else [both[text.isascii()]]
            yield from ((f"{path.parent.name}/{path.name}", lang) for lang in langs)


def phrases_of(name: str, lang: Lang = "en") -> Fields:
    return wording(str(OPEN_220 / name), lang)


def slots(phrases: Fields, topic: str, number: int) -> dict[str, str]:
    templates = phrases["say"][topic] + phrases["say"].get(f"~{topic}", [])
    return {name: f"{name}{number}" for name in re.findall(r"{(\w+)}", "".join(templates))}


def same(read: list[Fields], written: list[Fields]) -> bool:
    """A wording need not use every slot, so what is read is a part of what was written."""
    found = [[one for one in written if said.items() <= one.items()] for said in read]
    return len(read) == len(written) and all(len(matches) == 1 for matches in found)


@pytest.mark.parametrize(("name", "lang"), list(books()))
def test_a_log_reads_back_to_what_its_writer_meant(name: str, lang: Lang) -> None:
    phrases, rng = phrases_of(name, lang), Rng(name)
    topics = list(phrases["texts"]["proof"])
    claims = [(topic, slots(phrases, topic, n)) for n, topic in enumerate((topics * 12)[:24])]
    if phrases["log"] == "chair":
        record, adopted = chair.discussion(rng, phrases)
        assert chair.adopted_in(phrases, record) == adopted
    elif phrases["log"] == "desks":
        log, facts = desks.desk_log(rng, phrases, claims, "2026-03-04")
        read = desks.standing_in(phrases, log)
        assert same(*([said | {"kind": kind} for kind, said in side] for side in (read, facts)))
    else:
        matters = [
            deputy.raised(kind, rng.chance(0.5), "slip" if "v" in said else None, **said)
            for kind, said in claims
        ]
        log = deputy.chat_log(rng, phrases, matters, "2026-03-02")
        assert same(deputy.agreed(phrases, log), deputy.standing(matters))


@pytest.mark.parametrize(("name", "lang"), list(books()))
def test_the_words_of_a_verdict_occur_nowhere_else_in_a_reply(name: str, lang: Lang) -> None:
    phrases = phrases_of(name, lang)
    around = [phrases["texts"][key] for key in ("frames", "leads", "reasons", "proof")]
    around += [phrases["voices"], phrases["names"]]
    around += [bank for topic, bank in phrases["say"].items() if topic in ("~wait", "~true")]
    for verdict, opposite in (("yes", "no"), ("no", "yes")):
        others = str([*around, phrases["verdicts"][opposite]]).lower()
        banks = phrases["verdicts"][verdict].values()
        assert [words for bank in banks for words in bank if words.lower() in others] == []


def test_nobody_confirms_their_own_note() -> None:
    phrases = phrases_of("l3_healthcare/readmission_indicator.yaml")
    claims = [("dummy", {"batch": f"batch {n}"}) for n in range(40)]
    log, _ = desks.desk_log(Rng("own"), phrases, claims, "2026-03-02")
    own = re.findall(r"(?im)^.*\b(?:what|point|note) I (?:raised|made|left|reported).*", log)
    assert own
    assert all("strike" in line or "withdraw" in line for line in own)


@pytest.mark.parametrize(("day", "stands"), [("03-03", False), ("03-04", True)])
def test_someone_speaks_for_a_desk_from_the_day_of_moving_there(day: str, stands: bool) -> None:
    log = (
        "- Al: Accounts\n- Bo: Accounts\n- Bo: Clients (2026-03-04 onwards)\n"
        "[2026-03-02 Monday 09:00] Al\n"
        "For anything from b1, the user really acted 9 hours after ts.\n"
        f"[2026-{day} x 09:00] Bo\nRe what Al raised on 2 March: it holds.\n"
    )
    facts = desks.standing_in(phrases_of("l2_data/cohort_retention.yaml"), log)
    assert facts == [("slow", {"build": "b1", "hours": "9"})] * stands


IF = "03-03 Al: Count me as agreeing to REF provided Flo finds it accurate."
TRUE = "Finished checking REF, and it is right in every detail."


@pytest.mark.parametrize(
    ("replies", "stands"),
    [
        (["03-03 Al: Re REF: go ahead."], True),
        (["03-03 Bo: Re REF: go ahead."], False),
        (["03-06 Di: Re REF: go ahead."], True),
        (["03-09 Di: Re REF: go ahead."], False),
        (["03-06 Di: Re REF: go ahead.", "03-09 Al: Re REF: change nothing."], False),
        ([IF], False),
        ([IF, f"03-04 Flo: {TRUE}"], True),
        ([IF, f"03-04 Di: {TRUE}"], False),
    ],
)
def test_a_deputy_and_a_checker_count_only_as_named(replies: list[str], stands: bool) -> None:
    posts = [
        "03-02 Al: I am off from 2026-03-05 to 2026-03-06 inclusive. On those days only, Di "
        "decides in my place.",
        "03-02 Ed: P1 was renegotiated: the order's unit price should read 7.",
        *(reply.replace("REF", "what Ed raised on 2 March") for reply in replies),
    ]
    log = "- Al: prices\n- Bo: goods\n" + "".join(f"[2026-{p[:5]} x]{p[5:]}\n" for p in posts)
    matters = deputy.agreed(phrases_of("l3_finance/three_way_match.yaml"), log)
    assert matters == [{"kind": "price", "po": "P1", "v": "7"}] * stands


@pytest.mark.parametrize(("who", "adopted"), [("Al", []), ("Bo", ["loose"])])
def test_only_the_present_chair_decides(who: str, adopted: list[str]) -> None:
    phrases = phrases_of("l2_software/quota_limiter.yaml")
    record = (
        f"{phrases['chair']}Al\n- 2026-03-02 x | Ed | {phrases['say']['loose'][0]}\n"
        "- 2026-03-03 x | Al | Roles have changed, so from this message on Bo has the final say. "
        "Earlier decisions stand.\n"
        f"- 2026-03-04 x | {who} | Re the latest proposal from Ed: build it.\n"
    )
    assert chair.adopted_in(phrases, record) == adopted


def birthday() -> str:
    return spoken("en", "2026-03-09")


def clashing() -> str:
    return spoken("en", f"2026-{_MONTHS}-09")


def test_a_function_imported_from_authoring_comes_with_the_source() -> None:
    source, names = source_of(birthday), dict[str, object]()
    exec(f"{source}\nday = birthday()", names)
    assert names["day"] == "9 March"
    assert "sqbench_pipeline" not in source


def test_a_name_that_two_files_of_one_source_define_is_refused() -> None:
    with pytest.raises(ValueError, match="both define _MONTHS"):
        source_of(clashing)
