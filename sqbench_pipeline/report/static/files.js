// Long text and files. A file is shown as text or saved, and never given an address to open.

const SHOWN_CHARACTERS = 20000;
// Any other kind is saved with .txt added, since a double click might run it or open it as a page.
const SAVED_AS_IS = /\.(txt|md|json|jsonl|csv|tsv|ya?ml|log|xlsx|docx|pptx|pdf|png|jpe?g|gif|zip)$/i;

/** Where each quotation stands in the text, in order and without overlaps. */
function quotedSpans(text, quotations) {
  const spans = quotations.flatMap((quotation) => {
    const words = quotation.replace(/^…|…$/g, "").slice(0, 2000).trim().split(/\s+/);
    const pattern = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+");
    const found = pattern && new RegExp(pattern).exec(text);
    return found ? [{ quotation, from: found.index, to: found.index + found[0].length }] : [];
  });
  let reached = 0;
  return spans.sort((a, b) => a.from - b.from).filter(({ from, to }) => from >= reached && (reached = to));
}

function textBlock(text, quotations = [], limit = SHOWN_CHARACTERS) {
  if (!text) return el("p.dim", say("empty"));
  const parts = [];
  let at = 0;
  for (const { quotation, from, to } of quotedSpans(text, quotations)) {
    const mark = Object.assign(el("mark", { tabindex: -1 }, text.slice(from, to)), { quotation });
    parts.push(text.slice(at, from), mark);
    at = to;
  }
  const end = Math.max(limit, at + 200);
  const block = el("div", el("pre", { tabindex: -1 }, parts, text.slice(at, end)));
  const click = () => {
    const whole = textBlock(text, quotations, Infinity);
    block.replaceWith(whole);
    whole.firstChild.focus({ preventScroll: true });
  };
  if (text.length > end) block.append(el("button", { click }, say("show_all", { count: text.length })));
  return block;
}

function fileList(title, files, quotations = []) {
  const listed = Object.entries(files ?? {}).map(([name, data]) => fileEntry(name, data, quotations));
  return listed.length > 0 && [el("h3", title), listed];
}

function fileEntry(name, base64, quotations) {
  const raw = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(raw.length).map((_, at) => raw.charCodeAt(at));
  const text = textOf(bytes);
  const content = text === null ? el("p.dim", say("binary")) : textBlock(text, quotations);
  return el("details.entry", { open: content.querySelector("mark") !== null },
    el("summary", el("code", name), " ", el("span.dim", say("bytes", { count: bytes.length }))),
    content, el("button", { click: () => save(name, bytes) }, say("download")));
}

function textOf(bytes) {
  try {
    return bytes.includes(0) ? null : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

function save(path, bytes) {
  const name = path.split(/[\\/]/).pop().replace(UNSEEN, "_");
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  el("a", { href, download: SAVED_AS_IS.test(name) ? name : `${name}.txt` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
