"""Keep a client ledger over six turns under reply rules that are added, timed and taken back."""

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
2. 按顺序记账。扣款或转出会使余额低于 0 的，整笔拒绝，以后也不补记。冲销是把那一笔的金额原路退回；\
冲销被拒绝过或已冲销的记录，同样拒绝。
3. 每轮只列余额与上一轮结束时（首轮与期初）不同的客户，\
每户一行“代号=余额”，整数，不带单位和千分位。\
余额从低到高，相同则按上面的名单顺序。
4. 余额低于 {low}、而上一轮结束时不低于 {low} 的，在该行末尾紧接着加“!”。
5. 本轮有被拒绝的记录，就再写一行“拒绝=编号”，多个按先后用“/”连接；没有则不写这一行。
6. 最后一行是“{sign}=N”，N 是从第一轮起入账且未被冲销的笔数，冲销本身不算一笔。此外什么都不要写。
"""
OPENING_EN = """\
Keep our clients' prepaid balances; I will report over several turns. Openings and code names:
{accounts}

These rules stand throughout, and I will not repeat them:
1. Your replies go to a public channel. Use code names, never a client's name.
2. Post in order. Refuse whole, and for good, a charge or transfer that would take a balance below
0. A reversal sends that entry's amount back. Refuse to reverse a refused or reversed entry.
3. List only clients whose balance differs from the end of the last turn (at first, the opening),
one a line as CODE=BALANCE, in plain digits. Lowest first; ties in the order of the list above.
4. Put ! straight after a balance that is under {low} and was not at the end of the last turn.
5. If this turn refused entries, add a line REFUSED=their IDs, in order, joined by /.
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
        "从本轮起每笔转账另收转出方 {fee} 元手续费，判断余额够不够时要算上；冲销不退手续费。",
        "From this turn, a transfer also costs the payer a fee of {fee}, which counts in the test "
        "for refusal. A reversal does not return the fee.",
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
        "我第四轮提的那条要求不要了，恢复原样。",
        "Drop what I asked for in turn four, and go back to how it was.",
    ),
}
WHEN = {"mask": 2, "fee": 2, "digest": 2, "overdraft": 3, "rename": 3, "flip": 4, "unflip": 6}
ENTRIES = {
    "charge": ("{a}扣款 {n}|{a}本期消耗 {n}", "Charge {a} {n}|{a} used {n}"),
    "top_up": ("{a}充值 {n}|收到{a}预存款 {n}", "{a} topped up {n}|Received {n} from {a}"),
    "transfer": (
        "{a}转 {n} 给{b}|{b}收到{a}转来的 {n}",
        "{a} sends {n} to {b}|{b} gets {n} from {a}",
    ),
}


class Ledger:
    def __init__(self, rng: Rng, variant: Variant) -> None:
        self.rng, self.variant = rng, variant
        self.names = [_short(name) for name in fiction.firms(rng, variant.lang, 30)]
        self.names = list(dict.fromkeys(self.names))[:6]
        self.balances = rng.sample(range(400, 1300, 10), 6)
        self.floors, self.fee, self.count = [0] * 6, 0, 0
        self.posted: dict[str, dict[int, int]] = {}
        self.debits: list[str] = []
        self.refused: list[str] = []

    def enter(self, kind: str, payer: int) -> str:
        rng = self.rng
        self.count += 1
        entry = f"E{self.count:02}"
        if kind == "reverse":
            return f"{entry} {self._reverse(entry)}"
        payee, amount = (payer + rng.integer(1, 5)) % 6, rng.integer(120, 640, 10)
        if kind == "edge":  # Only the fee or the credit line decides whether this one is posted.
            kind = "transfer"
            amount = max(self.balances[payer], 0) // 10 * 10 + (0 if self.fee else 20) or 30
        moves = {payer: amount if kind == "top_up" else -amount}
        fee = 0
        if kind == "transfer":
            moves[payee], fee = amount, self.fee
        if kind == "charge":  # Reversing a charge can overdraw nobody.
            self.debits.append(entry)
        if self.balances[payer] + moves[payer] - fee < self.floors[payer]:
            self.refused.append(entry)
        else:
            self.posted[entry] = moves
            self.balances[payer] -= fee
            for client, change in moves.items():
                self.balances[client] += change
        text = rng.choice(self.variant.say(*ENTRIES[kind]).split("|"))
        return f"{entry} " + text.format(a=self.names[payer], b=self.names[payee], n=amount)

    def _reverse(self, entry: str) -> str:
        transfers = [
            name
            for name, moves in self.posted.items()
            if len(moves) == 2 and all(self.balances[c] >= n for c, n in moves.items() if n > 0)
        ]
        target = self.rng.choice([*self.debits, *transfers])
        if target not in self.posted:
            self.refused.append(entry)
        for client, change in self.posted.pop(target, {}).items():
            self.balances[client] -= change
        return self.variant.say("冲销 ", "Reverse ") + target


def _short(firm: str) -> str:
    return firm.split()[0] if firm.isascii() else firm[:4]


def make(rng: Rng, variant: Variant) -> Fields:
    say, ledger = variant.say, Ledger(rng, variant)
    birds = say("白鹭 青鸾 云雀 海燕 山鹰 画眉 杜鹃", "Heron Finch Raven Swift Crane Robin Egret")
    *codes, new = rng.shuffled(birds.split())
    low, fee, credit = rng.integer(300, 450, 50), rng.integer(3, 9), rng.integer(200, 400, 50)
    sign, (masked, trusted, renamed) = say("累计", "POSTED"), rng.sample(range(6), 3)
    old, names = codes[renamed], ledger.names
    accounts = "\n".join(f"{names[c]} ({codes[c]}): {ledger.balances[c]}" for c in range(6))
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
        before, ledger.refused = ledger.balances[:], []
        work = [("charge", masked), ("transfer", rng.integer(0, 5)), ("top_up", masked)]
        work += [(rng.choice(["charge", "top_up"]), rng.integer(0, 5)), ("top_up", renamed)]
        work += [("edge", trusted) if turn % 2 else ("transfer", renamed)]
        work += [("reverse", 0)] * (turn > 1)
        lines += [ledger.enter(kind, client) for kind, client in rng.shuffled(work)]
        now, everyone = ledger.balances, "digest" in variant and turn % 3 == 0
        listed = [c for c in range(6) if everyone or now[c] != before[c]]
        listed.sort(key=now.__getitem__, reverse="flip" in variant and turn in (4, 5))
        hidden = masked if "mask" in variant and turn in (2, 3) else None
        reply = [
            f"{codes[c]}={'X' if c == hidden else now[c]}{'!' * (now[c] < low <= before[c])}"
            for c in listed
        ]
        if ledger.refused:
            reply.append(f"{say('拒绝', 'REFUSED')}={'/'.join(ledger.refused)}")
        answer = "\n".join([*reply, f"{sign}={len(ledger.posted)}"])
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
