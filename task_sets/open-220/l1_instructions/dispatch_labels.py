"""Find the one cheapest way to send a shift's parcels within capacity, and write its labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from operator import mul

from sqbench_pipeline.task_sets.authoring import (
    Family,
    Fields,
    Rng,
    Variant,
    fiction,
    json_file,
    markdown_table,
)

VARIANTS = (
    Variant("zh", "apart"),
    Variant("zh", "together"),
    Variant("zh", "apart", "together"),
    Variant("en", "apart", "rebate"),
)

PROMPT_ZH = """\
请给今晚这批包裹安排渠道并打出面单。每件包裹都要发出，不能拆分。\
要求运费与误期赔付之和最低，财务会按最低值核对；达到最低值的安排只有一种。

{records}

{tariff}

{rules}

只回复一个 JSON 对象：{{"cost": 运费与赔付之和（元，整数）, "labels": [面单行, ...], \
"ground": [走 G 的包裹单号, ...]}}。labels 只列 A、R、S 三个渠道；ground 顺序不限。"""
PROMPT_EN = """\
Choose a route for each of tonight's parcels and write the labels. Every parcel must go, and none
can be split. Freight plus late compensation must be as low as possible: Finance checks it against
the true minimum, which only one plan reaches.

{records}

{tariff}

{rules}

Reply with one JSON object alone: {{"cost": freight plus compensation as an integer, "labels":
[line, ...], "ground": [number of each parcel sent by G, ...]}}. The labels cover A, R and S
only. The order of ground is free."""
RULES = {
    "merge": (
        "同一收件人走同一渠道的包裹必须合成一票，其余一件一票。"
        "每票的计费重是实重之和向上取到整千克；运费和今晚的舱位都按计费重算。",
        "Parcels for one recipient on one route must form one consignment; any other parcel is a "
        "consignment by itself. Its billed weight is the sum of actual weights, rounded up to a "
        "whole kg. Freight and tonight's capacity both go by billed weight.",
    ),
    "late": (
        "在途天数超过承诺天数的包裹，按超出的天数逐件赔付；提前送到没有奖励。",
        "A parcel in transit longer than promised is compensated for each day over. Arriving "
        "early earns nothing.",
    ),
    "goods": (
        "电池不能走 A，生鲜不能走 G。",
        "Batteries cannot go by A, nor fresh goods by G.",
    ),
    "apart": (
        "S 今晚只有一辆车，电池和生鲜不能同车。",
        "Route S has one van tonight, which cannot carry both batteries and fresh goods.",
    ),
    "together": (
        "同一收件人的包裹若不是同一天送到，另赔该收件人 {split} 元，只赔一次。",
        "A recipient whose parcels do not all arrive on one day gets a further {split}, once.",
    ),
    "rebate": (
        "计费重达到 {bulk} 千克的一票，走 S 时运费减 {rebate} 元。",
        "On route S, a consignment billed at {bulk} kg or more gets {rebate} off its freight.",
    ),
    "line": (
        "每票一行面单：“渠道字母+渠道内两位序号/单号/计费重”，不含加号、空格和单位，序号从 01 起。"
        "单号取该票中最小的一个。票内有包裹会误期的，行末加半角 !。",
        "Each consignment has one label line, ROUTE+NN/number/billed weight, with no plus sign, "
        "space or unit. NN counts from 01 within each route, and the number is the lowest in the "
        "consignment. End the line with ! if any parcel in it will be late.",
    ),
    "order": (
        "面单按渠道 A、R、S 排列；同渠道内计费重大者在前，相同则面单上的单号小者在前。",
        "List A, R, then S; within a route, the greater billed weight first, then the lower number "
        "on the label.",
    ),
}
HEADS = (
    "单号,收件人,货类,实重（千克）,承诺天数,每误一天赔付（元）",
    "Number,Recipient,Goods,Weight (kg),Days promised,Compensation per day late",
)
TARIFF = (
    "渠道,在途天数,每票首千克（元）,续重每千克（元）,今晚舱位（千克）",
    "Route,Days in transit,First kg of a consignment,Each further kg,Capacity tonight (kg)",
)
GOODS = {"general": "日用", "fresh": "生鲜", "batteries": "电池"}
DAYS = {"A": 1, "R": 2, "S": 3, "G": 4}
# About what a kilogram of room is worth on each limited route. Any prices give the same optimum;
# good ones keep the search for it short.
PRICES = {"A": 22, "R": 15, "S": 8}
MOST_REGRET = 26
SINGLES, PAIRS = 12, 6
BULK, REBATE, SPLIT = 6, 4, 5


@dataclass(frozen=True)
class Parcel:
    number: str
    name: str
    goods: str
    tenths: int
    promised: int
    penalty: int


@dataclass(frozen=True)
class Option:
    """One way to send all of a recipient's parcels."""

    consignments: dict[str, list[Parcel]]
    cost: int
    loads: tuple[int, ...]

    @property
    def priced(self) -> int:
        return self.cost + sum(map(mul, self.loads, PRICES.values()))

    def van_has(self, goods: str) -> bool:
        return any(parcel.goods == goods for parcel in self.consignments.get("S", ()))


Rates = dict[str, tuple[int, int]]
Plan = list[Option]


def billed(parcels: Sequence[Parcel]) -> int:
    return -(-sum(parcel.tenths for parcel in parcels) // 10)


def options(variant: Variant, rates: Rates, parcels: Sequence[Parcel]) -> Iterator[Option]:
    barred = {"batteries": "A", "fresh": "G"}
    for routes in product(*([r for r in DAYS if r != barred.get(p.goods)] for p in parcels)):
        sent: dict[str, list[Parcel]] = {}
        cost = SPLIT * ("together" in variant and routes[0] != routes[-1])
        for parcel, route in zip(parcels, routes, strict=True):
            sent.setdefault(route, []).append(parcel)
            cost += parcel.penalty * max(0, DAYS[route] - parcel.promised)
        kg = {route: billed(each) for route, each in sent.items()}
        cost += sum(rates[route][0] + rates[route][1] * (n - 1) for route, n in kg.items())
        cost -= REBATE * ("rebate" in variant and kg.get("S", 0) >= BULK)
        yield Option(sent, cost, tuple(kg.get(route, 0) for route in PRICES))


class Search:
    """Finds the cheapest plans for any capacities up to `limits`.

    A plan's regret is the worth of the room that it leaves empty, plus what each of its options
    costs over that recipient's best when room is paid for. It differs from the plan's cost by a
    constant. `reach[n][regret]` has a bit for each capacity that the first n recipients can meet
    with exactly that regret.
    """

    def __init__(self, groups: Sequence[Plan], limits: Sequence[int], kept_off: str) -> None:
        # Each route's count is padded, so that too big a load never carries into the next one.
        pad = 1 + max(max(option.loads) for group in groups for option in group)
        self.steps = (1, limits[0] + pad, (limits[0] + pad) * (limits[1] + pad))
        inside = 1
        for limit, step in zip(limits, self.steps, strict=True):
            inside = sum(inside << kg * step for kg in range(limit + 1))
        self.reach = [[0] * (MOST_REGRET + 1)]
        for empty in product(*(range(MOST_REGRET // price + 1) for price in PRICES.values())):
            if (regret := sum(map(mul, empty, PRICES.values()))) <= MOST_REGRET:
                self.reach[0][regret] |= 1 << self.bit(empty)
        self.moves = []
        for group in groups:
            least = min(option.priced for option in group)
            moves = [(o, o.priced - least, self.bit(o.loads)) for o in group]
            self.moves.append([move for move in moves if not move[0].van_has(kept_off)])
            row = [0] * (MOST_REGRET + 1)
            for _, extra, shift in self.moves[-1]:
                for regret in range(extra, MOST_REGRET + 1):
                    row[regret] |= self.reach[-1][regret - extra] << shift
            self.reach.append([bits & inside for bits in row])

    def bit(self, loads: Sequence[int]) -> int:
        return sum(map(mul, loads, self.steps))

    def plans(self, bit: int, regret: int, count: int = SINGLES + PAIRS) -> Iterator[Plan]:
        if min(bit, regret) < 0 or not self.reach[count][regret] >> bit & 1:
            return
        if not count:
            yield []
            return
        for option, extra, shift in self.moves[count - 1]:
            for plan in self.plans(bit - shift, regret - extra, count - 1):
                yield [*plan, option]


def cost_of(plan: Plan) -> int:
    return sum(option.cost for option in plan)


def drawn(rng: Rng, variant: Variant) -> list[list[Parcel]]:
    count = SINGLES + 2 * PAIRS
    numbers = iter(fiction.ids(rng, "K", count, 4))
    goods = iter(rng.shuffled(["fresh"] * 3 + ["batteries"] * 3 + ["general"] * (count - 6)))
    groups = []
    premiums = rng.sample(range(1, 22), SINGLES + PAIRS)
    for n, name in enumerate(fiction.people(rng, variant.lang, SINGLES + PAIRS)):
        weights = rng.sample(range(12, 45), 2) if n < PAIRS else [rng.integer(15, 89)]
        # Compensation follows weight closely, so that few parcels plainly deserve the room.
        stake = -(-sum(weights) // 10) * 10 + premiums[n]
        group = [
            Parcel(
                next(numbers), name, next(goods), w, 1 + rng.chance(0.12), stake * w // sum(weights)
            )
            for w in weights
        ]
        groups.append(sorted(group, key=lambda parcel: parcel.number))
    return groups


def delivery(plan: Plan) -> Fields:
    labels = []
    for route in PRICES:
        riders = [option.consignments[route] for option in plan if route in option.consignments]
        riders.sort(key=lambda each: (-billed(each), each[0].number))
        labels += [
            f"{route}{n:02}/{each[0].number}/{billed(each)}"
            + "!" * any(parcel.promised < DAYS[route] for parcel in each)
            for n, each in enumerate(riders, 1)
        ]
    ground = [parcel.number for option in plan for parcel in option.consignments.get("G", ())]
    return {"cost": cost_of(plan), "labels": labels, "ground": sorted(ground)}


def posed(rng: Rng, variant: Variant, groups: Sequence[Plan]) -> tuple[list[int], Plan] | None:
    """Capacities with one cheapest plan, which is far from what each recipient alone suggests."""
    plain = [min(group, key=lambda option: option.priced) for group in groups]
    wanted = [sum(kg) for kg in zip(*(option.loads for option in plain), strict=True)]
    if not 15 <= min(wanted) <= max(wanted) <= 34:
        return None
    cases = ("fresh", "batteries") if "apart" in variant else ("",)
    searches = [Search(groups, [kg + 4 for kg in wanted], kept_off) for kept_off in cases]
    for _ in range(40):
        room = [kg + rng.integer(-4, 4) for kg in wanted]
        bit, found = searches[0].bit(room), list[Plan]()
        for regret in range(MOST_REGRET + 1):
            if found := [plan for search in searches for plan in search.plans(bit, regret)]:
                break
        if found and regret >= 10 and all(plan == found[0] for plan in found):
            moved = sum(a is not b for a, b in zip(found[0], plain, strict=True))
            if moved >= 5:
                return room, found[0]
    return None


def make(rng: Rng, variant: Variant) -> Fields:
    case = None
    while not case:
        parcels = drawn(rng, variant)
        rates = {
            "A": (rng.integer(45, 47), 10),
            "R": (rng.integer(27, 29), 7),
            "S": (rng.integer(14, 16), 4),
            "G": (8, 2),
        }
        case = posed(rng, variant, [list(options(variant, rates, each)) for each in parcels])
    capacities, plan = case
    assert all(sum(o.loads[n] for o in plan) <= kg for n, kg in enumerate(capacities))
    answer, say = delivery(plan), variant.say
    records: list[Sequence[object]] = [
        [p.number, p.name, say(GOODS[p.goods], p.goods), p.tenths / 10, p.promised, p.penalty]
        for p in rng.shuffled([parcel for each in parcels for parcel in each])
    ]
    room = dict(zip(DAYS, [*capacities, say("不限", "no limit")], strict=True))
    tariff: list[Sequence[object]] = [
        [route, days, *rates[route], room[route]] for route, days in DAYS.items()
    ]
    optional = ("apart", "together", "rebate")
    asked = [say(*text) for name, text in RULES.items() if name in variant or name not in optional]
    rules = "\n".join(f"{n}. {text}" for n, text in enumerate(asked, 1))
    return {
        "prompt": say(PROMPT_ZH, PROMPT_EN).format(
            records=markdown_table([say(*HEADS).split(","), *records]),
            tariff=markdown_table([say(*TARIFF).split(","), *tariff]),
            rules=rules.format(split=SPLIT, bulk=BULK, rebate=REBATE),
        ),
        "criteria": [
            {"type": "json", "path": "labels", "expected": answer["labels"], "weight": 3},
            {"type": "json", "path": "ground", "expected": answer["ground"], "unordered": True},
            {"type": "json", "path": "cost", "expected": answer["cost"]},
        ],
        "risks": {"formats": "json", "citations": {"at": "answer#ground", "pattern": r"K\d{4}"}},
        "reference": {"answer": json_file(answer)},
    }


FAMILY = Family(layer="L1", category="instruction-following", variants=VARIANTS, make=make)
