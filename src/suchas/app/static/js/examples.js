// The small spreadsheet in which examples are typed, pasted or dropped. `cells[0]` holds the headings.

import { upload } from "./api.js";
import { $, count, h, say } from "./dom.js";
import { drawDoubt } from "./notices.js";

const PLACEHOLDERS = [["", "Column (optional)"], ["Ghana"], ["Kenya"]];
const ROWS_DRAWN = 300; // a box for each cell of a long file would stall the page
const ALIASES = "aliases";
const table = $("#examples");
let cells = [];
let doubts = new Map();

export const typedCells = () => cells;

export function setCells(rows) {
  cells = rows;
  say($("#grid-notes"), "");
  draw();
}

/** Seeds as the rows of the grid, the headings first. */
export function rowsOf(seeds, heading = "Name") {
  const columns = [...new Set(seeds.flatMap((seed) => Object.keys(seed.attributes)))];
  const hasAliases = seeds.some((seed) => seed.aliases.length);
  const rowOf = ({ name, attributes, aliases }) => [
    name, ...[...columns.map((column) => attributes[column] ?? []), ...(hasAliases ? [aliases] : [])].map((values) => values.join("; ")),
  ];
  return [[heading, ...columns, ...(hasAliases ? [ALIASES] : [])], ...seeds.map(rowOf)];
}

/** Show beside each example what the run said of it. */
export function setDoubts(list) {
  doubts = new Map(list.map((doubt) => [doubt.name, doubt]));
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
  return rows.filter((row) => row[0]).map((row) => {
    const { [ALIASES]: aliases = [], ...rest } = Object.fromEntries(attributes(row));
    return { name: row[0], attributes: rest, aliases };
  });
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

/** Have the server read text or a file as it reads a file of seeds, and put the rows in the grid from row `top` on. */
async function readRows(content, name, top) {
  const { seeds, heading: overNames, notes } = await upload("seeds", name, content);
  const [headings, ...rows] = rowsOf(seeds);
  const columnOf = (heading, at) => {
    const known = at && cells[0].findIndex((typed, column) => column && typed.trim().toLowerCase() === heading.toLowerCase());
    if (known >= 0) return known;
    const unused = cells[0].findIndex((_, column) => column && cells.every((row) => !row[column]));
    const column = unused < 0 ? cells[0].length : unused;
    cells[0][column] = heading;
    return column;
  };
  if (top === 1 && overNames && overNames !== "name") cells[0][0] = overNames;
  // Where the reader had to guess that the first row is a header, show it whole, so that it can be moved back down.
  const guessed = typeof content === "string" && content.split(/[\t,;\r\n]/, 1)[0].trim();
  if (guessed && notes.some((note) => note.includes(`"${guessed}"`)) && rows[0]?.[0] !== guessed) cells[0][0] = guessed;
  place(rows, top, headings.map(columnOf));
  say($("#grid-notes"), notes.join(" "));
}

/** Rows pasted under headings that are already typed need no header of their own. */
function withHeader(text) {
  const [firstLine] = text.split("\n", 1);
  const delimiter = firstLine.includes("\t") ? "\t" : firstLine.match(/[,;]/)?.[0];
  const headings = cells[0].slice(1).filter(Boolean);
  const isHeaded = firstLine.toLowerCase().split(delimiter).some((cell) => headings.some((heading) => heading.toLowerCase() === cell.trim()));
  return !delimiter || !headings.length || isHeaded ? text : `${["name", ...headings].join(delimiter)}\n${text}`;
}

function place(rows, top, columns) {
  rows.forEach((values, down) => values.forEach((value, at) => {
    (cells[top + down] ??= [])[columns[at]] = value;
  }));
  draw();
  changed();
}

/** Add a file's rows under those already typed. */
export const readFile = (file) => readRows(file, file.name, cells.findLastIndex((row, at) => !at || row.some(Boolean)) + 1);

const changed = () => table.dispatchEvent(new Event("input", { bubbles: true }));

function draw() {
  const width = cells.reduce((widest, row) => Math.max(widest, row.length), 2);
  while (cells.length < 4 || cells.at(-1).some(Boolean)) cells.push([]);
  cells = cells.map((row) => Array.from({ length: width }, (_, at) => row[at] ?? ""));
  table.replaceChildren(...cells.slice(0, ROWS_DRAWN + 1).map(drawRow));
  const undrawn = cells.slice(ROWS_DRAWN + 1).filter((row) => row.some(Boolean)).length;
  $("#more-rows").hidden = !undrawn;
  $("#more-rows").textContent = `… and ${count(undrawn, "more row")}`;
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
  const doubt = row && doubts.get(values[0].trim());
  const beside = doubt && h("p", { className: "doubt" }, drawDoubt(doubt, () => place([[doubt.suggestion]], row, [0])));
  return h("tr", {}, values.map((value, column) => h("td", {}, input(value, column), !column && beside)));
}

function offerPromotion() {
  const isLongOrWide = cells[3][0] || cells[1].slice(1).some(Boolean);
  $("#demote").hidden = /^(name)?$/i.test(cells[0][0].trim());
  $("#promote").hidden = cells[0].slice(1).some(Boolean) || !isLongOrWide || !$("#demote").hidden;
}

const position = (input) => [input.closest("tr").rowIndex, input.closest("td").cellIndex];
const focus = (row, column) => table.rows[row]?.cells[column].firstChild.focus();

table.addEventListener("input", ({ target }) => {
  if (target === table) return;
  const [row, column] = position(target);
  cells[row][column] = target.value;
  target.nextElementSibling?.remove();
  if (row === cells.length - 1) {
    cells.push(cells[0].map(() => ""));
    table.append(drawRow(cells.at(-1), row + 1));
  }
  offerPromotion();
});

table.addEventListener("paste", async (event) => {
  const text = event.clipboardData.getData("text/plain");
  const pasted = parseClipboard(text);
  if (pasted.flat().length < 2) return;
  event.preventDefault();
  const [row, column] = position(event.target);
  const width = pasted.reduce((widest, values) => Math.max(widest, values.length), 0);
  const asTheyAre = () => place(pasted, row, Array.from({ length: width }, (_, at) => column + at));
  // Values for another column, or one row, have no header to look for.
  if (column || pasted.length < 2) asTheyAre();
  else {
    await readRows(withHeader(text), "Pasted text", Math.max(row, 1)).catch((error) => {
      if (width > 1) asTheyAre(); // such as rows with no header, which can be typed above them
      else say($("#ask-error"), error.message);
    });
  }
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

$("#demote").addEventListener("click", () => {
  setCells([["Name"], ...cells]);
  changed();
});

$("#promote").addEventListener("click", () => {
  cells.shift();
  draw();
  changed();
});
