// The table's columns: what each holds, how wide it is and how its cells are drawn.

import { chip, h } from "./dom.js";

const SAMPLE = 200;
const CHIP = 120; // room for the mark beside an example
const STATUS_TONES = { missing: "warn", "Wikidata only": "warn", "lacks category": "accent" };
const FLAGS = { r: "disputed", t: "typed" };

export const statusChip = (status) => chip(status, STATUS_TONES[status]);

/** Two decimals, never rounded up to the cut-off. */
export const scoreText = (score, cutoff) => (score < cutoff ? Math.min(score, cutoff - 0.01) : score).toFixed(2);

/**
 * The columns for a table. Those with `selectable` have evidence; `attribute` names an attribute's column.
 * Any that is among the `earlier` ones keeps its width.
 */
export function columnsOf(table, rows, earlier) {
  const doubted = new Set(table.doubts.map(({ name }) => name));
  const isRanked = table.cutoff !== null;
  const columns = [
    { id: "rank", label: "#", width: 26 + 8 * String(rows.length).length, value: (row) => row.rank, draw: drawRank },
    { id: "verdict", label: "", width: 66, draw: drawVerdict },
    { id: "name", label: table.heading, grow: !table.columns.length, selectable: true, value: (row) => row.name, draw: (row) => drawName(row, isRanked, doubted) },
    isRanked && { id: "score", label: "Score", width: 116, value: (row) => row.score, draw: (row) => drawScore(row, table.cutoff) },
    rows.some((row) => row.status) && { id: "status", label: "On the wiki", width: 150, value: (row) => row.status, draw: drawStatus },
    ...table.columns.map(attributeColumn).filter(({ attribute }) => table.columnStates[attribute] !== "hide"),
  ].filter(Boolean);
  const widths = new Map(earlier.map(({ id, width }) => [id, width]));
  return columns.map((column) => ({ ...column, width: widths.get(column.id) ?? column.width ?? fittedWidth(column, rows) }));
}

function attributeColumn(attribute, at) {
  const draw = ({ cells, flags }) => h(
    "div",
    { className: `${FLAGS[flags[at]] ?? ""} ${cells[at] ? "" : "blank"}`, title: cells[at] ?? "" },
    h("bdi", {}, cells[at]?.replaceAll("\n", "; ")),
  );
  return { id: `attribute:${attribute}`, label: attribute, attribute, grow: true, selectable: true, value: (row) => row.cells[at], draw };
}

/** Wide enough for nine in ten of the first values, so that one long value does not push the rest out of sight. */
function fittedWidth(column, rows) {
  const lengths = rows.slice(0, SAMPLE).map((row) => column.value(row)?.length).filter(Boolean).sort((a, b) => a - b);
  const typical = Math.max(lengths[Math.floor(lengths.length * 0.9)] ?? 0, Math.min(column.label.length, 16));
  const marked = column.attribute ? [] : rows.slice(0, SAMPLE).filter((row) => row.seed).map((row) => 8.4 * row.name.length + CHIP);
  return Math.min(Math.max(8.4 * typical + (column.attribute ? 42 : 84), 90, ...marked), 270);
}

const drawRank = (row) => h("div", { className: "rank" }, String(row.rank ?? ""));
const drawStatus = (row) => h("div", {}, row.status && statusChip(row.status));

function drawName(row, isRanked, doubted) {
  const mark = doubted.has(row.name) ? chip(isRanked ? "check spelling" : "not found", "warn") : row.seed && chip("example");
  return h("div", { className: "name", title: row.name }, h("bdi", {}, row.name), row.verdict === null && mark);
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

function drawScore({ score }, cutoff) {
  const meter = h("span", { className: "meter" });
  meter.style.setProperty("--score", `${score * 100}%`);
  return h("div", { className: "score" }, scoreText(score, cutoff), meter);
}
