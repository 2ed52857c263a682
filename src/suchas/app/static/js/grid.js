// Draws only the rows in sight, and keeps the cursor.

import { $, count, h } from "./dom.js";
import { CUTOFF } from "./view.js";

const OVERSCAN = 10;
const table = $("#table");
const body = $("#rows");

export const grid = { items: [], columns: [], cutoff: 0, row: null, column: null, onCursor() {}, onSort() {}, onClick() {} };

const drawn = new Map(); // by position in `grid.items`
const rowHeight = () => $("#head").offsetHeight;
const cursorIndex = () => grid.items.indexOf(grid.row);

export function setColumns(columns, sort) {
  grid.columns = columns;
  grid.column = columns.find(({ id }) => id === grid.column?.id) ?? columns.find(({ selectable }) => selectable);
  const track = ({ width, grow }) => (grow ? `minmax(${width}px, ${width}fr)` : `${width}px`);
  table.style.setProperty("--columns", columns.map(track).join(" "));
  table.style.setProperty("--width", `${columns.reduce((sum, { width }) => sum + width, 0)}px`);
  $("#head").replaceChildren(...columns.map((column) => h(
    "div",
    {
      role: "columnheader",
      className: column.attribute ? "" : column.id,
      ariaSort: sort?.column.id === column.id ? (sort.direction > 0 ? "ascending" : "descending") : null,
    },
    column.value && h("button", { title: `Sort by ${column.label}`, onclick: () => grid.onSort(column) }, column.label),
  )));
}

/** Show `items`. With `keepPlace`, the cursor stays on its thing, and that stays where it is on the screen. */
export function setItems(items, keepPlace) {
  const before = cursorIndex();
  const wasInSight = drawn.has(before);
  const same = keepPlace ? items.findIndex((item) => item.name === grid.row?.name && item !== CUTOFF) : -1;
  const scroll = keepPlace ? table.scrollTop + (same >= 0 && wasInSight ? (same - before) * rowHeight() : 0) : 0;
  grid.items = items;
  grid.row = items[same] ?? nearestRow(keepPlace ? before : 0, 1);
  table.ariaRowCount = items.length + 1;
  body.style.height = `calc(${items.length} * var(--row))`;
  table.scrollTop = scroll;
  redraw();
  grid.onCursor();
}

function nearestRow(index, direction) {
  const at = Math.max(0, Math.min(index, grid.items.length - 1));
  return [at, at + direction, at - direction].map((near) => grid.items[near]).find((item) => item && item !== CUTOFF) ?? null;
}

export const pageRows = () => Math.max(1, Math.floor(table.clientHeight / rowHeight()) - 2);
export const moveRows = (step) => select(nearestRow(cursorIndex() + step, Math.sign(step)), grid.column);

export function moveColumns(step) {
  const selectable = grid.columns.filter((column) => column.selectable);
  select(grid.row, selectable[selectable.indexOf(grid.column) + step] ?? grid.column);
  $("#cursor")?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function goToCutoff() {
  const at = grid.items.indexOf(CUTOFF);
  if (at < 0) return;
  table.scrollTop = (at - pageRows() / 2) * rowHeight();
  select(nearestRow(at, -1), grid.column);
}

export function select(row, column) {
  const moved = row !== grid.row || column !== grid.column;
  Object.assign(grid, { row, column });
  const top = cursorIndex() * rowHeight();
  table.scrollTop = Math.min(top, Math.max(table.scrollTop, top + 2 * rowHeight() - table.clientHeight));
  drawWindow();
  if (moved) grid.onCursor();
}

export function redraw() {
  drawn.clear();
  body.replaceChildren();
  drawWindow();
}

function drawWindow() {
  const height = rowHeight();
  if (!height) return;
  const first = Math.max(0, Math.floor(table.scrollTop / height) - OVERSCAN);
  const end = Math.min(grid.items.length, Math.ceil((table.scrollTop + table.clientHeight) / height) + OVERSCAN);
  for (const [index, element] of drawn) {
    if (index < first || index >= end) {
      element.remove();
      drawn.delete(index);
    }
  }
  for (let index = end - 1; index >= first; index--) {
    if (!drawn.has(index)) drawn.set(index, body.insertBefore(drawItem(index), drawn.get(index + 1) ?? null));
  }
  markCursor();
}

function markCursor() {
  for (const [index, element] of drawn) {
    const selected = grid.items[index] === grid.row;
    element.ariaSelected = String(selected);
    [...element.children].forEach((cell, at) => {
      const current = selected && grid.columns[at] === grid.column;
      cell.classList.toggle("current", current);
      if (current) cell.id = "cursor";
      else cell.removeAttribute("id");
    });
  }
  // Screen readers announce the cell only when this attribute is set anew.
  table.removeAttribute("aria-activedescendant");
  table.setAttribute("aria-activedescendant", "cursor");
}

function drawItem(index) {
  const item = grid.items[index];
  const cells = item === CUTOFF ? [drawCutoff(index)] : grid.columns.map((column) => column.draw(item));
  for (const cell of cells) cell.role = "gridcell";
  const kind = item === CUTOFF ? "cutoff" : item.verdict === false ? "rejected" : item.score < grid.cutoff ? "below" : "";
  const element = h("div", { role: "row", className: `row ${kind}`, ariaRowIndex: index + 2 }, cells);
  element.style.top = `calc(${index} * var(--row))`;
  return element;
}

function drawCutoff(index) {
  const below = grid.items.length - index - 1;
  const text = below ? `${count(below, "less likely row")} below. Accept any that belong.` : "Nothing was found below it.";
  return h("div", {}, h("b", {}, "Cut-off"), text);
}

body.addEventListener("click", ({ target, detail }) => {
  const cell = target.closest("[role=gridcell]");
  const row = grid.items[cell?.parentElement.ariaRowIndex - 2];
  if (!row || row === CUTOFF) return;
  const column = grid.columns[[...cell.parentElement.children].indexOf(cell)];
  // The first click of two opens the evidence, which can slide another column under the pointer.
  const double = detail > 1 && row === grid.row;
  table.focus({ preventScroll: true });
  if (!double) select(row, column.selectable ? column : grid.columns.find(({ selectable }) => selectable));
  grid.onClick(target.dataset.action, double);
});
table.addEventListener("scroll", drawWindow, { passive: true });
new ResizeObserver(drawWindow).observe(table);
