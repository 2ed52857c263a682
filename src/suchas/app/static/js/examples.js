// The small spreadsheet in which examples are typed. `cells[0]` holds the headings.

import { $, h } from "./dom.js";

const PLACEHOLDERS = [["", "Column (optional)"], ["Ghana"], ["Kenya"]];
const table = $("#examples");
let cells = [];

export function setExamples(seeds) {
  const columns = [...new Set(seeds.flatMap((seed) => Object.keys(seed.attributes)))];
  const rows = seeds.map((seed) => [seed.name, ...columns.map((column) => (seed.attributes[column] ?? []).join("; "))]);
  cells = [["Name", ...columns], ...rows];
  draw();
}

/** The typed rows as seeds. Throws if a value has no heading or no name to go with. */
export function readExamples() {
  const [headings, ...rows] = cells.map((row) => row.map((text) => text.trim()));
  const columns = headings.map((heading, at) => ({ heading, at })).slice(1);
  for (const { heading, at } of columns) {
    if (!heading && rows.some((row) => row[at])) throw new Error(`Column ${at + 1} has values but no heading. Type one above it.`);
    if (heading && headings.lastIndexOf(heading) !== at) throw new Error(`Two columns are headed “${heading}”. Rename one.`);
  }
  const nameless = rows.findIndex((row) => !row[0] && row.some(Boolean));
  if (nameless >= 0) throw new Error(`Row ${nameless + 1} has values but no name. Type one in the first column.`);
  const attributes = (row) => columns.filter(({ heading }) => heading).map(({ heading, at }) => [heading, row[at].split("; ")]);
  return rows.filter((row) => row[0]).map((row) => ({ name: row[0], attributes: Object.fromEntries(attributes(row)) }));
}

/** Rows as spreadsheets put them on the clipboard: tabs between cells, and quotes round a cell with a line break. */
function parseClipboard(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*\n(?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/g;
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").matchAll(cell)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"').replaceAll("\n", "; ") ?? plain);
    if (end === "\n") rows.push([]);
    if (!end) break;
  }
  return rows.filter((row) => row.some((value) => value.trim()));
}

function draw() {
  const width = cells.reduce((widest, row) => Math.max(widest, row.length), 2);
  while (cells.length < 4 || cells.at(-1).some(Boolean)) cells.push([]);
  cells = cells.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
  table.replaceChildren(...cells.map(drawRow));
  offerPromotion();
}

function drawRow(values, row) {
  const input = (value, column) => h("input", {
    value,
    placeholder: PLACEHOLDERS[row]?.[Math.min(column, 1)] ?? "",
    ariaLabel: row ? `Example ${row}, column ${column + 1}` : `Heading ${column + 1}`,
    autocomplete: "off",
    dir: "auto",
  });
  return h("tr", {}, values.map((value, column) => h("td", {}, input(value, column))));
}

function offerPromotion() {
  $("#promote").hidden = cells[0].slice(1).some(Boolean) || !cells[1].slice(1).some(Boolean);
}

const position = (input) => [input.closest("tr").rowIndex, input.closest("td").cellIndex];
const focus = (row, column) => table.rows[row]?.cells[column].firstChild.focus();

table.addEventListener("input", ({ target }) => {
  const [row, column] = position(target);
  cells[row][column] = target.value;
  if (row === cells.length - 1) {
    cells.push(cells[0].map(() => ""));
    table.append(drawRow(cells.at(-1), row + 1));
  }
  offerPromotion();
});

table.addEventListener("paste", (event) => {
  const pasted = parseClipboard(event.clipboardData.getData("text/plain"));
  if (pasted.flat().length < 2) return;
  event.preventDefault();
  const [row, column] = position(event.target);
  const top = row === 1 && column === 0 && /^(name|title)$/i.test(pasted[0][0].trim()) ? 0 : row;
  pasted.forEach((values, down) => values.forEach((value, across) => {
    (cells[top + down] ??= [])[column + across] = value;
  }));
  draw();
  focus(row, column);
});

table.addEventListener("keydown", (event) => {
  const [row, column] = position(event.target);
  // Enter moves down, as in a spreadsheet; in an empty row it is left to submit the form.
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: cells[row].some(Boolean) ? 1 : 0 }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  focus(row + step, column);
});

$("#widen").addEventListener("click", () => {
  cells[0].push("");
  draw();
  focus(0, cells[0].length - 1);
});

$("#promote").addEventListener("click", () => {
  cells.shift();
  draw();
});
