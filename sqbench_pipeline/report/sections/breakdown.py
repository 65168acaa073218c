"""Where the passes are: by layer and by category."""

from sqbench_pipeline.leaderboard.standing import Standing
from sqbench_pipeline.report.markup import NOTHING, Html, h, row, table
from sqbench_pipeline.report.view import View
from sqbench_pipeline.segments import LAYERS, Layer

MOST_CATEGORIES, CATEGORIES_PER_TABLE = 40, 10


def breakdown(view: View) -> Html:
    parts = [part for part in (_layers(view), _categories(view)) if part]
    return view.section("breakdown", parts) if parts else NOTHING


def layers_of(view: View) -> list[Layer]:
    return [layer for layer in LAYERS if view.facts.rows[0].pass_at_1[layer] is not None]


def layer_cells(view: View, each: Standing, layer: Layer) -> list[Html]:
    rate = each.pass_at_1[layer] or 0.0
    interval = view.facts.overall.statistics.of[each.evaluation].pass_at_1[layer]
    return view.estimate(each, rate, interval, layer)


def _layers(view: View) -> Html:
    w, rows = view.words, view.facts.rows
    if len(layers := layers_of(view)) < 2:
        return NOTHING
    tally = view.facts.tallies[rows[0].evaluation]
    header = [
        h("th.left", w(f"layer.{n}"), _tasks(view, tally.count("planned", n)), colspan=3)
        for n in layers
    ]
    lines = [
        row(view.model(each), *(cell for n in layers for cell in layer_cells(view, each, n)))
        for each in rows
    ]
    return table(w("layers"), [w("model"), *header], lines, ".layers")


def _categories(view: View) -> Html:
    w, sizes = view.words, view.facts.categories
    if len(sizes) < 2:
        return NOTHING
    names, tables = sorted(name for name, _ in sizes.most_common(MOST_CATEGORIES)), []
    count = -(-len(names) // CATEGORIES_PER_TABLE)
    for part in range(count):
        these = names[len(names) * part // count : len(names) * (part + 1) // count]
        header = [h("th", name, _tasks(view, sizes[name]), scope="col") for name in these]
        lines = [
            row(view.model(each), *(category_cell(view, each, name) for name in these))
            for each in view.facts.rows
        ]
        tables.append(table(w("categories"), [w("model"), *header], lines, ".heat"))
    capped = w("categories.capped", most=MOST_CATEGORIES) if len(sizes) > len(names) else None
    lead = h("p.note", w.sentences(w("categories.lead"), capped))
    return h("div", h("h3", w("categories")), lead, tables)


def category_cell(view: View, each: Standing, name: str) -> Html:
    counts = view.facts.trials[each.evaluation]
    passed = (counts["passed_by_category"] or {}).get(name, 0)
    planned = counts["planned_by_category"][name]
    text = f"{'' if each.complete else '≥'}{passed:,}/{planned:,}"
    return h(f"td.pass{passed * 4 // planned}", view.trials(text, each, category=name))


def _tasks(view: View, count: int) -> Html:
    return h("small", view.words("task_count", count=count))
