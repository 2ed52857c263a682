// The query form, and the list of reviews under it.

import { call } from "./api.js";
import { $, chip, count, h, say } from "./dom.js";
import { readExamples, setExamples } from "./examples.js";
import { send } from "./session.js";

const BLANK = { seeds: [], about: "", category: "", wiki: "", source: "web" };
const form = $("#query");
const fields = form.elements;
let setup;
let continued = null; // the review whose decisions the query keeps
let onSent;

export function setUpForm(serverSetup, sent) {
  setup = serverSetup;
  onSent = sent;
  const given = setup.sources.length > 0;
  $("#choose-source").hidden = given;
  $("#given-sources").hidden = !given;
  $("#given-sources .chips").replaceChildren(...setup.sources.map((name) => chip(name)));
  $("#wiki-label").textContent = setup.wiki ? "Wiki" : "Language";
  fields.wiki.disabled = Boolean(setup.wiki);
}

export function fillForm({ query = BLANK, file = null } = {}, error = "") {
  continued = file;
  $("#ask-title").textContent = file ? "Edit the query" : "Name a few things. Get the rest.";
  $("#ask-lead").textContent = file
    ? `The decisions in ${file} are kept.`
    : "suchas finds the whole set and returns a ranked table, with a source for every cell.";
  setExamples(query.seeds);
  fields.kind.value = query.category ? "category" : "examples";
  fields.about.value = query.about;
  fields.category.value = query.category;
  // Names from the user's own sources or wiki may be private, so no outside service is preselected for them.
  const own = query.source === "given" || (query.category && !query.wiki);
  fields.wiki.value = setup.wiki || query.wiki || (own ? "" : "en");
  for (const choice of fields.source) choice.checked = choice.value === query.source;
  $("#try-demo").hidden = Boolean(file) || setup.sources.length > 0;
  showKind();
  say($("#ask-error"), error);
  listReviews();
}

function showKind() {
  $("#by-examples").hidden = fields.kind.value !== "examples";
  $("#by-category").hidden = fields.kind.value !== "category";
}

function readQuery() {
  const source = setup.sources.length ? "given" : fields.source.value;
  if (!source) throw new Error("Choose where to look. The web sends this review’s examples and accepted rows to a search provider.");
  if (fields.kind.value === "examples") {
    const seeds = readExamples();
    if (seeds.length < 2) throw new Error("Type at least two examples, one to a row. One alone does not show what the set is.");
    return { seeds, about: fields.about.value, source };
  }
  if (!fields.category.value.trim()) throw new Error("Type the title of a category, such as Fields Medalists.");
  if (!fields.wiki.value.trim()) throw new Error("Type a Wikipedia’s language code, such as en. The table’s names are looked up there.");
  return { category: fields.category.value, wiki: setup.wiki ? "" : fields.wiki.value.toLowerCase(), source };
}

async function start(request) {
  try {
    await request();
    onSent();
  } catch (error) {
    say($("#ask-error"), error.message);
  }
}

async function listReviews() {
  const reviews = await call("reviews");
  const item = ({ file, title, decisions }) => h("li", {}, h(
    "button",
    { onclick: () => start(() => send("open", { review: file })) },
    title,
    h("span", { className: "hint" }, `${count(decisions, "decision")} · ${file}`),
  ));
  $("#earlier").hidden = !reviews.length;
  $("#earlier ul").replaceChildren(...reviews.map(item));
}

form.addEventListener("change", showKind);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start(() => send("query", { query: readQuery(), review: continued }));
});
$("#try-demo").addEventListener("click", () => start(() => send("query", { query: setup.demo, review: null })));
