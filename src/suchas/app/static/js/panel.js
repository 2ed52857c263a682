// The evidence for the cell under the cursor, or the reasons for its row.

import { call } from "./api.js";
import { scoreText, statusChip } from "./columns.js";
import { $, count, h } from "./dom.js";
import { session } from "./session.js";

const QUOTES_SHOWN = 3;
const PAUSE_MS = 40; // lets a held arrow key pass over rows without asking for each
const panel = $("#panel");
let timer;

const lookUp = (what, { key }, more) => call(`${what}?${new URLSearchParams({ name: key, ...more })}`);

/** Fill the panel, if it is open. `decide` is called with the decision that one of its buttons stands for. */
export function showEvidence(row, { attribute }, decide) {
  clearTimeout(timer);
  if (!row) panel.hidden = true;
  if (panel.hidden) return;
  const mine = (timer = setTimeout(async () => {
    const parts = await (attribute ? cellParts(row, attribute, decide) : rowParts(row, decide)).catch(failure(row));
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

async function rowParts(row, decide) {
  const { aliases, links, reasons, evidence } = await lookUp("row", row);
  const { cutoff } = session.table;
  const isRejected = row.verdict === false;
  const reason = (line) => h("p", { className: line.startsWith(" ") ? "detail" : "" }, line);
  const button = (action, alias, label) => h(
    "button",
    { ariaLabel: `${label}: ${alias}`, onclick: () => decide({ do: action, name: row.key, alias }) },
    label,
  );
  const drawAlias = ({ name, splits }) => h("p", { className: "claim alias" },
    h("bdi", {}, name), splits && button("split", name, "Split off"), button("unalias", name, "Remove"));
  return {
    kicker: isRejected ? "Rejected" : `Row ${row.rank}${cutoff === null ? "" : ` · score ${scoreText(row.score, cutoff)}`}`,
    title: row.name,
    body: [
      isRejected && note("It is left out of exports, and counts against the lists that hold it. To take that back, click its ✕ or press Backspace."),
      row.status && h("div", { className: "chips" }, statusChip(row.status)),
      aliases.length && section("Also written", aliases.map(drawAlias)),
      links.length && section("Links", links.map((link) => h("p", {}, drawSource(link)))),
      !isRejected && reasons.length && section("Why it ranks here", h("div", { className: "reasons" }, reasons.map(reason))),
      evidence.length ? section("Seen in", drawQuotes(evidence)) : note("No source is recorded for this name."),
    ],
  };
}

async function cellParts(row, attribute, decide) {
  const values = await lookUp("cell", row, { column: attribute });
  const asserted = values.filter(({ rival }) => !rival);
  const rivals = values.filter(({ rival }) => rival);
  const claim = (value, ...more) => h("p", { className: "claim" }, value.value, ...more);
  const choose = (value) => h("button", { onclick: () => decide({ do: "correct", name: row.key, column: attribute, values: [value.value] }) }, "Use this");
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
