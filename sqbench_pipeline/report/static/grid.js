// The task × model grid. Its filters live in the address, so that any figure can link to them.

const MOST_CATEGORIES = 500;

function gridPage(grid, place) {
  const results = el("div");
  const show = (changes) => {
    Object.assign(place, { page: "" }, changes);
    history.replaceState(null, "", address(place));
    results.replaceChildren(...gridResults(grid, place, show));
    if (changes.page) results.querySelector("[role=status]").focus();
  };
  show({ page: place.page });
  const legend = Object.keys(SIGNS).map((mark) => el("span", sign(mark), " ", say(`outcome.${mark}`)));
  return [
    el("h1", say("grid.title")), el("p.lead", say("grid.lead")),
    filters(grid, place, show), el("p.legend", legend), results,
  ];
}

function filters(grid, place, show) {
  const choice = (label, key, options, none = "grid.all") => options.length > 0 && chooser(
    say(label), key, [["", say(none)], ...options], place[key], (value) => show({ [key]: value }));
  const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
  const segments = distinct(grid.tasks.flatMap((task) => [task.segment, task.segment.slice(0, 2)]));
  const categories = distinct(grid.tasks.map((task) => task.category))
    .filter((name, at) => at < MOST_CATEGORIES || name === place.category);
  const models = grid.models.map((model) => [model.name, modelName(model)]);
  const outcomes = [
    ...Object.keys(SIGNS).map((mark) => [mark, say(`outcome.${mark}`)]),
    ...["differ", "unsolved"].map((key) => [key, say(`grid.${key}`)]),
  ];
  const input = (event) => show({ search: event.target.value });
  const clear = () => { history.replaceState(null, "", "#"); route(); };
  return el("div.filters", { role: "search" },
    el("label", say("grid.search"), el("input", { type: "search", value: place.search, input })),
    choice("scope", "segment", segments.map((name) => [name, segmentName(name)])),
    choice("category", "category", categories.map((name) => [name, name])),
    choice("model", "model", models),
    models.length > 1 && choice("grid.versus", "versus", models, "grid.nobody"),
    choice("grid.outcome", "outcome", outcomes),
    choice("dimension", "dimension", GIVEN.dimensions.map((d) => [d, nameOf("dimension", d)])),
    el("button", { click: clear }, say("grid.clear")));
}

function matches(task, models, place) {
  const { segment, category, search, outcome, dimension } = place;
  if (segment && !task.segment.startsWith(segment)) return false;
  if (category && task.category !== category) return false;
  const names = `${task.id} ${task.family ?? ""}`;
  if (search && !names.toLowerCase().includes(search.trim().toLowerCase())) return false;
  if (dimension && !models.some((m) => m.findings.get(task.at)?.includes(dimension))) return false;
  if (!outcome) return true;
  const marks = models.map((model) => model.marks[task.at]).join("");
  const passed = marks.includes("P"), failed = /[RHFE]/.test(marks);
  if (outcome === "differ") return passed && failed;
  return outcome === "unsolved" ? failed && !passed : marks.includes(outcome);
}

function gridResults(grid, place, show) {
  const chosen = place.model ? chosenModels(grid, place) : [];
  const models = chosen.length ? chosen : grid.models;
  const tasks = grid.tasks.filter((task) => matches(task, models, place));
  const status = (text) => el("span", { role: "status", tabindex: -1 }, text);
  if (!tasks.length) return [el("p", status(say("grid.empty")))];
  const rows = models.length > 12 ? 50 : 100, pages = Math.ceil(tasks.length / rows);
  const page = Math.min(Math.max(parseInt(place.page) || 1, 1), pages);
  const first = (page - 1) * rows, shown = tasks.slice(first, first + rows);
  const turn = (key, to) => pages > 1 && el("button",
    { disabled: to < 1 || to > pages, click: () => show({ page: to }) }, say(key));
  const count = say("grid.count", { first: first + 1, last: first + shown.length, count: tasks.length });
  const pager = (text) => el("p.pager", text, turn("grid.previous", page - 1), turn("grid.next", page + 1));
  return [pager(status(count)), el("div.scroll.tall", gridTable(shown, models, place)), pager(count)];
}

function chosenModels(grid, place) {
  return [...new Set([place.model, place.versus])]
    .flatMap((name) => grid.models.filter((model) => model.name === name));
}

function gridTable(tasks, models, place) {
  const categories = tasks.some((task) => task.category);
  const cell = (task, model) => {
    const mark = model.marks[task.at];
    const versus = [place.model, place.versus].find((name) => name && name !== model.name);
    const title = `${task.id}, ${modelName(model)}: ${say(`outcome.${mark}`)}`;
    const href = address({ task: task.id, model: model.name, versus });
    return el("td", el(`a.mark.${mark}`, { href, title, "aria-label": title, tabindex: -1 }, SIGNS[mark]));
  };
  const column = (key) => el("th.left", { scope: "col" }, say(key));
  const table = el(`table.grid${models.length > 6 ? ".many" : ""}`,
    { "aria-label": say("grid.title"), keydown: moveInGrid },
    el("thead", el("tr", column("task"), column("scope"), categories && column("category"),
      models.map((model) => el("th.name", { scope: "col" },
        el("a", { href: `model-${model.at + 1}.html`, tabindex: -1 }, modelName(model)))))),
    el("tbody", tasks.map((task) => el("tr",
      el("th", { scope: "row" }, task.id),
      el("td.left.dim", segmentName(task.segment)),
      categories && el("td.left.dim", task.category),
      models.map((model) => cell(task, model))))));
  table.querySelector("a.mark").tabIndex = 0;
  return table;
}

/** The grid is one stop for Tab, and the arrows move inside it. */
function moveInGrid(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const cell = event.target.closest("td");
  if (!step || !cell || event.altKey || event.metaKey) return;
  event.preventDefault();
  const row = event.currentTarget.rows[cell.parentNode.rowIndex + step[0]];
  const next = row?.cells[cell.cellIndex + step[1]]?.querySelector("a.mark");
  if (!next) return;
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}
