// The results screen: ties the table, the evidence and the reviewer's actions together.

import { columnsOf } from "./columns.js";
import { openDialog } from "./dialog.js";
import { $, count, h, number } from "./dom.js";
import { addColumn, editCell, mergeRow } from "./edits.js";
import { exportRows } from "./export.js";
import { goToCutoff, grid, moveColumns, moveRows, pageRows, redraw, select, setColumns, setItems } from "./grid.js";
import { showEvidence } from "./panel.js";
import { decide, send, session } from "./session.js";
import { GROUPS, arrange, unpack } from "./view.js";

const NOTHING_TO_SHOW = {
  all: ["No rows", "Edit the query and try other examples."],
  open: ["Nothing left to review", "Every row has a verdict. Export the table when you are ready."],
  accepted: ["Nothing accepted yet", "Accept a row to make it an example. The table then re-ranks."],
  rejected: ["Nothing rejected", "Reject a row that does not belong. Rows like it then sink."],
};

let rows = [];
let sort = null;
let refusal = ""; // why the last action was not saved

export function showTable(isAnotherReview) {
  if (isAnotherReview) {
    sort = null;
    refusal = $("#filter").value = "";
    $("#show input").checked = $("#panel").hidden = true;
  }
  rows = unpack(session.table);
  grid.cutoff = session.table.cutoff;
  const columns = columnsOf(session.table, rows);
  const column = columns.find(({ id }) => id === sort?.column.id);
  sort = column ? { ...sort, column } : null;
  setColumns(columns, sort);
  showRows(!isAnotherReview);
  if (isAnotherReview) goToUnreviewed();
  showCounts();
  showNotes(session.table.notes);
  showStatus();
}

export function showStatus() {
  const { review, job, error } = session.state;
  const above = rows.filter((row) => row.score >= grid.cutoff).length;
  const summary = `${count(above, "row")} above the cut-off · ${count(session.table.sources, "source")}`;
  $("#title").textContent = review.title;
  $("#saved").textContent = `${review.decisions ? `${count(review.decisions, "decision")} saved` : "Saves"} to ${review.file}`;
  $("#status").textContent = [review.last, job ? `Re-ranking: ${job.step}…` : summary].filter(Boolean).join(" · ");
  $("#results").classList.toggle("busy", Boolean(job));
  $("#stop").hidden = !job;
  $("#undo").disabled = !review.decisions;
  $("#run-error").hidden = !(refusal || error);
  $("#run-error span").textContent = refusal || (error && `The table was not re-ranked. ${error}`);
  $("#retry").hidden = Boolean(refusal);
}

function showRows(keepPlace) {
  const [group, filter] = [$("#show :checked").value, $("#filter").value];
  setItems(arrange(rows, { group, filter, sort }, grid.cutoff), keepPlace);
  const [heading, advice] = filter.trim() ? [`No rows match “${filter}”`, "Shorten the filter, or look in another tab."] : NOTHING_TO_SHOW[group];
  $("#empty").hidden = grid.items.length > 0;
  $("#empty h2").textContent = heading;
  $("#empty p").textContent = advice;
}

function showCounts() {
  for (const input of document.querySelectorAll("#show input")) {
    input.nextElementSibling.lastElementChild.textContent = number(rows.filter(GROUPS[input.value]).length);
  }
}

function showNotes([first, ...rest]) {
  $("#notes").hidden = !first;
  $("#notes summary").textContent = rest.length ? `${first} (+${rest.length} more)` : first;
  $("#notes ul").replaceChildren(...rest.map((note) => h("li", {}, note)));
  if (!rows.some(GROUPS.open)) $("#notes").open = true;
}

async function attempt(action) {
  try {
    await action();
    refusal = "";
  } catch (error) {
    refusal = error.message;
  }
  showStatus();
}

/** Give the cursor's row a verdict; giving the same one again takes it back. It is drawn only once it is saved. */
async function judge(verdict, advance) {
  const { name, verdict: standing } = grid.row;
  const given = !advance && verdict === standing ? null : verdict;
  if (advance) moveRows(1);
  if (given === standing) return;
  await decide({ do: given === null ? "clear" : given ? "accept" : "reject", name });
  for (const row of rows) if (row.name === name) row.verdict = given;
  redraw();
  showCounts();
}

function goToUnreviewed() {
  select(grid.items.find(GROUPS.open) ?? grid.row, grid.column);
}

function setPanel(open) {
  $("#panel").hidden = !open;
  if (grid.row) select(grid.row, grid.column);
  grid.onCursor();
}

// What the buttons in a row and in the panel do to the cursor's row.
const ROW_ACTIONS = {
  accept: () => judge(true, false),
  reject: () => judge(false, false),
  edit: () => editCell(grid.row, grid.column),
  merge: () => mergeRow(grid.row, rows),
};
const onRow = (action) => () => grid.row && attempt(action);
const undo = () => session.state.review.decisions && attempt(() => decide({ do: "undo" }));
const help = () => openDialog("#help-dialog");

const MOVES = {
  arrowdown: () => moveRows(1),
  arrowup: () => moveRows(-1),
  j: () => moveRows(1),
  k: () => moveRows(-1),
  arrowleft: () => moveColumns(-1),
  arrowright: () => moveColumns(1),
  pagedown: () => moveRows(pageRows()),
  pageup: () => moveRows(-pageRows()),
  home: () => moveRows(-Infinity),
  end: () => moveRows(Infinity),
  g: goToCutoff,
  n: goToUnreviewed,
};
const COMMANDS = {
  a: onRow(() => judge(true, true)),
  r: onRow(() => judge(false, true)),
  backspace: onRow(() => judge(null, false)),
  e: onRow(ROW_ACTIONS.edit),
  m: onRow(ROW_ACTIONS.merge),
  c: () => addColumn(rows),
  u: undo,
  enter: () => setPanel(true),
  escape: () => setPanel(false),
  "/": () => $("#filter").select(),
  "?": help,
};

document.addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
  const key = event.key?.toLowerCase();
  if ($("#results").hidden || $("dialog[open]") || event.isComposing) return;
  if (target === $("#filter")) {
    if (["enter", "arrowdown", "escape"].includes(key)) $("#table").focus();
    return;
  }
  // Other controls keep the keys that work them.
  if (key === "enter" ? target.closest("button, a, summary") : target.type === "radio" && /arrow(left|right)/.test(key)) return;
  const action = ctrlKey || metaKey || altKey ? key === "z" && !altKey && !shiftKey && undo : MOVES[key] ?? COMMANDS[key];
  if (!action) return;
  event.preventDefault();
  // A held key may move, but it must not judge rows that nobody has looked at.
  if (key in MOVES || !repeat) action();
  if (key in MOVES) $("#table").focus({ preventScroll: true });
});

grid.onCursor = () => {
  const { row, column } = grid;
  showEvidence(row, column, (value) => attempt(() => decide({ do: "correct", name: row.name, column: column.attribute, values: [value] })));
};
grid.onClick = (action, double) => {
  if (action) {
    if (!double) attempt(ROW_ACTIONS[action]);
  } else if (double) attempt(ROW_ACTIONS.edit);
  else setPanel(true);
};
grid.onSort = (column) => {
  const again = sort?.column.id === column.id;
  sort = column.id === "rank" || (again && sort.direction < 0) ? null : { column, direction: again ? -1 : 1 };
  setColumns(grid.columns, sort);
  showRows(false);
  $("#table").focus({ preventScroll: true });
};

$("#panel footer").addEventListener("click", ({ target }) => {
  const action = target.closest("button")?.dataset.action;
  if (action) attempt(ROW_ACTIONS[action]);
});
$("#filter").addEventListener("input", () => showRows(false));
$("#show").addEventListener("change", () => showRows(false));
$("#close-panel").addEventListener("click", () => setPanel(false));
$("#undo").addEventListener("click", undo);
$("#add-column").addEventListener("click", COMMANDS.c);
$("#open-help").addEventListener("click", help);
$("#open-export").addEventListener("click", () => exportRows(rows, grid.cutoff));
$("#stop").addEventListener("click", () => attempt(() => send("cancel", {})));
$("#retry").addEventListener("click", () => attempt(() => send("rerank", {})));
