// The dialogs that correct a cell, merge two rows, and add and manage columns.

import { confirmFirst, openDialog } from "./dialog.js";
import { $, h, say } from "./dom.js";
import { decide, session } from "./session.js";
import { fold } from "./view.js";

const CHOICES = 50;

// Each opens without waiting for the server: until it does, typed letters would act as commands.

export function editCell(row, { attribute, value }) {
  $("#edit-title").textContent = attribute ? row.name : `Rename “${row.name}”`;
  $("#edit-label").textContent = attribute ?? "Name";
  $("#edit-hint").textContent = attribute
    ? "Shift+Enter starts another value. Save it empty to blank the cell."
    : "The old name is kept as another spelling.";
  const { text } = openDialog("#edit-dialog", () => (attribute
    ? decide({ do: "correct", name: row.key, column: attribute, values: text.value.split("\n") })
    : rename(row, text.value.replace(/\s+/g, " "))));
  text.value = value(row) ?? "";
  text.required = !attribute;
  text.select();
}

/** The server refuses a name that another row has, and the reviewer is then asked what was meant. */
async function rename(row, to) {
  const decision = { do: "rename", name: row.key, to };
  try {
    await decide(decision);
  } catch (error) {
    const { taken } = error;
    if (!taken) throw error;
    if (taken.rejected) {
      const text = `If they are one thing, “${row.name}” takes its name and evidence. It keeps its own values, and stays in the table.`;
      confirmFirst({ title: `You rejected a row called “${taken.name}”`, text, button: "Take the name" }, () => decide(decision, true));
    } else {
      const text = `If they are one thing, merge “${row.name}” into it. “${taken.name}” keeps its own values, and gains the spellings and evidence.`;
      confirmFirst({ title: `“${taken.name}” is another row`, text, button: "Merge" }, () => decide({ do: "merge", name: row.key, to: taken.key }));
    }
  }
}

export function mergeRow(row, rows) {
  $("#merge-title").textContent = `Merge “${row.name}” into…`;
  const { search, target } = openDialog("#merge-dialog", () => decide({ do: "merge", name: row.key, to: target.value }));
  const others = likeliestFirst(row, rows);
  search.value = "";
  search.oninput = () => {
    const typed = fold(search.value.trim());
    const matches = others.filter(({ folded }) => folded.includes(typed)).slice(0, CHOICES);
    target.replaceChildren(...matches.map(({ name, key }) => new Option(name, key)));
    target.selectedIndex = 0;
  };
  search.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    target.selectedIndex = Math.max(0, Math.min(target.selectedIndex + step, target.length - 1));
  };
  search.oninput();
}

/** The other rows, led by those that share most words and cells with `row`. */
function likeliestFirst(row, rows) {
  const words = fold(row.name).split(/[^\p{L}\p{N}]+/u).filter((word) => word.length > 2);
  const others = rows.filter((other) => other !== row && other.verdict !== false).map(({ name, key, cells }) => {
    const folded = fold(name);
    const sharedCells = cells.filter((cell, at) => cell && cell === row.cells[at]).length;
    return { name, key, folded, similarity: 2 * words.filter((word) => folded.includes(word)).length + sharedCells };
  });
  return others.sort((a, b) => b.similarity - a.similarity);
}

export function addColumn(rows) {
  const names = rows.filter((row) => row.verdict !== false).map((row) => row.name);
  const rowNamed = ({ value }) => {
    const name = names.find((candidate) => fold(candidate) === fold(value.trim()));
    if (!name) throw new Error(`No row is called “${value}”. Pick one from the table.`);
    return name;
  };
  const fields = openDialog("#column-dialog", ({ column, name1, value1, name2, value2 }) => decide({
    do: "column",
    column: column.value,
    examples: { [rowNamed(name1)]: value1.value, [rowNamed(name2)]: value2.value },
  }));
  fields.column.form.reset();
  [fields.name1.value = "", fields.name2.value = ""] = names;
  $("#row-names").replaceChildren(...names.slice(0, 20 * CHOICES).map((name) => new Option(name, name)));
}

export function manageColumns() {
  const { columns, columnStates } = session.table;
  const removed = Object.keys(columnStates).filter((column) => columnStates[column] === "remove");
  const states = { reset: "Show", keep: "Keep", hide: "Hide", remove: "Remove" };
  const choose = (column, state) => decide({ do: state, column }).catch((error) => say($("#columns-dialog .message"), error.message));
  const drawColumn = (column, at) => h("div", { className: "column-state" },
    h("bdi", {}, column),
    h("div", { className: "segments", role: "radiogroup", ariaLabel: column }, Object.entries(states).map(([state, label]) => h("label", {},
      h("input", { type: "radio", name: `column${at}`, checked: state === (columnStates[column] ?? "reset"), onchange: () => choose(column, state) }),
      h("span", {}, label)))));
  const drawn = [...columns, ...removed].map(drawColumn);
  $("#column-states").replaceChildren(...(drawn.length ? drawn : ["The table has no columns but the names. Add one."]));
  openDialog("#columns-dialog");
}

$("#edit-dialog textarea").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
