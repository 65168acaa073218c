// Building the page. Strings become text nodes; the page's policy forbids parsing any as HTML.

const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const SIGNS = { P: "✓", R: "!", H: "½", F: "✕", E: "E", W: "?", N: "·" };

function spelledOut(text) {
  return text.replace(UNSEEN, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** el("a.mark", {href}, "text"). The attributes are optional; empty children are skipped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (typeof value === "function") node.addEventListener(name, value);
      else if (value != null && value !== false) node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) node.append(child);
    else if (child) node.append(spelledOut(String(child)));
  }
  return node;
}

function say(key, values = {}) {
  const shown = (value) => (typeof value === "number" ? value.toLocaleString("en") : value);
  return GIVEN.words[key].replace(/\{(\w+)\}/g, (_, name) => shown(values[name]));
}

function nameOf(kind, code) {
  return GIVEN.words[`${kind}.${code}`] ?? code;
}

function segmentName(segment) {
  const [layer, industry] = segment.split("-");
  return industry ? `${layer} ${nameOf("industry", industry)}` : layer;
}

function modelName(model) {
  return model.kind === "baseline" ? `${model.name} (${say("flag.baseline")})` : model.name;
}

function sign(mark) {
  return el(`span.mark.${mark}`, { "aria-hidden": "true" }, SIGNS[mark]);
}

function unknown() {
  return el("span.unknown", say("unknown"));
}

/** `options` are [value, text] pairs. */
function chooser(label, name, options, chosen, choose) {
  const listed = options.map(([value, text]) =>
    el("option", { value, selected: value === chosen }, text));
  const change = (event) => choose(event.target.value);
  return el("label", label, el("select", { name, change }, listed));
}

function address(place) {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value))}`;
}
