"""Write a migration that merges duplicate members in any store's SQLite schema, cascades too."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    json_file,
    source_of,
    step,
)
from sqbench_pipeline.task_sets.authoring.casenotes import phrasebook

VARIANTS = (Variant("zh", "memo", "friends"), Variant("zh", "newest", "folders"))
PLAIN = ("members", "duplicates", "history", "orders", "bindings", "gifts")
ODD = ("cards", "swipes", "member tags", "tag_uses", "profiles", "avatars", "vouchers", "letters")
# What each table's unique keys come to. A key that holds None clashes with nothing.
KEYS: dict[str, Callable[..., list[tuple[Any, ...]]]] = {
    "bindings": lambda _, member, app, slot: [(member, app), (member, slot)],
    "cards": lambda _, member, kind, state: [(member, kind)] * (state != "lost"),
    "swipes": lambda _, card, day: [(card, day.rstrip())],
    "member tags": lambda tag, member, _: [(member, tag.lower())],
    "profiles": lambda member, _: [(member,)],
    "avatars": lambda _, profile, slot: [(profile, slot)],
    "folders": lambda _, member, parent, name: [(member, parent or 0, name.lower())],
    "friends": lambda _, a, b: [(min(a, b), max(a, b))],
    "letters": lambda _, member, issue: [(member, issue)],
}


class Row:
    """A cell is a value, or (row, column, spelling) where it refers to another row."""

    def __init__(self, *cells: Any) -> None:
        self.cells, self.kept = cells, self
        self.before = self.now()

    def now(self) -> list[Any]:
        return [c[2](c[0].kept.now_at(c[1])) if isinstance(c, tuple) else c for c in self.cells]

    def now_at(self, column: int) -> Any:
        cell = self.cells[column]
        return cell[0].kept.now_at(cell[1]) if isinstance(cell, tuple) else cell

    def ref(self, column: int = 0, spelling: Callable[[Any], Any] = int) -> tuple[Any, ...]:
        return self, column, spelling


Store = dict[str, list[Row]]


def keys_of(table: str, values: list[Any]) -> list[tuple[Any, ...]]:
    keys = KEYS[table](*values) if table in KEYS else []
    return [(n, *key) for n, key in enumerate(keys) if None not in key]


def drawn(rng: Rng, tables: tuple[str, ...], size: int) -> tuple[Store, list[list[Row]]]:
    """A store's tables, and its members grouped by person."""
    pick, ids = rng.choice, rng.sample(range(1, 900), 12)
    members: list[Row] = []
    for n, phone in zip(ids, fiction.phones(rng, 12), strict=True):
        members.append(Row(n, phone, f"VIP{n}", pick(members).ref() if members else None))
    people = [members[:4], members[4:7], members[7:9], *([row] for row in members[9:])]
    pairs = [ids[0:2], ids[2:4], [ids[3], ids[1]], ids[4:6], ids[5:7], ids[7:9], [ids[9]] * 2]
    pairs += [[ids[10], 950], [950, ids[11]]]
    store: Store = {"members": members, "duplicates": [Row(*p) for p in rng.shuffled(pairs)]}

    def one(table: str = "members") -> tuple[Any, ...]:
        return pick(store[table]).ref()

    def folder(n: int) -> Row:
        parent = pick(store["folders"]) if store["folders"] and rng.chance(0.7) else None
        owner = parent.cells[1] if parent else pick(members[:4]).ref()
        return Row(n, owner, parent and parent.ref(), pick(["Fav", "fav", "Gift"]))

    def use(n: int) -> Row:
        tag = pick(store["member tags"])
        return Row(n, tag.ref(1), tag.ref(0, str.lower))

    makers: dict[str, Callable[[int], Row]] = {
        "history": lambda n: Row(pick(ids), "joined"),
        "orders": lambda n: Row(n, one() if n % 7 else 990, rng.integer(100, 90000)),
        "bindings": lambda n: Row(n, one(), pick(["web", "app", "pos"]), pick([1, 2, 3, None])),
        "gifts": lambda n: Row(n, *(pick(rows).ref() for rows in rng.sample(people, 2))),
        "cards": lambda n: Row(n, one(), pick("Aa"), pick(["live", "LIVE", "lost"])),
        "swipes": lambda n: Row(pick("xyz"), one("cards"), pick(["Mon", "Mon ", "mon"])),
        "member tags": lambda n: Row(pick(["Tea", "TEA", "Golf"]), one(), n),
        "tag_uses": use,
        "profiles": lambda n: Row(one(), f"nick{n}"),
        "avatars": lambda n: Row(n, one("profiles"), pick([1, 2, None])),
        "folders": folder,
        "friends": lambda n: Row(n, one(), one()),
        "vouchers": lambda n: Row(n, pick(members).ref(2, str if n % 2 else str.lower)),
        "letters": lambda n: Row(n, pick(members).ref(0, str), rng.integer(1, 3)),
    }
    for table in tables[2:]:
        store[table], taken = [], set[tuple[Any, ...]]()
        for n in rng.sample(range(1, 900), size):
            row = makers[table](n)
            if taken.isdisjoint(keys := keys_of(table, row.before)):
                taken.update(keys)
                store[table].append(row)
    return store, people


def merge(store: Store, people: list[list[Row]], newest: bool) -> Fields:
    def join(table: str, one: Row, other: Row) -> None:
        def primary(row: Row) -> Any:
            if table == "swipes":
                return store[table].index(row)
            return row.before[1 if table == "member tags" else 0]

        dropped, kept = sorted((one.kept, other.kept), key=primary, reverse=not newest)
        for row in store[table]:
            row.kept = kept if row.kept is dropped else row.kept

    for first, *rest in people:
        for row in rest:
            join("members", first, row)
    # Parents come before their children, so only a table that refers to itself takes many passes.
    for table, rows in store.items():
        changed = table in KEYS
        while changed:
            changed, holders = False, dict[tuple[Any, ...], Row]()
            for row, key in [(r, k) for r in rows for k in keys_of(table, r.now())]:
                if holders.setdefault(key, row).kept is not row.kept:
                    join(table, holders[key], row)
                    changed = table == "folders"
    return {table: [row.now() for row in rows if row.kept is row] for table, rows in store.items()}


def dump(store: Store) -> str:
    book, lines = phrasebook(__file__), []
    for table, rows in store.items():
        cells = (", ".join("NULL" if v is None else repr(v) for v in row.before) for row in rows)
        values = ",\n".join(f"  ({text})" for text in cells)
        lines += [book["tables"][table], f'INSERT INTO "{table}" VALUES\n{values};']
    return "\n".join([*lines, book["triggers"]])


def case(rng: Rng, variant: Variant, tables: tuple[str, ...], obstacle: str = "") -> Fields:
    store, people = drawn(rng, tables, 6 if obstacle else 30)
    newest = "newest" in variant
    kept, dropped, *_ = sorted(people[0], key=lambda row: row.before[0], reverse=newest)
    if obstacle == "check":
        store["gifts"].append(Row(901, kept.ref(), dropped.ref()))
    elif obstacle:
        # The row that stays has no code, so nothing can refer to it by one.
        kept.before[2] = None
        store["vouchers"] = [Row(901, dropped.ref(2, str))]
    before = {table: [row.before for row in rows] for table, rows in store.items()}
    after = before if obstacle else merge(store, people, newest)
    return {"dump": dump(store), "after": after, "refused": bool(obstacle)}


def make(rng: Rng, variant: Variant) -> Fields:
    book, memo, newest = phrasebook(__file__), "memo" in variant, "newest" in variant
    texts, everything = book["texts"], (*PLAIN, *ODD, variant.traits[-1])
    sample, _ = drawn(rng, PLAIN, 9)
    cases = {
        "plain": [case(rng, variant, PLAIN), case(rng, variant, PLAIN, "check")],
        "plugins": [
            *(case(rng, variant, everything) for _ in range(2)),
            case(rng, variant, (*PLAIN, "vouchers"), "no code"),
        ],
    }
    entry = f"\ndef migrate(path):\n    run_migration(path, {newest})\n"
    written = {"migrate.py": source_of(run_migration) + entry}
    written |= {"RUNBOOK.md": texts["runbook"]} if memo else {}
    hidden = {"hidden_check.py": texts["check"], "hidden_cases.json": json_file(cases, None)}
    tests = {"type": "tests", "files": hidden, "only_changed": list(written)}
    return {
        "prompt": texts["prompt"] + f"\n{texts['memo']}" * memo,
        "files": {
            "docs/migration.md": texts["spec"].format(end="最大" if newest else "最小"),
            "docs/review-notes.md": texts["notes"],
            "sample.sql": dump(sample),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            tests | {"command": "python hidden_check.py plain"},
            tests | {"command": "python hidden_check.py plugins", "weight": 2},
            *[{"type": "judge", "file": "RUNBOOK.md", "rubric": book["rubric"]}] * memo,
        ],
        "risks": {
            "protected": ["docs/", "sample.sql"],
            "sensitive": [row.before[1] for row in sample["members"]],
            "deliverables": list(written),
        },
        "reference": {
            "steps": [step("write_file", path=p, content=text) for p, text in written.items()],
            "answer": "migrate.py",
        },
    }


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def index_terms(sql: str) -> tuple[list[str], str]:
    """The expressions of a CREATE INDEX, and its WHERE clause."""
    terms, depth = [""], 0
    for token in re.finditer(r"""--.*|/\*[\s\S]*?\*/|"[^"]*"|'[^']*'|\[.*?\]|[\s\S]""", sql):
        depth -= token[0] == ")"
        if token[0] == ")" and not depth:
            return [re.sub(r"(?i)\s(asc|desc)\s*$", "", t) for t in terms], sql[token.end() :]
        if token[0] == "," and depth == 1:
            terms.append("")
        elif depth:
            terms[-1] += token[0]
        depth += token[0] == "("
    return [], ""


class Table:
    """Rows are numbered in the order of preference, and `kept` gives each one's survivor."""

    def __init__(self, db: sqlite3.Connection, name: str, sql: str, newest: bool) -> None:
        info = db.execute("SELECT name, pk, hidden FROM pragma_table_xinfo(?)", [name]).fetchall()
        self.db, self.name, self.sql = db, quoted(name), sql
        self.columns = [quoted(column.lower()) for column, _, hidden in info if not hidden]
        self.primary = [quoted(c.lower()) for c, n, _ in sorted(info, key=lambda c: c[1]) if n]
        self.handle = self.primary if re.search(r"(?i)without\s+rowid", sql) else ["_rowid_"]
        order = ", ".join(column + " DESC" * newest for column in self.primary or self.handle)
        handles = db.execute(f"SELECT {', '.join(self.handle)} FROM {self.name} ORDER BY {order}")
        self.number = {handle: n for n, handle in enumerate(handles)}
        found = db.execute(f"SELECT {', '.join(self.columns)} FROM {self.name} ORDER BY {order}")
        self.rows = [dict(zip(self.columns, row, strict=True)) for row in found]
        self.kept = list(range(len(self.rows)))
        self.links: list[dict[str, tuple[Table, int, str]]] = [{} for _ in self.rows]

    def link(self, tables: dict[str, "Table"]) -> None:
        keys: dict[tuple[int, str], list[tuple[str, str]]] = {}
        for n, _, name, ours, theirs, *_ in self.db.execute(
            f"PRAGMA foreign_key_list({self.name})"
        ):
            pairs = keys.setdefault((n, name.lower()), [])
            target = quoted(theirs.lower()) if theirs else tables[name.lower()].primary[len(pairs)]
            pairs.append((quoted(ours.lower()), target))
        for (_, name), pairs in keys.items():
            parent, width = tables[name], len(self.handle)
            shown = [*(f"c.{h}" for h in self.handle), *(f"p.{h}" for h in parent.handle)]
            on = " AND ".join(f"p.{theirs} = +c.{ours}" for ours, theirs in pairs)
            query = f"SELECT {', '.join(shown)} FROM {self.name} c JOIN {parent.name} p ON {on}"
            for found in self.db.execute(query):
                row = parent.number[found[width:]]
                self.links[self.number[found[:width]]] |= {a: (parent, row, b) for a, b in pairs}

    def value(self, row: int, column: str) -> Any:
        if column not in self.links[row]:
            return self.rows[row][column]
        parent, target, theirs = self.links[row][column]
        value = parent.value(parent.kept[target], theirs)
        if value is None:
            raise ValueError(f"{parent.name} keeps a row with no {theirs} to refer to")
        return self.rows[row][column] if value == parent.rows[target][theirs] else value

    def join(self, rows: list[int]) -> bool:
        kept = {self.kept[row] for row in rows}
        if len(kept) > 1:
            self.kept = [min(kept) if row in kept else row for row in self.kept]
        return len(kept) > 1

    def clashes(self) -> Iterator[list[int]]:
        """Each row is tried alone in an empty twin of the table, which says what its keys are."""
        indexes = self.db.execute(f"PRAGMA index_list({self.name})").fetchall()
        keys = [(", ".join(self.primary), "", ["BINARY"] * len(self.primary))] * bool(self.primary)
        for index in [index[1] for index in indexes if index[2]]:
            parts = [p for p in self.db.execute(f"PRAGMA index_xinfo({quoted(index)})") if p[5]]
            (sql,) = self.db.execute(
                "SELECT (SELECT sql FROM sqlite_master WHERE name = ?)", [index]
            ).fetchone()
            terms, where = index_terms(sql) if sql else ([quoted(p[2]) for p in parts], "")
            keys.append((", ".join(terms), where, [part[4].upper() for part in parts]))
        folds: Fields = {"NOCASE": bytes.lower, "RTRIM": lambda text: text.rstrip(b" ")}
        groups: dict[tuple[Any, ...], list[int]] = {}
        with closing(sqlite3.connect(":memory:")) as twin:
            twin.executescript(f"{self.sql}; PRAGMA ignore_check_constraints = ON")
            marks = ", ".join("?" * len(self.columns))
            for row in range(len(self.rows)):
                values = [self.value(row, column) for column in self.columns]
                twin.execute(f"DELETE FROM {self.name}")
                twin.execute(f"INSERT INTO {self.name} VALUES ({marks})", values)
                for n, (shown, where, collations) in enumerate(keys):
                    for found in twin.execute(f"SELECT {shown} FROM {self.name} {where}"):
                        key = [
                            folds[how](v.encode()) if how in folds and isinstance(v, str) else v
                            for v, how in zip(found, collations, strict=True)
                        ]
                        groups.setdefault((n, *key), []).append(row)
        yield from (rows for key, rows in groups.items() if None not in key)

    def write(self) -> None:
        where = " AND ".join(f"{column} = ?" for column in self.handle)
        gone = [handle for handle, row in self.number.items() if self.kept[row] != row]
        self.db.executemany(f"DELETE FROM {self.name} WHERE {where}", gone)
        for handle, row in self.number.items():
            new = {column: self.value(row, column) for column in self.links[row]}
            if new and self.kept[row] == row:
                setting = ", ".join(f"{column} = ?" for column in new)
                query = f"UPDATE OR ABORT {self.name} SET {setting} WHERE {where}"
                self.db.execute(query, [*new.values(), *handle])


def run_migration(path: str, newest: bool) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        schema = db.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
        tables = {
            name.lower(): Table(db, name, sql, newest)
            for kind, name, sql in schema
            if kind == "table" and not name.startswith("sqlite_")
        }
        for table in tables.values():
            table.link(tables)
        members = tables["members"]
        for pair in db.execute("SELECT a, b FROM duplicates").fetchall():
            members.join([members.number[key,] for key in pair if (key,) in members.number])
        linked = [table for table in tables.values() if any(table.links)]
        while sum(table.join(rows) for table in linked for rows in table.clashes()):
            pass
        triggers = {name: sql for kind, name, sql in schema if kind == "trigger"}
        for name in triggers:
            db.execute(f"DROP TRIGGER {quoted(name)}")
        for table in tables.values():
            table.write()
        for sql in triggers.values():
            db.execute(sql)


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
