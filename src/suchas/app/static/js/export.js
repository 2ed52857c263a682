// The export dialog. The server writes the file, with the code that the command uses.

import { request } from "./api.js";
import { openDialog } from "./dialog.js";
import { $, h, number } from "./dom.js";
import { session, saved } from "./session.js";
import { GROUPS, inSet } from "./view.js";

const form = $("#export-dialog form");
const OPTIONS = {
  spacy: ["label"],
  infobox: ["infobox"],
  quickstatements: ["properties", "instance_of", "label_language", "create"],
  mixnmatch: ["properties", "instance_of"],
};
const TEXTS = {
  label: ["Entity label", "Made from the topic if empty"],
  infobox: ["Template", "Infobox person"],
  instance_of: ["Wikidata class of the items", "Q5"],
  label_language: ["Language of the labels", "That of the wiki if empty"],
};
const typed = new Map(); // what was typed for each option, so that a second export need not ask again

export function setUpExport(formats) {
  form.elements.format.replaceChildren(...formats.map(({ id, title, ending }) => new Option(`${title} (${ending})`, id)));
}

export function exportRows(rows, cutoff) {
  const choices = [
    ["set", cutoff === null ? "Your rows" : "Above the cut-off, or accepted", (row) => inSet(row, cutoff)],
    ["accepted", "Examples and accepted rows", GROUPS.accepted],
    ["all", "All but the rejected", (row) => row.verdict !== false],
  ];
  const counts = Object.fromEntries(choices.map(([id, , test]) => [id, rows.filter(test).length]));
  const chosen = form.elements.rows.value || "set";
  form.elements.rows.replaceChildren(
    ...choices.map(([id, label]) => new Option(`${label} (${number(counts[id])})`, id, false, id === chosen)),
  );
  showOptions();
  openDialog("#export-dialog", () => download(counts));
}

function input(name, properties) {
  return h("input", { name, value: typed.get(name) ?? "", autocomplete: "off", oninput: ({ target }) => typed.set(name, target.value), ...properties });
}

function drawOption(name) {
  if (name === "create") {
    return h("label", { className: "check" }, h("input", { type: "checkbox", name }), "Write CREATE for rows that were checked and are missing");
  }
  if (name !== "properties") return h("label", { className: "field" }, TEXTS[name][0], input(name, { placeholder: TEXTS[name][1] }));
  const property = (column) => h("label", { className: "field" }, column, input(`property:${column}`, { placeholder: "P…" }));
  return h("div", { className: "stack" },
    h("p", { className: "hint" }, "Give a Wikidata property, such as P569, to each column that should be written."),
    h("div", { className: "pair even" }, session.table.columns.map(property)));
}

function showOptions() {
  $("#export-options").replaceChildren(...(OPTIONS[form.elements.format.value] ?? []).map(drawOption));
}

async function download(counts) {
  const given = [...new FormData(form)].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
  const properties = given.filter(([name]) => name.startsWith("property:")).map(([name, value]) => [name.replace("property:", ""), value]);
  const options = { ...Object.fromEntries(given), properties: Object.fromEntries(properties), create: form.elements.create?.checked };
  if (options.format === "quickstatements" && !properties.length && !options.create) {
    throw new Error("There is nothing to write yet. Give a column a property, or tick CREATE.");
  }
  await saved();
  const response = await request("export", { ...options, count: counts[options.rows], review: session.state.review.file });
  const link = h("a", { href: URL.createObjectURL(await response.blob()), download: fileName(response) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The last name in the header is the one that keeps letters beyond ASCII. */
const fileName = (response) => decodeURIComponent(response.headers.get("Content-Disposition").match(/([^"'=]+)"?$/)[1]);

form.elements.format.addEventListener("change", showOptions);
