// Draws only the rows in sight, and keeps the cursor and the range that runs from `anchor` to it.

import { $, count, h } from "./dom.js";
import { CUTOFF, inSet } from "./view.js";

const OVERSCAN = 10;
const table = $("#table");
const body = $("#rows");

export const grid = { items: [], columns: [], cutoff: 0, row: null, column: null, anchor: null, onCursor() {}, onSort() {}, onClick() {} };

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
  const same = keepPlace ? items.findIndex((item) => item.id === grid.row?.id && item !== CUTOFF) : -1;
  const scroll = keepPlace ? table.scrollTop + (same >= 0 && wasInSight ? (same - before) * rowHeight() : 0) : 0;
  grid.items = items;
  grid.anchor = null;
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
export const moveRows = (step, extend) => select(nearestRow(cursorIndex() + step, Math.sign(step)), grid.column, extend);

/** The positions of the first and the last selected item. */
function range() {
  const [cursor, anchor] = [cursorIndex(), grid.items.indexOf(grid.anchor ?? grid.row)];
  return [Math.min(cursor, anchor), Math.max(cursor, anchor)];
}

export function selectedRows() {
  const [first, last] = range();
  return grid.items.slice(first, last + 1).filter((item) => item !== CUTOFF);
}

/** Put the cursor on `row`, and that in the middle of the screen. */
export function centreOn(row, column = grid.column) {
  table.scrollTop = (grid.items.indexOf(row) - pageRows() / 2) * rowHeight();
  select(row, column);
}

export function moveColumns(step) {
  const selectable = grid.columns.filter((column) => column.selectable);
  select(grid.row, selectable[selectable.indexOf(grid.column) + step] ?? grid.column);
  $("#cursor")?.scrollIntoView({ block: "nearest", inline: "center" });
}

export function goToCutoff() {
  const at = grid.items.indexOf(CUTOFF);
  if (at >= 0) centreOn(nearestRow(at, -1));
}

/** Move the cursor. With `extend`, the rows that it passes are selected. */
export function select(row, column, extend = false) {
  const anchor = extend ? grid.anchor ?? grid.row : null;
  const moved = row !== grid.row || column !== grid.column || anchor !== grid.anchor;
  Object.assign(grid, { row, column, anchor });
  const top = cursorIndex() * rowHeight();
  table.scrollTop = Math.min(top, Math.max(table.scrollTop, top + 2 * rowHeight() - table.clientHeight));
  drawWindow();
  if (moved) grid.onCursor();
}

/** Draw anew the items in sight that pass `test`. */
export function redraw(test = () => true) {
  for (const [index, element] of drawn) {
    if (test(grid.items[index])) {
      element.remove();
      drawn.delete(index);
    }
  }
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
  const [first, last] = range();
  for (const [index, element] of drawn) {
    element.ariaSelected = String(first <= index && index <= last && grid.items[index] !== CUTOFF);
    [...element.children].forEach((cell, at) => {
      const current = grid.items[index] === grid.row && grid.columns[at] === grid.column;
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
  const kind = item === CUTOFF ? "cutoff" : item.verdict === false ? "rejected" : !inSet(item, grid.cutoff) ? "below" : "";
  const element = h("div", { role: "row", className: `row ${kind}`, ariaRowIndex: index + 2 }, cells);
  element.style.top = `calc(${index} * var(--row))`;
  return element;
}

function drawCutoff(index) {
  const below = grid.items.length - index - 1;
  const text = below ? `${count(below, "less likely row")} below. Accept any that belong.` : "Nothing was found below it.";
  return h("div", {}, h("b", {}, "Cut-off"), text);
}

body.addEventListener("click", ({ target, detail, shiftKey }) => {
  const cell = target.closest("[role=gridcell]");
  const row = grid.items[cell?.parentElement.ariaRowIndex - 2];
  if (!row || row === CUTOFF) return;
  const column = grid.columns[[...cell.parentElement.children].indexOf(cell)];
  // The first click of two opens the evidence, which can slide another column under the pointer.
  const double = detail > 1 && row === grid.row;
  table.focus({ preventScroll: true });
  const isOnRange = target.dataset.action && grid.anchor && selectedRows().includes(row);
  if (!double && !isOnRange) select(row, column.selectable ? column : grid.columns.find(({ selectable }) => selectable), shiftKey);
  if (!shiftKey || target.dataset.action) grid.onClick(target.dataset.action, double);
});
body.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault()); // or the browser selects text
table.addEventListener("scroll", drawWindow, { passive: true });
new ResizeObserver(drawWindow).observe(table);
