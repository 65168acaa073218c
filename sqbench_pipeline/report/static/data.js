// Reading data/. A page opened from disk cannot fetch, so each file is a script that calls arrived.

const KEPT_FILES = 8;
const awaited = new Map();
const loaded = new Map();
const dataFiles = { createScriptURL: (name) => `data/${name}.js` };
const policy = window.trustedTypes?.createPolicy("data-files", dataFiles) ?? dataFiles;

function arrived(name, content) {
  awaited.get(name)?.(content);
  awaited.delete(name);
}

function load(name) {
  if (!loaded.has(name)) {
    if (loaded.size >= KEPT_FILES) loaded.delete(loaded.keys().next().value);
    loaded.set(name, new Promise((resolve, reject) => {
      const script = el("script");
      awaited.set(name, resolve);
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(say("load_failed"))); // no effect once the content has arrived
      };
      script.src = policy.createScriptURL(name);
      document.head.append(script);
    }));
  }
  return loaded.get(name);
}

async function loadGrid() {
  const [grid, findings, tasks] = await load("grid");
  grid.tasks = tasks.map(([id, segment, category, family], at) => ({ at, id, segment, category, family }));
  grid.models.forEach((model, at) => {
    Object.assign(model, { at, findings: new Map(findings[at]) });
  });
  return grid;
}

/** The row and the journal line at this place among the files of one kind. */
async function loadRecord(grid, kind, place) {
  const file = grid.files[kind].findLastIndex((start) => start <= place);
  const at = 2 * (place - grid.files[kind][file]);
  return (await load(`${kind}-${file}`)).slice(at, at + 2);
}

async function loadTask(grid, task) {
  return grid.public ? null : (await loadRecord(grid, "tasks", task.at))[1]?.task;
}

async function loadTrial(grid, task, model) {
  const [row, line] = await loadRecord(grid, "trials", task.at * grid.models.length + model.at);
  const [status, completion, penalty, performance, assessed, ms, sent, criteria, findings, error,
    reused] = row;
  const requests = (sent ?? []).map((request) => {
    const [at, role, outcome, http, ms, tokens, cost, currency, billed, billedIn, error] = request;
    return { at, role, outcome, http, ms, tokens, cost, currency, billed, billedIn, error };
  });
  return {
    model, status, completion, penalty, performance, assessed, ms, error, reused,
    mark: model.marks[task.at],
    criteria: criteria ?? [],
    findings: findings ?? [],
    requests: requests.sort((one, other) => one.at.localeCompare(other.at)),
    trace: line?.trace,
  };
}
