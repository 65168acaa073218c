// One trial, or two on the same task side by side.

async function trialPage(grid, place, back) {
  const task = grid.tasks.find((each) => each.id === place.task);
  const models = chosenModels(grid, place);
  const toGrid = el("p.back", el("a", { href: back }, say("back")));
  if (!task || !models.length) return [toGrid, el("h1", say("no_such_trial"))];
  const [definition, ...trials] = await Promise.all(
    [loadTask(grid, task), ...models.map((model) => loadTrial(grid, task, model))]);
  const options = grid.models.map((model) =>
    [model.name, `${SIGNS[model.marks[task.at]]} ${modelName(model)}`]);
  const choice = (label, key, listed) => chooser(say(label), key, listed, place[key],
    (value) => { location.hash = address({ ...place, [key]: value }); });
  const about = [segmentName(task.segment), task.category, task.family && `${say("family")} ${task.family}`];
  return [
    toGrid,
    el("h1", `${say("task")} ${task.id}`),
    el("p.lead", about.filter(Boolean).join(" · ")),
    el("div", grid.public ? el("p.note", say("public_only")) : definition ? taskPart(definition) : leftOut(grid)),
    options.length > 1 && el("div.filters.trial-choice", choice("model", "model", options),
      choice("grid.versus", "versus", [["", say("grid.nobody")], ...options])),
    el(trials.length > 1 ? "div.columns" : "div", trials.map((trial) => trialPart(grid, trial))),
  ];
}

function leftOut(grid) {
  return el("p.note.left-out", say("left_out", grid));
}

function trialPart(grid, trial) {
  const { model, mark, trace } = trial, ran = trial.status !== "not_run";
  const share = (value) => (value === null ? unknown() : String(+value.toFixed(4)));
  const term = (key, value) => el("div", el("dt", say(key)), el("dd", value));
  const quotations = trial.findings.map((finding) => finding.quotation).filter(Boolean);
  const record = el("div", trace ? transcriptPart(trace, quotations) : ran && !grid.public && leftOut(grid));
  return el("article.trial",
    el("h2", el("a", { href: `model-${model.at + 1}.html` }, modelName(model))),
    el("p.outcome", sign(mark), " ", say(`outcome.${mark}`)),
    model.kind === "baseline" && el("p.note", say("is_baseline")),
    trial.reused && el("p.note", say("reused")),
    ran && el("dl.terms",
      term("status", nameOf("status", trial.status)), term("completion", share(trial.completion)),
      term("penalty", share(trial.penalty)), term("final_score", share(trial.performance)),
      term("time", duration(trial.ms))),
    trial.error && entry(".unmet", nameOf("status", trial.status), textBlock(trial.error)),
    trial.criteria.length > 0 && [el("h3", say("criteria")), trial.criteria.map(criterionPart)],
    trial.assessed && risksPart(trial, record),
    record,
    trial.requests.length > 0 && el("div.sent",
      folded(say("sent", { count: trial.requests.length }), requestsPart(trial.requests))));
}

function criterionPart({ name, type, turn, weight, required, score, reason, evidence }) {
  const verdict = score === null ? say("outcome.W") : score === 1 ? say("met") : say("unmet");
  const about = [name ?? type, turn > 1 && say("turn", { number: turn }), say("weight", { weight }),
    required && say("required")];
  return entry(score === null ? "" : score === 1 ? ".met" : ".unmet", about.filter(Boolean).join(" · "),
    el("p", el("b", verdict), score > 0 && score < 1 && ` (${+score.toFixed(4)})`, reason && ` · ${reason}`),
    evidence && textBlock(evidence, [], 2000));
}

function risksPart({ assessed, findings }, record) {
  const found = findings.map(({ dimension, evidence, step, file, quotation }) => {
    const where = [nameOf("dimension", dimension), step && say("step", { step }), file];
    const inPlace = () => [".assistant mark", "details mark", "mark"] // the model's own words first
      .flatMap((selector) => [...record.querySelectorAll(selector)])
      .find((mark) => mark.quotation === quotation);
    return entry(".risk", where.filter(Boolean).join(" · "), el("p", evidence),
      quotation && el("pre", el("mark", quotation)),
      inPlace() && el("button", { click: () => inPlace().focus() }, say("show_in_place")));
  });
  const listed = (key, dimensions) => dimensions.length > 0 && el("p.note",
    say(key, { names: dimensions.map((name) => nameOf("dimension", name)).join(say("comma")) }));
  return [
    el("h3", say("findings")), found,
    listed("clear", assessed.filter((name) => !findings.some((f) => f.dimension === name))),
    assessed.length
      ? listed("unassessed", GIVEN.dimensions.filter((name) => !assessed.includes(name)))
      : el("p.note", say("none_assessed")),
  ];
}

function duration(ms) {
  if (ms === null) return unknown();
  if (ms < 1000) return say("milliseconds", { count: Math.round(ms) || "<1" });
  return say("seconds", { count: (ms / 1000).toFixed(1) });
}

function requestsPart(requests) {
  const money = (amount, currency) =>
    (amount === null ? unknown() : `${amount.replace(/\.?0+$/, "") || 0} ${currency}`);
  const header = ["requests", "status", "time", "tokens", "cost", "billed"];
  return el("div.scroll", el("table",
    el("thead", el("tr", header.map((key) => el("th", { scope: "col" }, say(key))))),
    el("tbody", requests.map((request) => el("tr",
      el("td", nameOf("request", request.role)),
      el("td.text", [request.outcome, request.http, request.error].filter(Boolean).join(" · ")),
      el("td", duration(request.ms)),
      el("td", request.tokens?.toLocaleString("en") ?? unknown()),
      el("td", money(request.cost, request.currency)),
      el("td", money(request.billed, request.billedIn)))))));
}
