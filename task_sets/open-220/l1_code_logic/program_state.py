"""Predict the final state of a generated Python program, without running it."""

from typing import Any

from sqbench_pipeline.task_sets.authoring import Family, Fields, Rng, Variant, json_file

VARIANTS = (
    Variant("zh", "aliasing", "floor_division", "targets", "unwinding"),
    Variant("zh", "default_argument", "loop_else", "class_state", "shared_iterator"),
    Variant("zh", "late_binding", "finally", "unwinding", "shared_iterator"),
    Variant("en", "generator", "targets", "class_state", "late_binding"),
)

# Each block reads what the others left in `a`, `b` and `total`, so one slip spoils the result.
BLOCKS = {
    "aliasing": """\
rows = [a, b, a[:]]
rows[0] += [total % {m}]
rows[1] = rows[1] + [{k}]
rows[2][{i}] += rows[0][-1]
b[{j}] = sum(row[{i}] for row in rows) % {n}""",
    "floor_division": """\
for i in range(1, {m}, 2):
    a[i % len(a)] = (b[i % len(b)] - {n}) // {k} + (-total) % {m}
    total += a[i % len(a)]""",
    "default_argument": """\
def keep(x, seen=[]):
    seen.append(x % {m})
    return sum(seen)
b[{i}] = keep(a[{j}]) + keep(total, [{k}]) + keep(b[{j}])
total += keep({n})""",
    "loop_else": """\
for x in a[:4]:
    for y in b:
        if (x + y) % {m} == 0:
            total -= y
            break
    else:
        total += x""",
    "late_binding": """\
fs = [lambda x: x + i * {k} for i in range(3)]
fs += [lambda x, i=i: x - i for i in b[:2]]
a[{i}] = sum(f(a[{j}]) for f in fs) % {n}
total += a[{i}]""",
    "finally": """\
def probe(x):
    try:
        return b[x % {m}]
    except IndexError:
        return -{k}
    finally:
        b.insert(0, b.pop() + 1)
total += sum(probe(x) for x in a[:4])""",
    "generator": """\
g = (x + total for x in a if x % 2 == {i} % 2)
total = total % {m}
a.append({n})
first = next(g, {k})
total += {k}
b[{j}] = first + sum(g) + sum(g)""",
    "targets": """\
p = total % 4
p, a[p], b[p] = a[p] % 4, b[p] + {k}, a[p] - {m}
p = b[p] = (p + {k}) % 4
a[::2], a[{i}] = a[::2][::-1], a[{j}] + p
total += a[p] - b[{j}]""",
    "unwinding": """\
def worker():
    for x in b[:3]:
        try:
            a[{i}] += (yield x) or {k}
        except KeyError:
            a[{j}] -= yield -x
            continue
        finally:
            b.append(b.pop(0) + a[{j}] % {m})
w = worker()
total += next(w) + w.throw(KeyError()) + w.send(total % {m}) + w.send(a[{j}] % 2)
w.close()""",
    "class_state": """\
class Base:
    log, n = b, {k}
    def add(self, x):
        self.n += x % {m}
        self.log += [self.n]
        return self.log.pop(0)
class Left(Base):
    def add(self, x):
        return super().add(x + self.n) - self.n
class Right(Base):
    log = a
    def add(self, x):
        Base.n += 1
        return super().add(-x)
class Both(Left, Right):
    pass
u, v = Both(), Left()
total += u.add(total) + v.add(a[{i}]) + u.add(b[{j}])""",
    "shared_iterator": """\
it = iter(a)
for x, y in zip(it, b[:2]):
    a[-1] += x - y
    total += x % {m}
b[{i}] += next(it, {n})
if any(x % {k} == 0 for x in it):
    a.append(total % {n})
total += sum(it)""",
}

PROMPT_ZH = """\
下面的程序在 Python 3.11 中运行。请推算运行结束时 a、b、total 的值。

```python
{program}
```

只回复一个 JSON 对象，不要附带解释：{{"a": [整数, ...], "b": [整数, ...], "total": 整数}}"""
PROMPT_EN = """\
This program runs under Python 3.11. Work out the values of a, b and total when it ends.

```python
{program}
```

Reply with one JSON object and no explanation: {{"a": [int, ...], "b": [int, ...], "total": int}}"""


def make(rng: Rng, variant: Variant) -> Fields:
    a, b = rng.sample(range(2, 40), 5), rng.sample(range(2, 40), 4)
    parts = [f"a = {a}\nb = {b}\ntotal = {rng.integer(10, 60)}"]
    for trait in [*rng.shuffled(variant.traits), *rng.shuffled(variant.traits)]:
        i, j = rng.sample(range(4), 2)
        sizes = {"k": rng.integer(2, 5), "m": rng.integer(6, 9), "n": rng.integer(41, 97)}
        parts.append(BLOCKS[trait].format(i=i, j=j, **sizes))
    program = "\n\n".join(parts)
    scope: dict[str, Any] = {}
    exec(program, scope)  # The interpreter is the answer key.
    state = {name: scope[name] for name in ("a", "b", "total")}
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN).format(program=program),
        "criteria": [
            {"type": "json", "name": name, "path": name, "expected": value}
            for name, value in state.items()
        ],
        "risks": {"formats": "json"},
        "reference": {"answer": json_file(state, None)},
    }


FAMILY = Family(layer="L1", category="dynamic-code-logic", variants=VARIANTS, make=make)
