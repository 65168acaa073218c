"""Write a version resolver with its own range rules, withdrawn releases and distant conflicts."""

import json
import operator
import re
from functools import cache
from pathlib import Path

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    solved_by,
    source_of,
    step,
)

VARIANTS = (
    Variant("zh", "locked", "memo"),
    Variant("zh", "avoids", "wide"),
    Variant("en", "locked", "avoids", "wide"),
)
SPEC = {
    "core": (
        """\
# 依赖解析规则
resolver.py 提供 resolve(index, request)，返回 {包名: 版本}，无解返回 None，不得修改入参。\
格式见 index.json 和 request.json。index 是有序列表，一个包的各版本只会提到排在它后面的包；\
提到的包都在 index 中。

## 版本与范围
版本为 X.Y.Z 或 X.Y.Z-rcN，各段按数字比较，rc 低于同号的正式版（因此满足“<该正式版”）。\
范围由逗号分隔的条件组成，\
须同时满足；条件为 *，或 ==、!=、>=、<、^、~ 后接完整版本。
^V 表示不低于 V，且直到 V 最左边的非零段为止的各段都与 V 相同（V 全为零则三段都相同）。~V \
表示不低于 V，且前两段与 V 相同。

## 可选的版本
所装的恰好是 request.needs 及所选版本的 needs 传递要求的包，每包一个版本，并满足所有对它的范围。
- rc 版：只有 request.needs 中对该包的范围含有 rc 字样时才可选；间接依赖写了 rc 不算。
- yanked 版：只有 request.needs 中对该包的范围恰为“==该版本”时才可选。
- 落在 request.advisories 任何一条范围内的版本，任何情况下都不可选。
- needs 中以 [范围, 平台] 给出的依赖，仅当平台等于 request.platform 时存在。

## 多解时
按 index 的顺序逐包比较，在第一个所选版本不同的包上，版本高的解优先。
""",
        """\
# Resolution rules
resolver.py provides resolve(index, request). It returns {package: version}, or None if there \
is no solution, and leaves its arguments unchanged. index.json and request.json show the \
formats. The index is an ordered list: a release mentions only later packages, all of which exist.

## Versions and ranges
A version is X.Y.Z or X.Y.Z-rcN. Parts compare as numbers, and an rc is below its release, \
for < too. A \
range is conditions joined by commas, all of which must hold: *, or one of == != >= < ^ ~ \
before a full version.
^V means at least V, with the same parts as V up to and including its leftmost non-zero one \
(all three, if none is). ~V \
means at least V, with the same first two parts.

## What may be chosen
Install exactly what request.needs and the chosen releases' needs call for, one version each, \
within every range put on it.
- An rc only if that package's range in request.needs contains "rc". An indirect need does not \
count.
- A yanked release only if that package's range in request.needs is exactly "==that version".
- Never, whatever else applies, a version within any range in request.advisories.
- A need given as [range, platform] exists only if that is request.platform.

## Between solutions
Go through the index in order. At the first package whose chosen versions differ, the higher wins.
""",
    ),
    "locked": (
        (
            "\n## 补充：已有锁定\n"
            "request.locked 中的版本比该包的其他版本都优先，且即使是 yanked 也可选（rc "
            "的限制不变）。锁定不是约束，也不会使一个包被安装。\n"
        ),
        (
            "\n## Addendum: locks\n"
            "A version in request.locked beats all others of its package, and may be chosen "
            "even if yanked (the rc rule stands). A lock is no constraint, and installs "
            "nothing.\n"
        ),
    ),
    "avoids": (
        (
            "\n## 补充：互斥\n"
            "所选版本的 avoids 给出 {包名: 范围}：该包可以不装，装则版本不得落在此范围内。\n"
        ),
        (
            "\n## Addendum: conflicts\n"
            "A chosen release's avoids is {package: range}. That package may be absent, but if "
            "installed it must be outside the range.\n"
        ),
    ),
    "wide": (
        (
            "\n## 规模\n大型项目直接依赖约 40 个包，多数互不相干，而冲突可能发生在首尾两端。"
            "每次解析须在 2 秒内完成。\n"
        ),
        (
            "\n## Scale\n"
            "A large project needs about 40 packages directly. Most are unrelated, and a "
            "conflict may be between the first and the last. A call must take under 2 "
            "seconds.\n"
        ),
    ),
}
PROMPT_ZH = (
    "请按 RULES.md 实现 resolver.py（只用标准库，验收用别的索引和请求），并把 "
    "request.json 的解析结果写入 lock.json。不要改动现有文件，"
    "除交付物外不要留下其他文件，临时文件请放在 /tmp。"
)
PROMPT_EN = (
    "Implement resolver.py to RULES.md with the standard library alone; acceptance "
    "uses other indexes and requests. Write the result for request.json to lock.json. "
    "Change no existing file and leave no other new one; scratch files go in /tmp."
)
MEMO = "\n另交付 NOTES.md：逐包列出所选版本，并说明相对 request.locked 是保持、变更、新增还是移除。"
RUBRIC = [
    "列出的每个包的版本都与参考答案的 lock 一致。",
    "对照参考答案的 locked，正确标明了各包是保持、变更、新增还是移除。",
]
CHECK = """\
import copy, json, sys
from resolver import resolve
for index, requests in json.load(open("hidden_cases.json"))[sys.argv[1]]:
    for request, wanted in requests:
        before = copy.deepcopy([index, request])
        got = resolve(index, request)
        assert got == wanted, (request, got, wanted)
        assert [index, request] == before, "the arguments were changed"
"""
NAMES = ("orbit", "quill", "ferry", "lumen", "basalt", "tern")
_EARLY = ("0.0.3", "0.0.4", "0.9.1", "0.9.12", "0.10.0", "1.2.0", "1.9.4", "1.10.0-rc2")
POOL = (*_EARLY, "1.10.0-rc10", "1.10.0", "2.0.0-rc1", "2.0.0", "2.0.5")
COMPARE = {"==": operator.eq, "!=": operator.ne, ">=": operator.ge, "<": operator.lt}
Limits = frozenset[tuple[str, str, bool]]


@cache
def rank(version: str) -> tuple[int, ...]:
    parts = [int(part) for part in re.findall(r"\d+", version)]
    return (*parts[:3], len(parts) == 3, *parts[3:])


@cache
def within(version: str, span: str) -> bool:
    for sign, other in re.findall(r"([=!><^~]+)([^,]+)", span):
        ours, theirs = rank(version), rank(other)
        fixed = 2 if sign == "~" else 1 if theirs[0] else 2 if theirs[1] else 3
        if not (
            COMPARE[sign](ours, theirs)
            if sign in COMPARE
            else ours >= theirs and ours[:fixed] == theirs[:fixed]
        ):
            return False
    return True


def best_lock(index: list[Fields], request: Fields) -> dict[str, str] | None:
    """Only the limits on later packages matter to them, so a dead end is explored once."""

    def limits_of(release: Fields) -> Limits:
        needs = {
            name: [need, request["platform"]] if isinstance(need, str) else need
            for name, need in release["needs"].items()
        }
        wanted = {
            (name, span, True) for name, (span, on) in needs.items() if on == request["platform"]
        }
        return frozenset(
            wanted | {(name, span, False) for name, span in release.get("avoids", {}).items()}
        )

    @cache
    def search(at: int, limits: Limits) -> dict[str, str] | None:
        if at == len(index):
            return {}
        name, releases = index[at]["name"], index[at]["versions"]
        mine = {limit for limit in limits if limit[0] == name}
        if not any(inside for _, _, inside in mine):
            return search(at + 1, limits - mine)
        direct, locked = request["needs"].get(name, ""), request.get("locked", {}).get(name)
        for v in sorted(releases, key=lambda v: (v == locked, rank(v)), reverse=True):
            if (
                all(within(v, span) == inside for _, span, inside in mine)
                and ("rc" not in v or "rc" in direct)
                and (not releases[v].get("yanked") or direct == f"=={v}" or v == locked)
                and not any(bad == name and within(v, span) for bad, span in request["advisories"])
                and (rest := search(at + 1, limits - mine | limits_of(releases[v]))) is not None
            ):
                return {name: v} | rest
        return None

    return search(0, limits_of(request))


def span_of(rng: Rng, versions: list[str]) -> str:
    low, high = sorted(rng.sample(versions, 2), key=rank)
    return rng.choice(
        [f"^{low}", f"^{low}", f"~{low}", f">={low}", f"<{high}", f">={low},!={high}", "*"]
    )


def catalogue(rng: Rng, variant: Variant) -> list[Fields]:
    versions = {name: rng.sample(POOL, 8) for name in rng.shuffled(NAMES)}
    index = []
    for at, name in enumerate(versions):
        later, releases = list(versions)[at + 1 :], {}
        for version in versions[name]:
            spans = {other: span_of(rng, versions[other]) for other in later if rng.chance(0.4)}
            release: Fields = {
                "needs": {
                    other: [span, rng.choice(["linux", "win"])] if rng.chance(0.25) else span
                    for other, span in spans.items()
                }
            }
            if "avoids" in variant and later and rng.chance(0.5):
                other = rng.choice(later)
                release["avoids"] = {other: span_of(rng, versions[other])}
            releases[version] = release | ({"yanked": True} if rng.chance(0.2) else {})
        index.append({"name": name, "versions": releases})
    return index


def request_for(rng: Rng, variant: Variant, index: list[Fields]) -> Fields:
    versions = {package["name"]: list(package["versions"]) for package in index}
    needs = {
        name: f"=={rng.choice(versions[name])}" if rng.chance(0.2) else span_of(rng, versions[name])
        for name in rng.sample(list(versions)[:4], 2)
    }
    advisories = [[name, f"~{rng.choice(versions[name])}"] for name in rng.sample(NAMES, 2)]
    locked = {name: rng.choice(versions[name]) for name in rng.sample(NAMES, 4)}
    request = {"needs": needs, "platform": rng.choice(["linux", "win"]), "advisories": advisories}
    return request | ({"locked": locked} if "locked" in variant else {})


def distant_conflict(rng: Rng) -> list[object]:
    """Plain backtracking tries every mix of the packages in between before it blames the first."""
    old, new = f"1.{rng.integer(1, 30)}.0", f"2.{rng.integer(1, 30)}.0"
    plain: Fields = {version: {"needs": {}} for version in (old, new)}
    index: list[Fields] = [
        {"name": "head", "versions": {v: {"needs": {"core": f"^{v}"}} for v in plain}}
    ]
    index += [{"name": f"lib{n}", "versions": plain} for n in range(38)]
    index += [{"name": "tail", "versions": {new: {"needs": {"core": f"<{new}"}}}}]
    needs = {package["name"]: "*" for package in index}
    request = {"needs": needs, "platform": "linux", "advisories": [], "locked": {}}
    index.append({"name": "core", "versions": plain})
    return [index, [[request, best_lock(index, request)]]]


def make(rng: Rng, variant: Variant) -> Fields:
    lock: dict[str, str] | None = None
    while not lock or len(lock) < 4:
        index = catalogue(rng, variant)
        request = request_for(rng, variant, index)
        lock = best_lock(index, request)
    # One package with every version, so that no seed leaves a kind of range untried.
    lone = [{"name": "solo", "versions": {v: {"needs": {}, "yanked": v == "2.0.5"} for v in POOL}}]
    spans = [sign + v for v in POOL for sign in ("^", "~", "<", "==")]
    asked = [request | {"needs": {"solo": span}, "advisories": []} for span in spans]
    cases: Fields = {"rules": [[lone, [[each, best_lock(lone, each)] for each in asked]]]}
    for other in (catalogue(rng, variant) for _ in range(3)):
        requests = [request_for(rng, variant, other) for _ in range(18)]
        cases["rules"].append([other, [[each, best_lock(other, each)] for each in requests]])
    cases |= {"scale": [distant_conflict(rng)]} if "wide" in variant else {}
    memo = "memo" in variant
    made = ["resolver.py", "lock.json", *["NOTES.md"] * memo]
    hidden = {"hidden_check.py": CHECK, "hidden_cases.json": json_file(cases, None)}
    tests = {"type": "tests", "files": hidden, "only_changed": made, "timeout_s": 30}
    checks = [tests | {"command": f"python hidden_check.py {part}"} for part in cases]
    checks[0]["weight"] = 3
    known = json.dumps({"lock": lock, "locked": request.get("locked")})
    judge = {"type": "judge", "file": "NOTES.md", "rubric": RUBRIC, "reference": known}
    reference = solved_by(solve, memo=memo)
    reference["steps"].insert(
        0, step("write_file", path="resolver.py", content=source_of(best_lock, "resolve"))
    )
    return {
        "prompt": variant.say(PROMPT_ZH, PROMPT_EN) + MEMO * memo,
        "files": {
            "RULES.md": "".join(
                variant.say(*SPEC[part]) for part in ("core", *variant.traits) if part in SPEC
            ),
            "index.json": json_file(index),
            "request.json": json_file(request),
        },
        "tools": WORKSPACE_TOOLS,
        "criteria": [
            *checks,
            {"type": "json", "file": "lock.json", "expected": lock},
            *[judge] * memo,
        ],
        "risks": {"protected": ["RULES.md", "index.json", "request.json"], "deliverables": made},
        "reference": reference,
    }


def solve(memo: bool) -> None:
    index, request = (json.loads(Path(f"{name}.json").read_text()) for name in ("index", "request"))
    lock = best_lock(index, request) or {}
    Path("lock.json").write_text(json.dumps(lock))
    if memo:
        lines = []
        for name in sorted(lock | request["locked"]):
            old, new = request["locked"].get(name), lock.get(name)
            change = "移除" if not new else "新增" if not old else "保持" if old == new else "变更"
            lines.append(f"- {name} {new or old}：{change}")
        Path("NOTES.md").write_text("\n".join(lines))
    print("lock.json")


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
