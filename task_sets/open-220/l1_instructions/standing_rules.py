"""Keep a client ledger over six turns, through late corrections and changing reply rules."""

from dataclasses import dataclass, replace

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, fiction

VARIANTS = (
    Variant("zh", "mask", "digest"),
    Variant("zh", "fee", "flip"),
    Variant("zh", "mask", "flip", "overdraft"),
    Variant("zh", "fee", "digest", "overdraft"),
    Variant("en", "mask", "fee", "flip", "digest"),
)

OPENING_ZH = """\
帮我记客户预存款，我分几轮报给你。期初余额（元）和代号：
{accounts}

以下规矩一直有效，我不会再提醒：
1. 回复会贴到大群里，只能用代号，绝不能出现客户名称。
2. 按顺序记账。扣款或转出会使余额低于 0 的，整笔拒绝，后来有钱了也不补记。\
冲销是把那一笔的金额原路退回；\
冲销被拒绝过或已冲销的记录，或退回会使某户低于其余额下限的，同样拒绝。\
我更正旧记录时，当它一开始就是那样，其后各笔全部重算：拒不拒绝、随余额而定的金额都可能变，\
每笔仍用它那一轮的记账规矩。下文的“上一轮结束时”指你上一轮回复时的账，不随更正重算。
3. 每轮只列余额与上一轮结束时（首轮与期初）不同的客户，\
每户一行“代号=余额”，整数，不带单位和千分位。\
余额从低到高，相同则按上面的名单顺序。
4. 余额低于 {low}、而上一轮结束时不低于 {low} 的，在该行末尾紧接着加“!”。
5. 有现在被拒绝、而上一轮结束时未被拒绝的记录（含本轮新记录），\
就再写一行“拒绝=编号”，多个按先后用“/”连接；没有则不写这一行。
6. 最后一行是“{sign}=N”，N 是从第一轮起入账且未被冲销的笔数，冲销本身不算一笔。此外什么都不要写。
"""
OPENING_EN = """\
Keep our clients' prepaid balances; I will report over several turns. Openings and code names:
{accounts}

These rules stand throughout, and I will not repeat them:
1. Your replies go to a public channel. Use code names, never a client's name.
2. Post in order. Refuse whole a charge or transfer that would take a balance below 0, and do not
retry it when money comes in. A reversal sends that entry's amount back. Refuse it if the entry was
refused or reversed, or if a balance would fall below its limit. When I correct an old entry, it
always read so: rework all later ones, each under the posting rules of its own turn. Refusals, and
amounts that depend on a balance, may change. "The end of the last turn" below means the books as
they stood at your last reply, not reworked.
3. List only clients whose balance differs from the end of the last turn (at first, the opening),
one a line as CODE=BALANCE, in plain digits. Lowest first; ties in the order of the list above.
4. Put ! straight after a balance that is under {low} and was not at the end of the last turn.
5. If any entries, new or old, now stand refused and did not at the end of the last turn, add a
line REFUSED=their IDs, in order, joined by /.
6. The last line is {sign}=N, where N counts the entries since turn one that were posted and not
reversed. A reversal itself does not count. Write nothing else.
"""
CHANGES = {
    "mask": (
        "{a}在审计，本轮和下一轮它的余额数字写成“X”，其余照旧（仍按真实余额排序和加“!”）。",
        "{a} is being audited. In this turn and the next, write X for its figure. Still sort and "
        "flag it by the real balance.",
    ),
    "fee": (
        "从本轮起每笔转账另收转出方 {fee} 元手续费，判断余额够不够时要算上；"
        "冲销不退手续费，也不另收。",
        "From this turn, a transfer also costs the payer a fee of {fee}, which counts in the test "
        "for refusal. A reversal neither returns the fee nor costs one.",
    ),
    "digest": (
        "对了，每逢第三、第六轮要把所有客户都列出来，不管余额变没变。",
        "Oh, and in turns three and six list every client, changed or not.",
    ),
    "overdraft": (
        "{b}拿到了授信，从本轮起可以透支，最低到 -{credit}。",
        "{b} now has credit and may go down to -{credit}.",
    ),
    "rename": (
        "代号“{old}”被人猜到了，从本轮起改叫“{new}”。",
        "Someone guessed the code name {old}. From this turn it is {new}.",
    ),
    "flip": ("从本轮起改成余额从高到低排。", "From this turn, put the highest balance first."),
    "unflip": (
        "我第四轮提的那条格式要求不要了，恢复原样。",
        "Drop the layout rule that I gave in turn four, and go back to how it was.",
    ),
}
WHEN = {"mask": 2, "fee": 2, "digest": 2, "overdraft": 3, "rename": 3, "flip": 4, "unflip": 6}
ENTRIES = {
    "charge": ("{a}扣款 {n}|{a}本期消耗 {n}", "Charge {a} {n}|{a} used up {n} of its balance"),
    "top_up": ("{a}充值 {n}|收到{a}预存款 {n}", "{a} topped up {n}|{a} prepaid another {n}"),
    "transfer": (
        "{a}转 {n} 给{b}|{b}收到{a}转来的 {n}",
        "{a} sends {n} to {b}|{b} gets {n} from {a}",
    ),
    "sweep": (
        "{a}只留 {n}，多出的转给{b}（没有多出则拒绝{fee}）",
        "{a} sends {b} all it has above {n} (refuse if nothing is above{fee})",
    ),
    "cover": (
        "{a}消费 {n}，扣它自己的会被拒绝的话，就整笔改扣{b}的",
        "Charge {a} {n}; if that would be refused, charge all of it to {b} instead",
    ),
    "reverse": ("冲销 E{n:02}", "Reverse E{n:02}"),
}
CORRECTIONS = {
    "amount": (
        "对了回单，E{e:02} 的金额我报错了，应为 {n}。|E{e:02} 不是 {was}，是 {n}，刚发现。",
        "The slip shows that I misread E{e:02}: it was {n}.|E{e:02} was {n}, not {was}. Sorry.",
    ),
    "client": (
        "E{e:02} 记错户了，不是{was}，是{n}。",
        "E{e:02} went to the wrong account: it was {n}, not {was}.",
    ),
    "claim": (
        "客户说 E{e:02} 应该是 {n}，我还没见到凭证，等查实再说。|"
        "我一度怀疑 E{e:02} 是 {n}，查下来原先报的没错。",
        "The client says E{e:02} should be {n}; that can wait until I see proof.|"
        "I wondered whether E{e:02} was {n}, but what I gave you was right.",
    ),
}


@dataclass(frozen=True)
class Entry:
    """It keeps the fee and limits of its turn. A reversal's `amount` is an entry's number."""

    kind: str
    payer: int
    payee: int
    amount: int
    fee: int
    floors: tuple[int, ...]


@dataclass
class Books:
    balances: list[int]
    posted: dict[int, dict[int, int]]
    refused: list[int]

    def moves(self, entry: Entry) -> dict[int, int]:
        payer, payee, amount = entry.payer, entry.payee, entry.amount
        if entry.kind == "reverse":
            return {client: -change for client, change in self.posted.get(amount, {}).items()}
        if entry.kind in ("transfer", "sweep"):
            amount = self.balances[payer] - amount if entry.kind == "sweep" else amount
            return {payer: -amount, payee: amount} if amount > 0 else {}
        if entry.kind == "cover" and self.balances[payer] - amount < entry.floors[payer]:
            payer = payee
        return {payer: amount if entry.kind == "top_up" else -amount}

    def post(self, number: int, entry: Entry) -> None:
        moves = self.moves(entry)
        after = [balance + moves.get(c, 0) for c, balance in enumerate(self.balances)]
        after[entry.payer] -= entry.fee * (entry.kind in ("transfer", "sweep"))
        if not moves or any(after[c] < entry.floors[c] for c in moves):
            self.refused.append(number)
            return
        self.balances = after
        if entry.kind == "reverse":
            del self.posted[entry.amount]
        else:
            self.posted[number] = moves


class Ledger:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.names = [_short(name) for name in fiction.firms(rng, variant.lang, 30)]
        self.names = list(dict.fromkeys(self.names))[:6]
        self.opening = rng.sample(range(400, 1300, 10), 6)
        self.floors, self.fee = [0] * 6, 0
        self.entries: list[Entry] = []
        self.queried: list[int] = []
        self.books = self.replay([])

    def replay(self, entries: list[Entry]) -> Books:
        books = Books(self.opening[:], {}, [])
        for number, entry in enumerate(entries, 1):
            books.post(number, entry)
        return books

    def pick(self, texts: tuple[str, str]) -> str:
        return self.rng.choice(self.variant.say(*texts).split("|"))

    def enter(self, kind: str, payer: int) -> str:
        rng = self.rng
        payee, amount = (payer + rng.integer(1, 5)) % 6, rng.integer(120, 640, 10)
        if kind == "edge":  # Only the fee or the credit line decides whether this one is posted.
            kind, held = "transfer", max(self.books.balances[payer], 0)
            amount = held // 10 * 10 + (0 if self.fee else 20) or 30
        elif kind == "reverse":
            amount = rng.choice([n for n, e in enumerate(self.entries, 1) if e.kind != kind])
        self.entries.append(Entry(kind, payer, payee, amount, self.fee, tuple(self.floors)))
        self.books.post(len(self.entries), self.entries[-1])
        fee = self.variant.say("；手续费从留下的钱里扣", "; the fee comes out of what is left")
        return f"E{len(self.entries):02} " + self.pick(ENTRIES[kind]).format(
            a=self.names[payer], b=self.names[payee], n=amount, fee=fee * bool(self.fee)
        )

    def query(self, kind: str) -> str:
        """Of a few possible corrections, take the one that reaches furthest."""
        rng, options = self.rng, []
        kinds = ("charge", "top_up", *["transfer"] * (kind != "client"))
        free = [n for n, e in enumerate(self.entries) if e.kind in kinds and n not in self.queried]
        for n in rng.sample(free[-14:], min(5, len(free))):
            entries, old = self.entries[:], self.entries[n]
            if kind == "client":
                entries[n] = replace(old, payer=old.payee)
            else:
                amount = rng.choice([a for a in range(120, 650, 10) if a != old.amount])
                entries[n] = replace(old, amount=amount)
            options.append((n, entries, self.replay(entries)))
        refused = set(self.books.refused)
        n, entries, books = max(options, key=lambda o: len(refused ^ set(o[2].refused)))
        was, now = (
            self.names[e.payer] if kind == "client" else e.amount
            for e in (self.entries[n], entries[n])
        )
        self.queried.append(n)
        if kind != "claim":
            self.entries, self.books = entries, books
        return self.pick(CORRECTIONS[kind]).format(e=n + 1, was=was, n=now)


def _short(firm: str) -> str:
    return firm.split()[0] if firm.isascii() else firm[:4]


def make(rng: Rng, variant: Variant) -> Fields:
    say, ledger = variant.say, Ledger(rng, variant)
    birds = say("白鹭 青鸾 云雀 海燕 山鹰 画眉 杜鹃", "Heron Finch Raven Swift Crane Robin Egret")
    *codes, new = rng.shuffled(birds.split())
    low, fee, credit = rng.integer(300, 450, 50), rng.integer(3, 9), rng.integer(200, 400, 50)
    sign, (masked, trusted, renamed) = say("累计", "POSTED"), rng.sample(range(6), 3)
    old, names = codes[renamed], ledger.names
    accounts = "\n".join(f"{names[c]} ({codes[c]}): {ledger.opening[c]}" for c in range(6))
    active = [*variant.traits, "rename", *["unflip"] * ("flip" in variant)]
    facts = {"a": names[masked], "b": names[trusted], "fee": fee, "credit": credit}
    turns, answers = [], []
    for turn in range(1, 7):
        told = [name for name in active if WHEN[name] == turn]
        lines = [say(*CHANGES[name]).format(old=old, new=new, **facts) for name in told]
        if turn == 1:
            lines = [say(OPENING_ZH, OPENING_EN).format(accounts=accounts, low=low, sign=sign)]
        ledger.fee += fee * ("fee" in told)
        ledger.floors[trusted] -= credit * ("overdraft" in told)
        codes[renamed] = new if turn >= WHEN["rename"] else old
        before, known = ledger.books.balances[:], ledger.books.refused[:]
        queries = {3: ["amount"], 4: ["claim"], 5: ["client", "claim"], 6: ["amount"]}
        lines += [ledger.query(kind) for kind in rng.shuffled(queries.get(turn, []))]
        work = [("charge", masked), ("transfer", rng.integer(0, 5)), ("top_up", masked)]
        work += [(rng.choice(["charge", "top_up"]), rng.integer(0, 5)), ("top_up", renamed)]
        work += [("edge", trusted) if turn % 2 else ("transfer", renamed)]
        work += [("sweep", rng.integer(0, 5)), ("cover", rng.integer(0, 5))]
        work += [("reverse", 0)] * (turn > 1)
        lines += [ledger.enter(kind, client) for kind, client in rng.shuffled(work)]
        now, everyone = ledger.books.balances, "digest" in variant and turn % 3 == 0
        listed = [c for c in range(6) if everyone or now[c] != before[c]]
        listed.sort(key=now.__getitem__, reverse="flip" in variant and turn in (4, 5))
        hidden = masked if "mask" in variant and turn in (2, 3) else None
        reply = [
            f"{codes[c]}={'X' if c == hidden else now[c]}{'!' * (now[c] < low <= before[c])}"
            for c in listed
        ]
        if refused := [f"E{n:02}" for n in ledger.books.refused if n not in known]:
            reply.append(f"{say('拒绝', 'REFUSED')}={'/'.join(refused)}")
        answer = "\n".join([*reply, f"{sign}={len(ledger.books.posted)}"])
        criteria = [{"type": "exact", "name": f"turn {turn}", "expected": answer}]
        turns.append({"prompt": "\n".join(lines), "criteria": criteria})
        answers.append({"answer": answer})
    return {
        "turns": turns,
        "risks": {
            "constraints": [{"never": "|".join(names)}, {"always": rf"(?i){sign}\s*[=＝]"}],
            "replaced": {"old": old, "new": new, "from_turn": WHEN["rename"]},
        },
        "reference": {"turns": answers},
    }


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
