// The evidence for the cell under the cursor, or the reasons for its row.

import { call } from "./api.js";
import { statusChip } from "./columns.js";
import { $, count, h } from "./dom.js";

const QUOTES_SHOWN = 3;
const PAUSE_MS = 40; // lets a held arrow key pass over rows without asking for each
const panel = $("#panel");
let timer;

const lookUp = (what, { name }, more) => call(`${what}?${new URLSearchParams({ name, ...more })}`);

/** Fill the panel, if it is open. `onChoose` is called with a rival value that the user prefers. */
export function showEvidence(row, { attribute }, onChoose) {
  clearTimeout(timer);
  if (!row) panel.hidden = true;
  if (panel.hidden) return;
  const mine = (timer = setTimeout(async () => {
    const parts = await (attribute && row.rank ? cellParts(row, attribute, onChoose) : rowParts(row)).catch(failure(row));
    if (mine !== timer) return;
    $("#panel-kicker").textContent = parts.kicker;
    $("#panel-title").textContent = parts.title;
    $("#panel-body").replaceChildren(...parts.body.filter(Boolean));
    $("#panel-body").scrollTop = 0;
  }, PAUSE_MS));
}

const failure = (row) => (error) => ({ kicker: "", title: row.name, body: [h("p", { className: "message error" }, error.message)] });
const section = (heading, ...children) => h("section", {}, heading && h("h3", {}, heading), ...children);
const note = (text) => h("p", { className: "hint" }, text);

async function rowParts(row) {
  if (row.verdict === false) {
    const body = [note("It is left out of exports, and counts against the lists that hold it. To take that back, click its ✕ or press Backspace.")];
    return { kicker: "Rejected", title: row.name, body };
  }
  const [entity, reasons] = await Promise.all([lookUp("row", row), lookUp("reasons", row)]);
  const reason = (line) => h("p", { className: line.startsWith(" ") ? "detail" : "" }, line);
  return {
    kicker: row.rank ? `Row ${row.rank} · score ${row.score.toFixed(2)}` : "",
    title: row.name,
    body: [
      row.status && h("div", { className: "chips" }, statusChip(row.status)),
      entity.aliases.length && section("Also written", h("p", {}, entity.aliases.join(" · "))),
      entity.links.length && section("Links", entity.links.map((link) => h("p", {}, drawSource(link)))),
      section("Why it ranks here", h("div", { className: "reasons" }, reasons.map(reason))),
      entity.evidence.length && section("Seen in", drawQuotes(entity.evidence)),
    ],
  };
}

async function cellParts(row, attribute, onChoose) {
  const values = await lookUp("cell", row, { column: attribute });
  const asserted = values.filter(({ rival }) => !rival);
  const rivals = values.filter(({ rival }) => rival);
  const claim = (value, ...more) => h("p", { className: "claim" }, value.value, ...more);
  const choose = (value) => h("button", { onclick: () => onChoose(value.value) }, "Use this");
  return {
    kicker: `${row.name} · ${attribute}`,
    title: asserted.map(({ value }) => value).join("; ") || "No value",
    body: [
      !asserted.length && note("No source gave a value that is safe to show. Edit the cell if you know it."),
      ...asserted.map((value) => section(
        value.evidence.length && count(value.sources, "source"),
        asserted.length > 1 && claim(value),
        value.evidence.length ? drawQuotes(value.evidence) : note("You typed this value. No page was found that gives it."),
      )),
      ...rivals.map((value) => section(`Rival value · ${count(value.sources, "source")}`, claim(value, choose(value)), drawQuotes(value.evidence))),
    ],
  };
}

function drawQuotes(evidence) {
  const figures = evidence.map(({ quote: [before, match, after], retrieved, ...source }) => h(
    "figure",
    {},
    h("blockquote", { dir: "auto" }, before, match && h("mark", {}, match), after),
    h("figcaption", {}, drawSource(source), retrieved && h("time", { title: "Retrieved" }, retrieved)),
  ));
  const rest = figures.splice(QUOTES_SHOWN);
  return [...figures, rest.length && h("details", {}, h("summary", {}, `${rest.length} more`), rest)];
}

/** The server gives `url` only for http and https addresses. */
function drawSource({ source, label, url }) {
  return url ? h("a", { href: url, title: url, target: "_blank", rel: "noopener noreferrer" }, label) : h("span", { title: source }, label);
}
