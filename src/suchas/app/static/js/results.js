// The results screen: which rows are on show, and where the reviewer is among them.

import { request } from "./api.js";
import { columnsOf } from "./columns.js";
import { $, count, number } from "./dom.js";
import { centreOn, goToCutoff, grid, redraw, select, selectedRows, setColumns, setItems } from "./grid.js";
import { attempt, clearRefusal, showMessages, showNotes } from "./notices.js";
import { showEvidence } from "./panel.js";
import { showRanking } from "./ranking.js";
import { decide, send, session } from "./session.js";
import { CUTOFF, GROUPS, arrange, holdStill, inSet, unpack } from "./view.js";

const SAVE_VIEW_MS = 400;
const NOTHING_TO_SHOW = {
  all: ["No rows", "Edit the query and try other examples."],
  open: ["Nothing left to review", "Every row has a verdict. Export the table when you are ready."],
  accepted: ["Nothing accepted yet", "Accept a row to make it an example for the next ranking."],
  rejected: ["Nothing rejected", "Reject a row that does not belong. Rows like it sink in the next ranking."],
};

export let rows = [];
let sort = null;
let viewTimer = null;

/** Show the session's table. Unless it has a new ranking, every row and column stays where it was in `earlier`. */
export function showTable(earlier) {
  const { table } = session;
  const [isOpening, isReranked] = [table.opening !== earlier?.opening, table.ranking !== earlier?.ranking];
  const before = rows;
  rows = unpack(table);
  grid.cutoff = table.cutoff;
  if (table.cutoff === null) for (const row of rows) row.seed = false; // the user's own rows are all to be reviewed
  const columns = columnsOf(table, rows, isReranked ? [] : grid.columns);
  if (isOpening) restoreView(table.view, columns);
  else {
    setSort(sortText(), columns);
    showItems(isReranked ? arranged() : holdStill(grid.items, before, rows), true);
  }
  if (isOpening) $("#notes").open = table.cutoff === null || !rows.some(GROUPS.open);
  showNotes(table);
  showCounts();
}

function restoreView(view, columns) {
  $("#filter").value = view.filter;
  $(`#show [value=${view.tab in GROUPS ? view.tab : "all"}]`).checked = $("#panel").hidden = true;
  grid.column = columns.find(({ id, selectable }) => selectable && id === view.column);
  setSort(view.sort, columns);
  showItems(arranged(), false);
  const row = grid.items.find(({ id }) => id === view.row);
  if (row) centreOn(row);
  else goToUnreviewed();
  clearRefusal();
}

const sortText = () => (sort ? `${sort.direction < 0 ? "-" : "+"}${sort.column.id}` : "");

function setSort(text, columns = grid.columns) {
  const column = columns.find(({ id, value }) => value && id === text.slice(1));
  sort = column ? { column, direction: text[0] === "-" ? -1 : 1 } : null;
  setColumns(columns, sort);
}

const arranged = () => arrange(rows, { group: $("#show :checked").value, filter: $("#filter").value, sort }, grid.cutoff);

function showItems(items, keepPlace) {
  setItems(items, keepPlace);
  const filter = $("#filter").value;
  const [heading, advice] = filter.trim()
    ? [`No rows match “${filter}”`, "Shorten the filter, or look in another tab."]
    : NOTHING_TO_SHOW[$("#show :checked").value];
  $("#empty").hidden = items.length > 0;
  $("#empty h2").textContent = heading;
  $("#empty p").textContent = advice;
}

function showCounts() {
  for (const input of document.querySelectorAll("#show input")) {
    input.nextElementSibling.lastElementChild.textContent = number(rows.filter(GROUPS[input.value]).length);
  }
  showStatus();
}

export function showStatus() {
  const { review } = session.state;
  if (!review) return;
  const members = count(rows.filter((row) => inSet(row, grid.cutoff)).length, "row");
  const summary = `${members}${grid.cutoff === null ? "" : " in the set"} · ${count(session.table.sources, "source")}`;
  const selected = grid.anchor ? selectedRows().length : 0;
  $("#title").textContent = review.title;
  $("#saved").textContent = `${review.decisions ? `${count(review.decisions, "decision")} saved` : "Saved"} to ${review.file}`;
  $("#status").textContent = selected > 1 ? `${count(selected, "row")} selected` : [review.last, summary].filter(Boolean).join(" · ");
  $("#range").hidden = selected < 2;
  $("#undo").disabled = !review.decisions;
  showRanking();
  showMessages();
}

/** Give `chosen` a verdict. It is drawn at once, and drawn back if it cannot be saved. */
export async function judge(chosen, verdict) {
  const standing = new Map(chosen.filter((row) => row.verdict !== verdict).map((row) => [row.key, row.verdict]));
  if (!standing.size) return;
  const draw = (verdictOf) => {
    for (const row of rows) if (standing.has(row.key)) row.verdict = verdictOf(row);
    redraw((item) => standing.has(item.key));
    showCounts();
  };
  const [names, drawnOn] = [[...standing.keys()], rows];
  draw(() => verdict);
  try {
    await decide({ do: verdict === null ? "clear" : verdict ? "accept" : "reject", ...(names.length > 1 ? { names } : { name: names[0] }) });
  } catch (error) {
    draw((row) => standing.get(row.key));
    throw error;
  }
  if (rows !== drawnOn) draw(() => verdict); // an earlier request fetched the rows anew
}

export function goToUnreviewed() {
  select(grid.items.find(GROUPS.open) ?? grid.row, grid.column);
}

/** The cut-off has a place only in rank order, so whatever hides it is switched off. */
export function showCutoff() {
  if (grid.cutoff === null) return;
  if (!grid.items.includes(CUTOFF)) {
    setSort("");
    if (!arranged().includes(CUTOFF)) {
      $("#filter").value = "";
      $("#show input").checked = true;
    }
    showItems(arranged(), false);
  }
  goToCutoff();
}

export function clearFilter() {
  if (!$("#filter").value) return;
  $("#filter").value = "";
  showItems(arranged(), true);
  if (grid.row) select(grid.row, grid.column);
}

function currentView() {
  return { row: grid.row?.id ?? "", column: grid.column.id, sort: sortText(), tab: $("#show :checked").value, filter: $("#filter").value };
}

/** Losing the reviewer's place is not worth a message, so a failure to save it is passed over. */
function saveViewSoon() {
  const [{ opening }, file] = [session.table, session.state.review?.file];
  clearTimeout(viewTimer);
  viewTimer = setTimeout(() => {
    viewTimer = null;
    // The state names a new review before its table has come.
    const isSame = opening === session.table.opening && file === session.state.review?.file;
    if (isSame) send("view", { review: true, opening, view: currentView() }).catch(() => {});
  }, SAVE_VIEW_MS);
}

window.addEventListener("pagehide", () => {
  if (viewTimer && session.state.review) request("view", { review: session.state.review.file, opening: session.table.opening, view: currentView() }, true).catch(() => {});
});

grid.onCursor = () => {
  showEvidence(grid.row, grid.column, (decision) => attempt(() => decide(decision)));
  showStatus();
  saveViewSoon();
};
grid.onSort = ({ id }) => {
  setSort(id === "rank" || sortText() === `-${id}` ? "" : `${sortText() === `+${id}` ? "-" : "+"}${id}`);
  showItems(arranged(), false);
  $("#table").focus({ preventScroll: true });
};

$("#filter").addEventListener("input", () => showItems(arranged(), false));
$("#show").addEventListener("change", () => showItems(arranged(), false));
