// The table's columns: what each holds, how wide it is and how its cells are drawn.

import { chip, h } from "./dom.js";

const SAMPLE = 200;
const STATUS_TONES = { missing: "warn", "Wikidata only": "warn", "lacks category": "accent" };
const FLAGS = { r: "disputed", t: "typed" };

export const statusChip = (status) => chip(status, STATUS_TONES[status]);

/** The columns for a table. Those with `selectable` have evidence; `attribute` names an attribute's column. */
export function columnsOf(table, rows) {
  const columns = [
    { id: "rank", label: "#", width: 26 + 8 * String(rows.length).length, value: (row) => row.rank, draw: drawRank },
    { id: "verdict", label: "", width: 66, draw: drawVerdict },
    { id: "name", label: "Name", grow: !table.columns.length, selectable: true, value: (row) => row.name, draw: drawName },
    { id: "score", label: "Score", width: 116, value: (row) => row.score, draw: drawScore },
    rows.some((row) => row.status) && { id: "status", label: "On the wiki", width: 150, value: (row) => row.status, draw: drawStatus },
    ...table.columns.map(attributeColumn),
  ].filter(Boolean);
  return columns.map((column) => ({ width: column.width ?? fittedWidth(column, rows), ...column }));
}

function attributeColumn(attribute, at) {
  const draw = ({ cells, flags }) => h(
    "div",
    { className: `${FLAGS[flags[at]] ?? ""} ${cells[at] ? "" : "blank"}`, title: cells[at] ?? "" },
    h("bdi", {}, cells[at]?.replaceAll("\n", "; ")),
  );
  return { id: `attribute:${attribute}`, label: attribute, attribute, grow: true, selectable: true, value: (row) => row.cells[at], draw };
}

/** Wide enough for nine in ten of the first rows, so that one long value does not push the rest out of sight. */
function fittedWidth(column, rows) {
  const lengths = rows.slice(0, SAMPLE).map((row) => column.value(row)?.length ?? 0).sort((a, b) => a - b);
  const typical = Math.max(lengths[Math.floor(lengths.length * 0.9)] ?? 0, Math.min(column.label.length, 16));
  return Math.min(Math.max(8.4 * typical + (column.attribute ? 42 : 84), 90), 270);
}

const drawRank = (row) => h("div", { className: "rank" }, String(row.rank ?? ""));
const drawStatus = (row) => h("div", {}, row.status && statusChip(row.status));

function drawName(row) {
  const example = row.seed && row.verdict === null;
  return h("div", { className: "name", title: row.name }, h("bdi", {}, row.name), example && chip("example"));
}

function drawVerdict(row) {
  const button = (action, sign, label, pressed) => h(
    "button",
    { "data-action": action, tabIndex: -1, title: label, ariaLabel: label, ariaPressed: String(pressed) },
    sign,
  );
  return h("div", { className: "verdict" },
    button("accept", "✓", "Accept", row.verdict ?? row.seed),
    button("reject", "✕", "Reject", row.verdict === false));
}

function drawScore({ score }) {
  if (score === null) return h("div");
  const meter = h("span", { className: "meter" });
  meter.style.setProperty("--score", `${score * 100}%`);
  return h("div", { className: "score" }, score.toFixed(2), meter);
}
