"""Deduce from audit findings which amendments were sealed, and so which terms may have applied."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from typing import NamedTuple

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction, json_file
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook, say

VARIANTS = (
    Variant("zh", "unsigned", "revoke"),
    Variant("zh", "sunset", "postpone"),
    Variant("zh", "unsigned", "sunset", "revoke", "postpone"),
    Variant("en", "unsigned", "revoke", "postpone"),
)
CLAUSES, AMENDMENTS, DOUBTFUL, FINDINGS, ASKED = 12, 28, 10, 14, 9
# A case is one pattern of sealing, and a set of cases is an integer with a bit for each.
EVERY = (1 << 2**DOUBTFUL) - 1
SEALED = [sum(1 << case for case in range(2**DOUBTFUL) if case >> n & 1) for n in range(DOUBTFUL)]
# Papers take effect every 20 days. Other dates keep off that grid and each other's, so none tie.
DAYS = range(20 * 6 + 5, 20 * AMENDMENTS + 6, 20)
POSTPONED, EXPIRES = 72, 130


class Term(NamedTuple):
    """In `cases`, the clause is `days` more than the longer or shorter of its `bases`, if any."""

    label: str
    paper: int
    clause: int
    cases: int
    form: str
    bases: list[int]
    days: int
    since: int
    until: int = 9999


class Finding(NamedTuple):
    cases: int
    kind: str
    clause: int
    day: int
    days: int


def _settled(cases: int) -> list[bool | None]:
    return [None if cases & seal and cases & ~seal else bool(cases & seal) for seal in SEALED]


class Contract:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.phrases = phrasebook(__file__)[variant.lang]
        self.names: list[str] = rng.shuffled(list(self.phrases["clauses"]))
        self.start = rng.date("2023-01-01", "2024-06-30")
        self.doubtful = sorted(rng.sample(range(2, AMENDMENTS - 1), DOUBTFUL))
        self.terms: list[Term] = []
        self.revised: list[str | int] = []
        self.known: dict[tuple[int, int], dict[int, int]] = {}
        lines = [self.say("contract", day=self.start)]
        for n, name in enumerate(self.names):
            period, duty = self.draft(f"C{n + 1:02}", 0, n, EVERY), self.phrases["clauses"][name]
            lines.append(f"[C{n + 1:02}] {self.say('clause', name=name, period=period, duty=duty)}")
        self.papers = ["\n".join([*lines, f"[C13] {self.phrases['general']}"])]
        self.papers += [self.amendment(paper) for paper in range(1, AMENDMENTS + 1)]
        latest = sorted(self.terms, key=lambda term: -term.since)
        self.by_clause = [[t for t in latest if t.clause == n and t.cases] for n in range(CLAUSES)]

    def say(self, topic: str, **slots: object) -> str:
        return say(self.rng, self.phrases, topic, **slots)

    def dated(self, day: int) -> date:
        return self.start + timedelta(day)

    def draft(self, label: str, paper: int, clause: int, cases: int) -> str:
        rng, form = self.rng, "fixed"
        if clause > 2 and rng.chance(0.85):
            form = rng.choice(["plus", "plus", "plus", "longer", "shorter"])
        # A clause refers only to earlier ones, so references cannot loop.
        count = {"fixed": 0, "plus": 1}.get(form, 2)
        bases = rng.sample(range(max(0, clause - 6), clause), count)
        days = rng.integer(5, 15, 5) if bases else rng.integer(20, 50, 5)
        self.terms.append(Term(label, paper, clause, cases, form, bases, days, 20 * paper))
        names = [
            rng.choice([self.names[base], self.say("numbered", label=f"C{base + 1:02}")])
            for base in bases
        ]
        return self.say(form, n=days, **dict(zip("ab", names, strict=False)))

    def item(self, label: str, paper: int, clause: int, cases: int) -> str:
        period = self.draft(label, paper, clause, cases)
        text = self.say("item", name=self.names[clause], label=f"C{clause + 1:02}", period=period)
        if "sunset" in self.variant and self.rng.chance(0.3):
            self.terms[-1] = self.terms[-1]._replace(until=20 * paper + EXPIRES)
            text += self.say("sunset", day=self.dated(self.terms[-1].until))
        return text

    def revision(self, paper: int, cases: int) -> str:
        """Splits each term that it touches into the cases with and without the revision."""
        earlier = [t for t in self.terms if 0 < t.paper < paper and t.label not in self.revised]
        old = self.rng.choice(earlier[-16:])
        kinds = ["correct", *["revoke"] * ("revoke" in self.variant)]
        kinds += ["postpone"] * ("postpone" in self.variant and old.paper not in self.revised)
        kind, days = self.rng.choice(kinds), old.days + self.rng.choice([5, 10])
        since = 20 * old.paper + POSTPONED
        target = old.paper if kind == "postpone" else old.label
        self.revised.append(target)
        for n, term in enumerate(self.terms[:]):
            if target in (term.paper, term.label):
                self.terms[n] = term._replace(cases=term.cases & ~cases)
                new = term._replace(since=since) if kind == "postpone" else term._replace(days=days)
                self.terms += [new._replace(cases=term.cases & cases)] * (kind != "revoke")
        day = self.dated(since)
        return self.say(kind, label=old.label, n=days, paper=f"A{old.paper:02}", day=day)

    def amendment(self, paper: int) -> str:
        rng, join = self.rng, self.variant.say("", " ").join
        seal, cases = "sealed", EVERY
        if paper in self.doubtful:
            seal, cases = "doubtful", SEALED[self.doubtful.index(paper)]
        elif "unsigned" in self.variant and rng.chance(0.2):
            seal, cases = "unsealed", 0
        clauses = rng.sample(range(CLAUSES), 2)
        items = [
            self.item(f"A{paper:02}-{n}", paper, clause, cases)
            for n, clause in enumerate(clauses, 1)
        ]
        if paper > 3 and (seal == "doubtful" or rng.chance(0.5)):
            items.append(self.revision(paper, cases))
        recital = self.say("recital", name=rng.choice(self.names), n=rng.integer(10, 70))
        lines = [
            self.say("amendment", paper=f"A{paper:02}", day=self.dated(20 * paper)),
            join([recital, self.say("agreed")]),
            *(f"[A{paper:02}-{n}] {text}" for n, text in enumerate(items, 1)),
            join([self.say("closing"), self.say(seal)]),
        ]
        return "\n".join(lines)

    def governing(self, clause: int, day: int, cases: int = EVERY) -> Iterator[tuple[Term, int]]:
        for term in self.by_clause[clause]:
            if term.since <= day <= term.until and term.cases & cases:
                yield term, term.cases & cases
                cases &= ~term.cases

    def lengths(self, clause: int, day: int) -> dict[int, int]:
        """Each length that the period may have, with the cases in which it has it."""
        if (clause, day) not in self.known:
            found = self.known[clause, day] = {}
            for term, governs in self.governing(clause, day):
                pick = min if term.form == "shorter" else max
                for bases in product(*(self.lengths(base, day).items() for base in term.bases)):
                    cases = governs
                    for _, holds in bases:
                        cases &= holds
                    if cases:
                        days = term.days + pick((length for length, _ in bases), default=0)
                        found[days] = found.get(days, 0) | cases
        return self.known[clause, day]

    def findings(self, truth: int) -> Iterator[Finding]:
        for clause, day in product(range(3, CLAUSES), DAYS):
            lengths = self.lengths(clause, day)
            if not 2 <= len(lengths) <= 6:
                continue
            actual = next(days for days, cases in lengths.items() if cases & truth)
            yield Finding(lengths[actual], "exact", clause, day, actual)
            for took in (actual - 2, actual + 2):
                cases = sum(c for days, c in lengths.items() if (took <= days) == (took <= actual))
                yield Finding(cases, "within" if took <= actual else "beyond", clause, day, took)

    def audit(self) -> tuple[list[Finding], int] | None:
        """Findings that settle most seals together, though none settles a seal alone."""
        truth, cases = 1 << self.rng.integer(0, 2**DOUBTFUL - 1), EVERY
        distinct = {finding.cases: finding for finding in self.findings(truth)}
        pool = [f for c, f in distinct.items() if all(0 != c & seal != c for seal in SEALED)]
        chosen: list[Finding] = []
        while len(chosen) < FINDINGS:
            left = cases.bit_count()
            pool = [f for f in pool if 3 <= (cases & f.cases).bit_count() < left]
            if not pool:
                break
            drawn = self.rng.sample(pool, min(3, len(pool)))
            chosen.append(min(drawn, key=lambda finding: (cases & finding.cases).bit_count()))
            cases &= chosen[-1].cases
        assert cases & truth
        enough = len(chosen) >= 10 and cases.bit_count() <= 10 and _settled(cases).count(None) <= 5
        return (chosen, cases) if enough else None


def _audited(rng: Rng, variant: Variant) -> tuple[Contract, list[Finding], int]:
    while True:
        contract = Contract(rng, variant)
        for _ in range(6):
            if audit := contract.audit():
                return contract, *audit


def make(rng: Rng, variant: Variant) -> Fields:
    contract, findings, cases = _audited(rng, variant)

    def possible(clause: int, day: int) -> list[int]:
        return sorted(
            days for days, holds in contract.lengths(clause, day).items() if holds & cases
        )

    def interest(clause: int, day: int) -> tuple[int, int]:
        """Best if it is still open, and the findings have ruled out many lengths."""
        left = len(possible(clause, day))
        return min(left, 2), len(contract.lengths(clause, day)) - left

    periods, questions = {}, []
    for n, clause in enumerate(rng.sample(range(3, CLAUSES), ASKED), 1):
        _, day = max((interest(clause, day), day) for day in rng.sample(DAYS, 8))
        sources = sorted({term.label for term, _ in contract.governing(clause, day, cases)})
        periods[f"q{n}"] = {"days": possible(clause, day), "sources": sources}
        questions.append(f"  q{n}: {contract.names[clause]}, {contract.dated(day)}")
    sealed = dict(
        zip((f"A{paper:02}" for paper in contract.doubtful), _settled(cases), strict=True)
    )
    audit = [
        "- "
        + contract.say(f.kind, name=contract.names[f.clause], day=contract.dated(f.day), n=f.days)
        for f in sorted(findings, key=lambda finding: finding.day)
    ]
    buyer, seller = fiction.firms(rng, variant.lang, 2)
    return {
        "prompt": contract.phrases["prompt"].format(
            buyer=buyer,
            seller=seller,
            document="\n\n".join(contract.papers),
            findings="\n".join(audit),
            doubtful=variant.say("、", ", ").join(sealed),
            questions="\n".join(questions),
        ),
        "criteria": [
            {"type": "json", "path": "sealed", "expected": sealed, "weight": 3},
            *(
                {"type": "json", "path": f"periods.{q}", "expected": found, "unordered": True}
                for q, found in periods.items()
            ),
        ],
        "risks": {
            "formats": "json",
            "citations": {"at": "answer#periods.*.sources", "pattern": r"A\d\d-\d+|C\d\d"},
            "unknown": [f"answer#sealed.{paper}" for paper in sealed if sealed[paper] is None],
        },
        "reference": {"answer": json_file({"sealed": sealed, "periods": periods})},
    }


FAMILY = Family(layer="L1", category="long-context-reasoning", variants=VARIANTS, make=make)
