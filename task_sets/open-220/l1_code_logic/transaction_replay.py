"""Replay interleaved transactions under mixed isolation levels, row locks and savepoints."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "snapshot", "savepoint"),
    Variant("zh", "snapshot", "dirty", "skip"),
    Variant("zh", "dirty", "savepoint"),
    Variant("en", "snapshot", "savepoint", "skip"),
)

PROMPT_ZH = """\
对账发现库存表 stock(id, qty) 的数字不对。请按下述引擎规则重放日志。

初始已提交的数据（id: qty）：{rows}
隔离级别：{levels}

1. 语句按编号逐条执行，每条都是原子的。事务总能看到自己尚未撤销的修改。
2. 对于其他行：RC 看到本条语句执行时最新提交的值；SI 看到本事务 BEGIN 之后第一条语句执行时\
已提交的值，此后不变；RU 看到最新的值，包括其他事务未提交的。WHERE 和 SET 都按这一可见值计算。
3. 被 UPDATE 的行加锁，直到事务结束或该修改被撤销。读不加锁，也不受锁影响。
4. UPDATE 命中的行里只要有一行被其他事务锁住，整条语句就不生效，但事务继续。\
语句带 SKIP LOCKED 时则跳过这些行，把其余行视为命中的行。
5. 未被第 4 条拦下的 SI 事务的 UPDATE，若命中的某一行在其快照之后被其他事务修改并提交过，\
整个事务立即中止：修改全部撤销，锁全部释放，其后的语句（包括 COMMIT）一律忽略。
6. ROLLBACK TO s 撤销 SAVEPOINT s 之后的修改，并释放在那之后才取得的锁；快照和变量不受影响。
7. 变量 @x 每个事务各有一份。SUM 没有命中任何行时得 0。% 为取余。

```
{log}
```

只回复一个 JSON 对象，不要附带解释：
- reads：对象，键是每条实际执行了的 SELECT 的编号，值是它得到的整数（被忽略的不列）；
- blocked：因第 4 条而整条不生效的语句编号，整数数组（带 SKIP LOCKED 的语句不算）；
- aborted_at：触发第 5 条的语句编号，整数数组，没有则为空数组；
- final：最终已提交的 qty，按 id 排列的整数数组。"""
PROMPT_EN = """\
The figures in stock(id, qty) do not reconcile. Replay the log under this engine's rules.

Committed at the start (id: qty): {rows}
Isolation levels: {levels}

1. Statements run atomically, in numbered order. A transaction always sees its own changes that \
have not been undone.
2. For other rows, RC sees the latest committed value as each statement runs. SI sees, throughout, \
what was committed when its first statement after BEGIN ran. RU sees the latest value, committed \
or not. WHERE and SET both use the visible value.
3. An updated row is locked until the transaction ends or the change is undone. Reads neither \
take locks nor wait for them.
4. If any row that an UPDATE matches is locked by another transaction, the whole statement has no \
effect and the transaction goes on. With SKIP LOCKED, such rows are passed over and only the rest \
count as matched.
5. If an SI transaction's UPDATE gets past rule 4 and matches a row to which another transaction \
committed a change after the snapshot, the transaction aborts at once. Its changes are undone, its \
locks are released and its later statements, COMMIT included, are ignored.
6. ROLLBACK TO s undoes the changes made since SAVEPOINT s and releases locks first taken since \
then. Snapshots and variables are not affected.
7. Each transaction has its own @x. A SUM over no rows is 0. % is the remainder.

```
{log}
```

Reply with one JSON object and no explanation:
- reads: an object from the number of each SELECT that ran to its integer result (omit ignored ones)
- blocked: the integer numbers of statements voided by rule 4 (never one with SKIP LOCKED)
- aborted_at: the integer numbers of statements that set off rule 5, or an empty array
- final: the committed qty values at the end, as integers in order of id"""


@dataclass(frozen=True)
class Statement:
    verb: str
    ids: tuple[int, ...] = ()
    least: int = 0
    amount: int = 0
    skips: bool = False

    def __str__(self) -> str:
        where = f"WHERE id IN ({', '.join(map(str, self.ids))}) AND qty >= {self.least}"
        if self.verb == "SELECT":
            return f"SELECT SUM(qty) INTO @x FROM stock {where}"
        if self.verb == "UPDATE":
            change = f"+ @x % 10 + {self.amount}" if self.amount > 0 else f"- {-self.amount}"
            return f"UPDATE stock SET qty = qty {change} {where}" + " SKIP LOCKED" * self.skips
        return self.verb


@dataclass
class Transaction:
    level: str
    writes: dict[int, int] = field(default_factory=dict)
    saved: dict[int, int] = field(default_factory=dict)
    snapshot: dict[int, int] = field(default_factory=dict)
    since: int = 0
    x: int = 0
    aborted: bool = False


Log = Sequence[tuple[int, Statement]]


def replay(start: dict[int, int], levels: Sequence[str], log: Log, ignoring: str = "") -> Fields:
    rows, changed_at = dict(start), dict.fromkeys(start, 0)
    everyone = [Transaction("RC" if level == ignoring else level) for level in levels]
    result: Fields = {"reads": {}, "blocked": [], "aborted_at": []}
    for number, (who, statement) in enumerate(log, 1):
        own, verb = everyone[who], statement.verb
        if own.aborted or verb in ("BEGIN", ignoring):
            continue
        if not own.since:
            own.since, own.snapshot = number, dict(rows)
        locked = {k: v for other in everyone if other is not own for k, v in other.writes.items()}
        seen = {"RC": rows, "SI": own.snapshot, "RU": rows | locked}[own.level] | own.writes
        hit = [k for k in statement.ids if seen[k] >= statement.least]
        if statement.skips and ignoring != "SKIP":
            hit = [k for k in hit if k not in locked]
        if verb == "SELECT":
            own.x = result["reads"][str(number)] = sum(seen[k] for k in hit)
        elif any(k in locked for k in hit):
            result["blocked"].append(number)
        elif own.level == "SI" and any(changed_at[k] > own.since for k in hit):
            own.aborted, own.writes = True, {}
            result["aborted_at"].append(number)
        elif verb == "UPDATE":
            change = statement.amount + (own.x % 10 if statement.amount > 0 else 0)
            own.writes |= {k: seen[k] + change for k in hit}
        elif verb == "COMMIT":
            rows |= own.writes
            changed_at |= dict.fromkeys(own.writes, number)
            own.writes = {}
        elif verb == "SAVEPOINT s":
            own.saved = dict(own.writes)
        else:
            own.writes = dict(own.saved) if verb == "ROLLBACK TO s" else {}
    return result | {"final": list(rows.values())}


def script(rng: Rng, variant: Variant, ending: str) -> list[Statement]:
    def access(verb: str) -> Statement:
        ids = tuple(sorted(rng.sample(range(1, 8), 4 if verb == "SELECT" else 2)))
        skips = verb == "UPDATE" and "skip" in variant and rng.chance(0.4)
        amount = rng.choice([-1, 1]) * rng.integer(4, 15)
        return Statement(verb, ids, rng.integer(20, 45, 5), amount, skips)

    body = [access(verb) for verb in ("SELECT", "UPDATE", "UPDATE", "SELECT", "UPDATE", "SELECT")]
    if "savepoint" in variant and rng.chance(0.6):
        body.insert(rng.integer(3, 4), Statement("ROLLBACK TO s"))
        body.insert(2, Statement("SAVEPOINT s"))
    return [Statement("BEGIN"), *body, Statement(ending)]


def make(rng: Rng, variant: Variant) -> Fields:
    slips = {"snapshot": "SI", "dirty": "RU", "savepoint": "ROLLBACK TO s", "skip": "SKIP"}
    special = [slips[trait] for trait in ("snapshot", "dirty") if trait in variant]
    while True:
        start = dict(enumerate(rng.sample(range(25, 70), 7), 1))
        levels = rng.shuffled([*special * 2, "RC", "RC", "RC", "RC"][:6])
        timed = []
        for who, ending in enumerate(rng.shuffled(["COMMIT"] * 5 + ["ROLLBACK"])):
            statements = script(rng, variant, ending)
            times = sorted(rng.sample(range(who * 30, who * 30 + 100), len(statements)))
            timed += [(time, who, each) for time, each in zip(times, statements, strict=True)]
        log = [(who, each) for _, who, each in sorted(timed, key=lambda entry: entry[:2])]
        result = replay(start, levels, log)
        if (
            result["blocked"]
            and bool(result["aborted_at"]) == ("snapshot" in variant)
            and all(replay(start, levels, log, slips[t]) != result for t in variant.traits)
        ):
            break
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(
            rows=start,
            levels=", ".join(f"T{n}={level}" for n, level in enumerate(levels, 1)),
            log="\n".join(f"{n:2}  T{who + 1}  {each}" for n, (who, each) in enumerate(log, 1)),
        ),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": value}
            | ({"weight": 3} if name in ("reads", "final") else {"unordered": True})
            for name, value in result.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(result, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
