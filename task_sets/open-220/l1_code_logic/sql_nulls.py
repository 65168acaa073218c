"""Give the rows that SQL returns after a data fix, with NULLs, outer joins and windows."""

import sqlite3
from contextlib import closing

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "not_in", "fan_out", "peers"),
    Variant("zh", "on_clause", "lag", "set_order"),
    Variant("zh", "recursive", "empty_group", "peers"),
    Variant("zh", "frame", "not_in", "on_clause"),
    Variant("en", "fan_out", "lag", "recursive"),
)

FIX = """\
UPDATE deals SET amount = amount - {k} * day WHERE NOT (amount > {cut} OR rep = {rep});
UPDATE reps SET quota = quota + (SELECT SUM(amount) FROM deals WHERE rep = reps.id AND day > 1)
WHERE team <> {team};
DELETE FROM deals WHERE day = {day} AND amount NOT BETWEEN 0 AND
  (SELECT quota FROM reps WHERE id = deals.rep) / 2;"""

# Each query has a phrase and the way that it is commonly misread. The two must give other rows.
QUERIES = {
    "not_in": (
        """\
SELECT r.id, r.boss NOT IN (SELECT d.rep FROM deals d WHERE d.day = r.team),
       (SELECT COUNT(*) FROM reps o WHERE NOT (o.quota <= r.quota AND o.team <> r.team))
FROM reps r ORDER BY r.id;""",
        "d.day = r.team",
        "d.day = r.team AND d.rep IS NOT NULL",
    ),
    "fan_out": (
        """\
SELECT r.team, COUNT(*), COUNT(d.amount), COUNT(DISTINCT s.id), SUM(r.quota), SUM(d.amount - s.id)
FROM reps r LEFT JOIN deals d ON d.rep = r.id LEFT JOIN reps s ON s.boss = r.id
GROUP BY r.team ORDER BY r.team;""",
        "SUM(r.quota)",
        "SUM(DISTINCT r.quota)",
    ),
    "peers": (
        """\
SELECT d.id, SUM(d.amount) OVER (PARTITION BY r.team ORDER BY d.day),
       RANK() OVER (ORDER BY r.quota DESC)
FROM deals d LEFT JOIN reps r ON r.id = d.rep WHERE d.id <> {rep} ORDER BY d.id;""",
        "ORDER BY d.day",
        "ORDER BY d.day, d.id",
    ),
    "on_clause": (
        """\
SELECT r.id, COUNT(*), COUNT(b.id), MAX(d.amount), SUM(COALESCE(d.amount, b.quota, -{k}))
FROM reps r LEFT JOIN deals d ON d.rep = r.id AND r.team <> {team}
LEFT JOIN reps b ON b.id = r.boss AND d.day <> {day}
WHERE d.amount IS NULL OR d.amount <> r.quota GROUP BY r.id ORDER BY r.id;""",
        "r.id AND r.team <> {team}",
        "r.id AND r.team IS NOT {team}",
    ),
    "lag": (
        """\
SELECT id, amount - LAG(amount, 1, {k}) OVER (PARTITION BY rep ORDER BY day DESC, id),
       LAST_VALUE(amount) OVER (ORDER BY day, id DESC ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING)
FROM deals WHERE day <> {day} OR amount > {cut} ORDER BY id;""",
        "LAG(amount, 1, {k})",
        "LAG(COALESCE(amount, {k}), 1, {k})",
    ),
    "set_order": (
        """\
SELECT rep, amount % {k} FROM deals
UNION ALL SELECT boss, quota % {k} FROM reps
EXCEPT SELECT rep, (amount + day) % {k} FROM deals WHERE day <> {day}
ORDER BY 1, 2;""",
        "rep, amount % {k}",
        "rep, (amount % {k} + {k}) % {k}",
    ),
    "recursive": (
        """\
WITH RECURSIVE chain(top, id, depth) AS (
  SELECT id, id, 0 FROM reps
  UNION ALL
  SELECT c.top, r.id, c.depth + 1 FROM chain c JOIN reps r ON r.boss = c.id
  WHERE r.team <> {team} OR r.quota > {cut})
SELECT top, MAX(depth), COUNT(*), SUM(d.amount * depth)
FROM chain LEFT JOIN deals d ON d.rep = chain.id GROUP BY top ORDER BY top;""",
        "r.team <> {team}",
        "r.team IS NOT {team}",
    ),
    "empty_group": (
        """\
SELECT r.id, (SELECT COUNT(amount) FROM deals WHERE rep = r.boss AND day <> {day} GROUP BY rep),
       (SELECT SUM(amount - {cut}) / COUNT(*) FROM deals WHERE rep = r.id),
       CASE r.quota WHEN NULL THEN -1 ELSE NULLIF(r.team, {team}) END
FROM reps r ORDER BY r.id;""",
        " GROUP BY rep",
        "",
    ),
    "frame": (
        """\
SELECT id, SUM(amount) OVER (ORDER BY day RANGE BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES),
       COUNT(amount) FILTER (WHERE rep <> {rep}) OVER (ORDER BY rep GROUPS 1 PRECEDING)
FROM deals ORDER BY id;""",
        "EXCLUDE TIES",
        "EXCLUDE GROUP",
    ),
}

PROMPT_ZH = """\
上线前需要人工核对一段 SQLite 脚本：先建表，再执行三条数据修复语句，最后跑三条查询。
请推算三条查询各自返回的全部行。SQLite 中整数相除向零取整，% 的结果与被除数同号，\
排序时 NULL 小于任何值，逻辑值写作 1、0 或 NULL。

```sql
{script}
```

只回复一个 JSON 对象，不要附带解释，键为 q1、q2、q3。每个值是行的数组，按查询规定的顺序排列；\
每行是各列取值的数组，NULL 写作 null。"""
PROMPT_EN = """\
This SQLite script needs a desk check before release. It builds two tables, runs three data fixes \
and then three queries. Work out every row that each query returns. In SQLite, integer division \
truncates toward zero, % takes the sign of the dividend, NULL sorts below every value, and a truth \
value is 1, 0 or NULL.

```sql
{script}
```

Reply with one JSON object and no explanation, with the keys q1, q2 and q3. Each is an array of \
rows in the query's order, and each row an array of its column values. Write NULL as null."""


def tables(rng: Rng) -> str:
    teams = rng.shuffled([1, 1, 2, 2, 3, None, None])
    quotas = rng.shuffled([None, *rng.sample(range(20, 90, 5), 6)])
    reps = [
        (n + 1, teams[n], rng.integer(max(1, n - 2), n) if n else None, quotas[n]) for n in range(7)
    ]
    owners = rng.shuffled([None, None, *rng.sample(range(1, 8), 5) * 2])
    amounts = rng.shuffled([None, None, *rng.sample(range(2, 60), 10)])
    deals = [(n + 1, owners[n], rng.integer(1, 4), amounts[n]) for n in range(12)]
    return "\n".join(
        f"CREATE TABLE {name} (id INTEGER, {' INTEGER, '.join(columns)} INTEGER);\n"
        f"INSERT INTO {name} VALUES\n  "
        + ",\n  ".join(map(str, rows)).replace("None", "NULL")
        + ";"
        for name, columns, rows in (
            ("reps", ("team", "boss", "quota"), reps),
            ("deals", ("rep", "day", "amount"), deals),
        )
    )


def make(rng: Rng, variant: Variant) -> Fields:
    while True:
        sizes = {"k": rng.integer(3, 6), "cut": rng.integer(25, 40), "rep": rng.integer(1, 7)}
        sizes |= {"team": rng.integer(1, 3), "day": rng.integer(1, 4)}
        script = f"{tables(rng)}\n\n{FIX.format(**sizes)}"
        results, telling = {}, True
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(script)
            for number, trait in enumerate(variant.traits, 1):
                query, phrase, misread = (text.format(**sizes) for text in QUERIES[trait])
                rows = results[f"q{number}"] = database.execute(query).fetchall()
                telling &= rows != database.execute(query.replace(phrase, misread)).fetchall()
                script += f"\n\n-- q{number}\n{query}"
        if telling:
            break
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(script=script),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": rows}
            for name, rows in results.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(results, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
