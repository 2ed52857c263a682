// What the keys and the buttons of the results screen do.

import { openDialog } from "./dialog.js";
import { $ } from "./dom.js";
import { addColumn, editCell, manageColumns, mergeRow } from "./edits.js";
import { exportRows } from "./export.js";
import { grid, moveColumns, moveRows, pageRows, select, selectedRows } from "./grid.js";
import { attempt } from "./notices.js";
import { applyRanking } from "./ranking.js";
import { clearFilter, goToUnreviewed, judge, rows, showCutoff } from "./results.js";
import { decide, saved, session } from "./session.js";

/** A key gives its verdict and moves on. */
function judgeAndAdvance(verdict) {
  const chosen = selectedRows();
  select(chosen.at(-1), grid.column);
  moveRows(1);
  return judge(chosen, verdict);
}

/** A button gives its verdict, or takes it back if every selected row has it. */
function toggle(verdict) {
  const chosen = selectedRows();
  return judge(chosen, chosen.every((row) => row.verdict === verdict) ? null : verdict);
}

function setPanel(open) {
  $("#panel").hidden = !open;
  if (grid.row) select(grid.row, grid.column);
  grid.onCursor();
}

const onRow = (action) => () => grid.row && attempt(action);
const ROW_ACTIONS = {
  accept: onRow(() => toggle(true)),
  reject: onRow(() => toggle(false)),
  edit: onRow(() => editCell(grid.row, grid.column)),
  merge: onRow(() => mergeRow(grid.row, rows)),
};
const undo = () => attempt(() => saved().then(() => session.state.review.decisions && decide({ do: "undo" })));
const help = () => openDialog("#help-dialog");

// Each is told whether Shift is down.
const MOVES = {
  arrowdown: (extend) => moveRows(1, extend),
  arrowup: (extend) => moveRows(-1, extend),
  j: (extend) => moveRows(1, extend),
  k: (extend) => moveRows(-1, extend),
  arrowleft: () => moveColumns(-1),
  arrowright: () => moveColumns(1),
  pagedown: (extend) => moveRows(pageRows(), extend),
  pageup: (extend) => moveRows(-pageRows(), extend),
  home: (extend) => moveRows(-Infinity, extend),
  end: (extend) => moveRows(Infinity, extend),
  g: showCutoff,
  n: goToUnreviewed,
};
const COMMANDS = {
  a: onRow(() => judgeAndAdvance(true)),
  r: onRow(() => judgeAndAdvance(false)),
  backspace: onRow(() => judge(selectedRows(), null)),
  p: applyRanking,
  e: ROW_ACTIONS.edit,
  m: ROW_ACTIONS.merge,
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
    if (key === "escape") clearFilter();
    if (["enter", "arrowdown", "escape"].includes(key)) $("#table").focus();
    return;
  }
  // Other controls keep the keys that work them.
  if (key === "enter" ? target.closest("button, a, summary") : target.type === "radio" && /arrow(left|right)/.test(key)) return;
  const action = ctrlKey || metaKey || altKey ? key === "z" && !altKey && !shiftKey && undo : MOVES[key] ?? COMMANDS[key];
  if (!action) return;
  event.preventDefault();
  // A held key may move, but it must not judge rows that nobody has looked at.
  if (key in MOVES || !repeat) action(shiftKey);
  if (key in MOVES) $("#table").focus({ preventScroll: true });
});

// The first click of two opens the evidence, which may then lie under the second.
let isAfterCellClick = false;
document.addEventListener("click", (event) => {
  if (isAfterCellClick && event.detail === 2 && event.target.closest("#panel")) {
    event.stopPropagation();
    ROW_ACTIONS.edit();
  }
  isAfterCellClick = Boolean(event.target.closest("#rows"));
}, { capture: true });

grid.onClick = (action, double) => {
  if (action) {
    if (!double) ROW_ACTIONS[action]();
  } else if (double) ROW_ACTIONS.edit();
  else setPanel(true);
};

for (const buttons of [$("#panel footer"), $("#range")]) {
  buttons.addEventListener("click", ({ target }) => ROW_ACTIONS[target.closest("button")?.dataset.action]?.());
}
$("#close-panel").addEventListener("click", () => setPanel(false));
$("#undo").addEventListener("click", undo);
$("#add-column").addEventListener("click", COMMANDS.c);
$("#open-columns").addEventListener("click", manageColumns);
$("#open-help").addEventListener("click", help);
$("#open-export").addEventListener("click", () => exportRows(rows, grid.cutoff));
