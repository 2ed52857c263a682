// Chooses which of the three screens is shown: the query form, progress, or the results.

import { call } from "./api.js";
import { fillForm, setUpForm } from "./ask.js";
import { $, number } from "./dom.js";
import { setUpExport } from "./export.js";
import { showStatus, showTable } from "./results.js";
import { send, session } from "./session.js";

let composing = false; // the user has left a table for the form

function showScreen() {
  const { job, review, draft } = session.state;
  const screen = draft && job ? "working" : draft || composing || !review ? "ask" : "results";
  const entering = $(`#${screen}`).hidden;
  for (const part of document.querySelectorAll("[data-screen]")) part.hidden = part.dataset.screen !== screen;
  $("#back").hidden = !review;
  document.title = screen === "results" ? `${review.title} · suchas` : "suchas";
  if (screen === "working") showProgress(draft, job);
  if (screen === "results") showStatus();
  if (entering) $({ ask: "#examples tr + tr input", working: "#cancel", results: "#table" }[screen])?.focus();
}

function showProgress(draft, { step, done, total }) {
  $("#working-title").textContent = `Finding the rest of “${draft.title}”`;
  $("#working-step").textContent = total ? `${step} · ${number(done)} of ${number(total)}` : `${step}…`;
  if (total) $("#working-bar").value = done / total;
  else $("#working-bar").removeAttribute("value");
}

function compose(start) {
  composing = true;
  fillForm(start);
  showScreen();
}

session.onState = () => {
  const { draft, job, error } = session.state;
  if (draft && !job) fillForm(draft, error);
  showScreen();
};
session.onTable = showTable;

$("#new-query").addEventListener("click", () => compose());
$("#edit-query").addEventListener("click", () => compose(session.state.review));
$("#cancel").addEventListener("click", () => send("cancel", {}));
$("#back").addEventListener("click", async () => {
  if (session.state.draft) await send("discard", {});
  composing = false;
  showScreen();
});

const setup = await call("setup");
setUpExport(setup.formats);
setUpForm(setup, () => {
  composing = false;
  showScreen();
});
fillForm();
await send("state");
