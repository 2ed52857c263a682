// The query form. What is typed in it is kept for as long as the tab is open, so that a reload loses nothing.

import { call } from "./api.js";
import { $, say } from "./dom.js";
import { readExamples, readFile, rowsOf, setCells, setDoubts, typedCells } from "./examples.js";
import { setUpExport } from "./export.js";
import { send, session } from "./session.js";

const STORED = "suchas-form";
const TEXTS = ["kind", "about", "category", "wiki", "source"];
const WORDING = {
  examples: ["Find the rest", "Two names are enough. Or paste rows, or drop a file here."],
  fill: ["Fill in the blanks", "Head each column that you want. Paste your rows, or drop a file here."],
  category: ["Find the rest", ""],
};
const element = $("#query");
const fields = element.elements;

/** `edited` describes the review whose decisions the query keeps. `isSent` holds until the run ends. */
export const form = { isOpen: false, isSent: false, edited: null, onToggle() {} };
let setup;

export async function restoreForm() {
  await loadSetup();
  const { typed = blank(), ...state } = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
  Object.assign(form, state);
  fill(typed);
}

async function loadSetup() {
  setup = await call("setup");
  setUpExport(setup.formats);
}

const blank = () => ({ cells: rowsOf([]), kind: "examples", about: "", category: "", wiki: "en", source: setup.sources ? "given" : "web" });
const typed = () => ({ cells: typedCells(), ...Object.fromEntries(TEXTS.map((name) => [name, fields[name].disabled ? "" : fields[name].value])) });

export function newQuery() {
  open(null, blank());
}

export async function editQuery() {
  const { query, ...saved } = await call("query");
  // Names from the user's own sources or wiki may be private, so no outside service is preselected for them.
  const isOwn = query.source === "given";
  open({ file: session.state.review.file, source: query.source, language: query.wiki, ...saved }, {
    cells: rowsOf(query.seeds, query.heading),
    kind: query.category ? "category" : query.fill ? "fill" : "examples",
    about: query.about,
    category: query.category,
    wiki: query.wiki || (isOwn || query.category ? "" : "en"),
    source: isOwn && saved.sources && !saved.areGiven ? "saved" : query.source,
  });
  setDoubts(session.table.doubts);
}

function open(edited, values) {
  Object.assign(form, { isOpen: true, isSent: false, edited });
  fill(values);
  setDoubts([]);
  store();
  form.onToggle();
}

export function closeForm() {
  Object.assign(form, { isOpen: false, isSent: false, edited: null });
  fill(blank());
  sessionStorage.removeItem(STORED);
  form.onToggle();
}

/** Follow a run that the form started: the form closes if it gives a table, and says why if it does not. */
export function showOutcome() {
  const { draft, job, error, doubts, review } = session.state;
  if (form.edited && form.edited.file !== review?.file) {
    form.edited = null;
    fill(typed());
  }
  if (draft && !job) {
    form.isSent = false;
    say($("#ask-error"), error);
    setDoubts(doubts);
  } else if (form.isSent && !draft) closeForm();
}

function fill({ cells, source, ...texts }) {
  const { edited } = form;
  $("#ask-title").textContent = edited ? "Edit the query" : "Name a few things. Get the rest.";
  $("#ask-lead").textContent = edited
    ? `Your decisions in ${edited.file} are kept, and so is every row that you accepted or corrected.`
    : "suchas finds the whole set and returns a ranked table, with a source for every cell.";
  setCells(cells);
  for (const [name, text] of Object.entries(texts)) fields[name].value = text;
  const ownWiki = edited?.wiki || (edited?.language ? "" : setup.wiki);
  fields.wiki.disabled = Boolean(ownWiki);
  fields.wiki.value = ownWiki || fields.wiki.value;
  $("#wiki-label").textContent = ownWiki ? "Wiki" : "Language";
  showSources(source);
  $("#try-demo").hidden = Boolean(edited || setup.sources);
  $("#start-over").hidden = !edited;
  showKind();
  say($("#ask-error"), "");
}

/** Started on the user's own sources, the app offers no others but those that the edited review already has. */
function showSources(chosen) {
  const { edited } = form;
  const labels = { saved: edited && !edited.areGiven && edited.sources, given: setup.sources };
  for (const choice of fields.source) {
    const label = choice.parentElement;
    label.hidden = choice.value in labels ? !labels[choice.value] : Boolean(setup.sources) && edited?.source !== choice.value;
    choice.checked = choice.value === chosen && !label.hidden;
    label.querySelector("i")?.replaceChildren(labels[choice.value] || "");
  }
}

function showKind() {
  const kind = fields.kind.value;
  $("#by-examples").hidden = kind === "category";
  $("#by-category").hidden = kind !== "category";
  [$("#run-query").textContent, $("#grid-hint").textContent] = WORDING[kind];
}

function store() {
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ ...form, typed: typed() }));
  } catch {
    sessionStorage.removeItem(STORED); // more rows than the browser will keep; they came from a file
  }
}

function readQuery() {
  const [kind, source] = [fields.kind.value, fields.source.value];
  if (!source) throw new Error("Choose where to look. The web sends your examples and accepted rows to a search provider.");
  if (kind === "category") {
    if (!fields.category.value.trim()) throw new Error("Type the title of a category, such as Fields Medalists.");
    if (!fields.wiki.value.trim()) throw new Error("Type a Wikipedia’s language code, such as en. The table’s names are looked up there.");
    return { category: fields.category.value, wiki: fields.wiki.disabled ? "" : fields.wiki.value.toLowerCase(), source };
  }
  const seeds = readExamples();
  if (kind === "examples" && seeds.length < 2) throw new Error("Type at least two examples, one to a row. One alone does not show what the set is.");
  if (kind === "fill" && !Object.keys(seeds[0]?.attributes ?? {}).length) throw new Error("Type your names, one to a row, and a heading for each column to fill in.");
  return { seeds, about: fields.about.value, source, ...(kind === "fill" && { fill: true, heading: typedCells()[0][0] }) };
}

async function showingErrors(action) {
  try {
    await action();
  } catch (error) {
    say($("#ask-error"), error.message);
  }
}

const run = (query, review) => showingErrors(async () => {
  say($("#ask-error"), "");
  await send("query", { query: query(), review });
  form.isSent = true;
  store();
  showOutcome();
});

element.addEventListener("input", () => {
  form.isOpen = true;
  showKind();
  say($("#ask-error"), "");
  store();
});
element.addEventListener("submit", (event) => {
  event.preventDefault();
  run(readQuery, form.edited?.file ?? null);
});
$("#try-demo").addEventListener("click", () => run(() => setup.demo, null));

function takeFile(file) {
  if (fields.kind.value === "category") fields.kind.value = "examples";
  if (file) showingErrors(() => readFile(file));
}

$("#pick-file").addEventListener("click", () => $("#seed-file").click());
$("#seed-file").addEventListener("change", ({ target }) => {
  takeFile(target.files[0]);
  target.value = "";
});
// On every screen, or the browser would leave the app to show the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("dropping", type === "dragover");
    if (type !== "drop" || !$("#working").hidden) return;
    if ($("#ask").hidden) newQuery();
    takeFile(event.dataTransfer.files[0]);
  });
}

// A restarted server may have other sources.
document.addEventListener("reconnect", async () => {
  await loadSetup();
  fill(form.isOpen ? typed() : blank());
});
