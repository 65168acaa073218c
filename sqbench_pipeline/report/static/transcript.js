// What was asked, and what was said and done. The journal leaves out fields that hold a default.

function entry(kind, who, ...content) {
  return el(`div.entry${kind}`, el("p.who", who), content);
}

function folded(title, content) {
  return el("details.entry", { open: content.querySelector("mark") !== null }, el("summary", title), content);
}

function taskPart(definition) {
  const several = definition.turns.length > 1;
  const grading = { criteria: definition.turns.flatMap((turn) => turn.criteria ?? []), risks: definition.risks };
  return [
    el("h3", say("prompt")),
    definition.system && folded(say("role.system"), textBlock(definition.system)),
    definition.turns.map((turn, at) =>
      el("div.entry", several && el("p.who", say("turn", { number: at + 1 })), textBlock(turn.prompt))),
    folded(say("grading"), textBlock(JSON.stringify(grading, null, 2))),
    fileList(say("inputs"), definition.files),
  ];
}

function transcriptPart(trace, quotations) {
  const counter = { step: 0 }, last = trace.turns.at(-1);
  return [
    el("h3", say("transcript")),
    trace.turns.map((turn, at) => [
      trace.turns.length > 1 && el("p.note", say("turn", { number: at + 1 })),
      turnPart(turn, quotations, counter),
      turn !== last && fileList(say("delivered"), turn.files, quotations),
    ]),
    last.state != null && folded(say("state"), textBlock(JSON.stringify(last.state, null, 2))),
    fileList(say("delivered"), last.files, quotations),
    last.removed && el("p.note", say("removed", { names: last.removed.join(", ") })),
  ];
}

/** Some providers write every Chinese character in a call's arguments as an escape. */
function legible(json) {
  return json.replace(/\\\\|\\u(?!00)([0-9a-f]{4})/gi, (whole, code) =>
    (code ? String.fromCharCode(parseInt(code, 16)) : whole));
}

function turnPart(turn, quotations, counter) {
  const attempts = [...(turn.tool_attempts ?? [])], messages = turn.messages ?? [];
  const call = ({ name, arguments: text }, outcome) => [
    el("p.who", say("call", { name }), outcome && ` · ${nameOf("attempt", outcome)}`),
    textBlock(legible(text), quotations),
  ];
  const said = messages.map(({ role, content, reasoning, tool_calls: calls = [] }) => {
    if (role === "tool") return entry("", say("role.tool"), textBlock(content, quotations, 2000));
    if (role !== "assistant") return folded(nameOf("role", role), textBlock(content));
    return entry(".assistant", `${say("role.assistant")} · ${say("step", { step: ++counter.step })}`,
      reasoning && el("details", el("summary.dim", say("reasoning")), textBlock(reasoning)),
      (content || !calls.length) && textBlock(content, quotations),
      calls.map((one) => call(one, attempts[0]?.name === one.name && attempts.shift().outcome)));
  });
  // An agent of the user's own may leave a record of its tools and its answer, and no messages.
  const unsaid = attempts.map((attempt) => entry("", say("step", attempt),
    call(attempt, attempt.outcome), attempt.result && textBlock(attempt.result, quotations, 2000)));
  const answered = messages.some((m) => m.role === "assistant" && m.content === turn.answer);
  const answer = (turn.answer ? !answered : !messages.length)
    && entry(".assistant", say("role.assistant"), textBlock(turn.answer, quotations));
  return [said, unsaid, answer];
}
