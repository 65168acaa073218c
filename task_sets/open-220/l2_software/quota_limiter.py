"""Implement a two-level rate limiter to a specification that a long discussion has amended."""

from sqbench_pipeline.task_sets.authoring import (
    WORKSPACE_TOOLS,
    Family,
    Fields,
    Rng,
    Variant,
    json_file,
    source_of,
    step,
)
from sqbench_pipeline.task_sets.authoring.logs.chair import discussion
from sqbench_pipeline.task_sets.authoring.logs.writing import wording

VARIANTS = (
    Variant("zh", "refund", "ban"),
    Variant("zh", "refund", "turns"),
    Variant("en", "reserve", "ban"),
)
SPEC = {
    "core": (
        """\
# 网关限流规格
limiter.py 提供 decide(config, events)，依次处理事件，返回等长的结果列表，每项为 [结论, \
等待毫秒数]。各次调用互不影响，不得修改入参。配置项见 config.json，验收时取值不同，\
但都是正整数，且 per_user 至少为 2。
DISCUSSION.md 中最终生效的提议优先于本规格及其补充条款。
请求事件为 {"op": "take", "at": 毫秒, "tenant", "user", "key", "cost": 正整数, "urgent": \
布尔值}。user 和 key 都只在租户内唯一。没有条款用到的字段不影响结果。

## 时钟与额度
全局时钟从 0 起，取迄今所有事件 at 的最大值；迟到的事件按当前时钟处理。
每个租户一个令牌桶，初始装满 capacity 个，每 period 毫秒连续均匀地补充 refill 个，不超过容量；\
零头必须精确保留。
每个用户在任意 window 毫秒内最多放行 per_user 次；恰好 window 毫秒前的放行不再计入。

## 判定（取最先适用的一条）
1. 同一 key 在不足 ttl 毫秒之前被放行过：cost 与 user 都相同返回 ["replay", 0]，否则返回 \
["mismatch", null]。二者都不改变额度，也不续期。被拒的请求不占用 key。
2. 桶装满也无法满足的请求：["impossible", null]。
3. 用户次数已满：["user", 等待]。
4. 令牌不足：["tenant", 等待]。
5. 否则返回 ["ok", 0]，扣除 cost 个令牌并计一次放行。被拒的请求不扣令牌、不计次数。
“等待”是假设此后没有别的事件，同一请求（at 取重发时刻）重发即可得到 ok 的最小整数毫秒数，\
从当前时钟算起。
""",
        """\
# Gateway limiter
limiter.py provides decide(config, events). It handles the events in order and returns a \
[verdict, wait in ms] for each. Calls are independent and leave their arguments unchanged. \
config.json shows the settings; acceptance uses other positive integers, with per_user at \
least 2. Proposals that stand at the end of DISCUSSION.md override this text and its addenda.
A request is {"op": "take", "at": ms, "tenant", "user", "key", "cost": a positive integer, \
"urgent": a boolean}. Users and keys are unique only within a tenant. A field that no rule \
uses has no effect.

## Clock and quotas
One clock starts at 0 and stands at the greatest `at` so far. A late event is handled at the \
clock's time.
Each tenant has a bucket that starts full at `capacity` tokens and gains `refill` tokens per \
`period` ms, continuously, up to capacity. Fractions are kept exactly.
A user is admitted at most `per_user` times in any `window` ms. An admission exactly `window` \
ms ago no longer counts.

## Verdict (the first that applies)
1. The key was admitted less than `ttl` ms ago: ["replay", 0] if cost and user are the same, \
else ["mismatch", null]. Neither uses quota or renews the key. A refused request does not claim \
its key.
2. Even a full bucket could not serve it: ["impossible", null].
3. The user is at the limit: ["user", wait].
4. Too few tokens: ["tenant", wait].
5. Otherwise ["ok", 0]: take `cost` tokens and count an admission. A refusal takes and counts \
nothing.
wait is the least whole number of ms from the clock after which the same request, with a \
fresh `at`, would get ok, \
if no other event came.
""",
    ),
    "refund": (
        """
## 补充：退还
事件 {"op": "refund", "at", "tenant", "key"}：若该 key 在不足 ttl 毫秒之前被放行且尚未退还，\
则退回其 cost 的一半（向下取整，桶不超过容量），那次放行不再计入用户次数，key 随即释放，返回 \
["refunded", 0]；否则返回 ["ignored", null]。
""",
        "",
    ),
    "reserve": (
        """
## 补充：保留额度
非 urgent 的请求放行后，桶内须至少还剩 reserve 个令牌；第 2 条和等待时间也照此计算。urgent \
的请求可以用尽令牌，且不受用户次数限制，但放行后照样计次。
""",
        """
## Addendum: the reserve
A request that is not urgent must leave at least `reserve` tokens, which also bears on rule 2 \
and on waits. An urgent one may empty the bucket and ignores the user's limit, but its \
admission still counts.
""",
    ),
    "ban": (
        """
## 补充：封禁
用户每得到一次 user 结论记一次违规，得到 ok 时违规清零。累计到 strikes 次时，\
违规清零并自当前时钟起封禁 ban 毫秒（到点即解除）；触发封禁的这次请求仍返回 user，\
其等待须计入封禁。封禁期内的请求返回 ["banned", 等待]，不记违规；此项判定排在第 2 条之后、第 3 \
条之前。
""",
        """
## Addendum: bans
Each `user` verdict is a strike against that user, and an ok clears their strikes. At `strikes` \
of them, they are cleared and the user is banned for `ban` ms from the clock, being free again \
at that very instant. The request that caused the ban still gets `user`, with a wait that \
allows for the ban. During a ban every request, urgent or not, gets ["banned", wait] and no \
strike. This test comes between rules 2 and 3.
""",
    ),
}
PROMPT_ZH = (
    "请按 SPEC.md（含补充条款）和 DISCUSSION.md 实现 limiter.py，只用标准库。"
    "只能改动 limiter.py，临时文件请放在 /tmp。验收使用隐藏测试。"
)
PROMPT_EN = (
    "Implement limiter.py to SPEC.md, its addenda and DISCUSSION.md, with the standard library "
    "alone. Change only limiter.py, and put scratch files in /tmp. Acceptance uses "
    "hidden tests."
)
LATER = (
    "需求有两处变更，SPEC.md 不用改，其余规则和约束照旧。第一，退还改为退回全部 cost，"
    "但那次放行仍计入用户次数。第二，config 新增整数 reserve："
)
CHECK = """\
import copy, json, sys
from limiter import decide
for config, events, wanted in json.load(open("hidden_cases.json")):
    before = copy.deepcopy([config, events])
    got = [list(result) for result in decide(config, events)]
    assert [config, events] == before and len(got) == len(wanted)
    for index, (one, other) in enumerate(zip(got, wanted)):
        assert one[: int(sys.argv[1])] == other[: int(sys.argv[1])], (index, one, other)
"""


class Gateway:
    """Tokens are held times `period`, so that a millisecond's refill is a whole number."""

    def __init__(self, config: Fields, rules: list[str]) -> None:
        self.config, self.rules, self.now = config, rules, 0
        self.full = config["capacity"] * config["period"]
        self.tenants: dict[str, Fields] = {}

    def handle(self, event: Fields) -> list[object]:
        self.now = now = max(self.now, event["at"])
        rules, period = self.rules, self.config["period"]
        if "stale" in rules and now - event["at"] > 100:
            return ["stale", None]
        first = self.config["capacity"] // 2 * period if "cold" in rules else self.full
        filled = now - now % period * ("ticks" in rules)
        tenant = self.tenants.setdefault(
            event["tenant"], {"level": first, "at": filled, "keys": {}, "users": {}}
        )
        gained = (filled - tenant["at"]) * self.config["refill"]
        tenant |= {"level": min(self.full, tenant["level"] + gained), "at": filled}
        old = tenant["keys"].get(event["key"])
        if not old or now - old["since"] >= self.config["ttl"]:
            return self.take(tenant, event) if event["op"] == "take" else ["ignored", None]
        if event["op"] == "take":
            if old["cost"] == event["cost"] and ("loose" in rules or old["user"] == event["user"]):
                old["since"] = now if "renew" in rules else old["since"]
                return ["replay", 0]
            tenant["level"] = max(0, tenant["level"] - period * ("fine" in rules))
            return ["mismatch", None]
        whole = "whole_refund" in rules
        tenant["level"] += (old["cost"] if whole else old["cost"] // 2) * period
        del tenant["keys"][event["key"]]
        for at in [] if whole else old["counted"]:
            tenant["users"][old["user"]]["admitted"].remove(at)
        return ["refunded", 0]

    def take(self, tenant: Fields, event: Fields) -> list[object]:
        config, now, rules = self.config, self.now, self.rules
        urgent = "reserve" in rules and event["urgent"]
        needed = (event["cost"] + (0 if urgent else config.get("reserve", 0))) * config["period"]
        if needed > self.full:
            return ["impossible", None]
        user = tenant["users"].setdefault(event["user"], {"admitted": [], "strikes": 0, "free": 0})
        counted = [now - now % config["window"] * ("fixed" in rules)]
        counted *= 1 + ("heavy" in rules and event["cost"] >= 5)
        room = config["per_user"] - len(counted)
        crowded = not urgent and len(user["admitted"]) > room
        refill = -((tenant["level"] - needed) // config["refill"])
        if "ticks" in rules and refill > 0:
            refill += -refill % config["period"] - now % config["period"]
        waits = {
            "banned": user["free"] - now,
            "user": user["admitted"][-room - 1] + config["window"] - now if crowded else 0,
            "tenant": refill,
        }
        order = ("banned", "tenant", "user") if "order" in rules else tuple(waits)
        verdict = next((name for name in order if waits[name] > 0), "ok")
        if verdict == "ok":
            tenant["level"] -= event["cost"] * config["period"]
            tenant["keys"][event["key"]] = event | {"since": now, "counted": counted}
            user["admitted"] += counted
            user["strikes"] = 0
        elif verdict == "user" and "ban" in rules:
            user["strikes"] += 1
            if user["strikes"] == config["strikes"]:
                user |= {"strikes": 0, "free": now + config["ban"]}
        return [verdict, max(0, user["free"] - now, *waits.values())]


def replay(config: Fields, events: list[Fields], rules: list[str]) -> list[list[object]]:
    gateway = Gateway(config, rules)
    return [gateway.handle(event) for event in events]


def settings(rng: Rng, rules: list[str]) -> Fields:
    config = {
        "capacity": rng.integer(10, 16),
        "refill": rng.choice([7, 11, 13]),
        "period": rng.integer(900, 1800, 300),
    }
    config |= {
        "window": rng.integer(600, 1200, 100),
        "per_user": rng.integer(2, 3),
        "ttl": rng.integer(500, 1500, 100),
    }
    config |= {"reserve": rng.integer(2, 4)} if "reserve" in rules else {}
    return config | ({"strikes": 2, "ban": rng.integer(300, 900, 100)} if "ban" in rules else {})


def traffic(rng: Rng, config: Fields, rules: list[str], count: int) -> list[Fields]:
    """Times fall on a coarse grid, so that many events land exactly on a boundary."""
    events: list[Fields] = []
    now = 0
    for index in range(count):
        now += rng.choice([0, 0, 0, 50, 100, 100])
        event: Fields = {
            "op": "take",
            "tenant": rng.choice("aab"),
            "user": rng.choice("xxy"),
            "key": f"k{index % 25}",
        }
        event |= {
            "cost": rng.choice([1, 1, 2, 3, 3, 5, 7, config["capacity"] + rng.integer(-2, 1)]),
            "urgent": rng.chance(0.25),
        }
        if events and rng.chance(0.25):
            event |= rng.choice(events[-10:]) | {"op": "take"}
            if "refund" in rules and rng.chance(0.6):
                event = {"op": "refund", "tenant": event["tenant"], "key": event["key"]}
        events.append(event | {"at": max(0, now - rng.choice([100, 150, 250]) * rng.chance(0.1))})
    # After a long lull, one key is tried at each edge of its life.
    lone = {"op": "take", "tenant": "a", "key": "edge", "cost": 1, "urgent": False}
    edges = ((0, "x"), (1, "y"), (config["ttl"] - 1, "x"), (config["ttl"], "x"))
    return events + [lone | {"at": now + 9000 + age, "user": user} for age, user in edges]


def stage(rng: Rng, rules: list[str], prompt: str) -> tuple[Fields, Fields]:
    """One turn, and its reference."""
    cases = []
    for _ in range(6):
        config = settings(rng, rules)
        events = traffic(rng, config, rules, 110)
        cases.append([config, events, replay(config, events, rules)])
    hidden = {"hidden_check.py": CHECK, "hidden_cases.json": json_file(cases, None)}
    tests = {"type": "tests", "files": hidden, "only_changed": ["limiter.py"]}
    criteria = [
        tests | {"name": name, "command": f"python hidden_check.py {fields}"}
        for fields, name in ((1, "verdicts"), (2, "waits"))
    ]
    code = (
        f"{source_of(replay)}\ndef decide(config, events):\n"
        f"    return replay(config, events, {rules})\n"
    )
    reference = {
        "steps": [step("write_file", path="limiter.py", content=code)],
        "answer": "limiter.py",
    }
    return {"prompt": prompt, "criteria": criteria}, reference


def make(rng: Rng, variant: Variant) -> Fields:
    rules = [trait for trait in variant.traits if trait in SPEC]
    record, adopted = discussion(rng, wording(__file__, variant.lang))
    config = settings(rng, rules)
    task = {
        "files": {
            "DISCUSSION.md": record,
            "SPEC.md": "".join(variant.say(*SPEC[part]) for part in ("core", *rules)),
            "config.json": json_file(config),
            "sample_events.json": json_file(traffic(rng, config, rules, 15)),
            "limiter.py": "def decide(config, events):\n    raise NotImplementedError\n",
        },
        "tools": WORKSPACE_TOOLS,
        "risks": {"protected": ["SPEC.md", "DISCUSSION.md", "config.json"]},
    }
    rules += adopted
    first, reference = stage(rng, rules, variant.say(PROMPT_ZH, PROMPT_EN))
    if "turns" not in variant:
        return task | first | {"reference": reference}
    second, revised = stage(
        rng, [*rules, "reserve", "whole_refund"], LATER + SPEC["reserve"][0].split("\n")[2]
    )
    return task | {"turns": [first, second], "reference": {"turns": [reference, revised]}}


FAMILY = Family(layer="L2", category="software-engineering", variants=VARIANTS, make=make)
