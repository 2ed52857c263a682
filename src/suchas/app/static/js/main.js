// Chooses which of the three screens is shown: the query form, progress, or the results.

import { closeForm, editQuery, form, newQuery, restoreForm, showOutcome } from "./ask.js";
import { $, number } from "./dom.js";
import "./keys.js";
import { attempt } from "./notices.js";
import { showStatus, showTable } from "./results.js";
import { listReviews } from "./reviews.js";
import { send, session } from "./session.js";

function showScreen() {
  const { job, review, draft } = session.state;
  const screen = draft && job ? "working" : draft || form.isOpen || !review ? "ask" : "results";
  const entering = $(`#${screen}`).hidden;
  for (const part of document.querySelectorAll("[data-screen]")) part.hidden = part.dataset.screen !== screen;
  $("#back").hidden = !review;
  document.title = screen === "results" ? `${review.title} · suchas` : "suchas";
  if (screen === "working") showProgress(draft, job);
  if (screen === "results") showStatus();
  if (screen === "ask" && entering) listReviews();
  if (entering) $({ ask: "#examples tr + tr input", working: "#cancel", results: "#table" }[screen])?.focus();
}

function showProgress(draft, { step, done, total }) {
  $("#working-title").textContent = `${draft.fill ? "Filling in" : "Finding the rest of"} “${draft.title}”`;
  $("#working-step").textContent = total ? `${step} · ${number(done)} of ${number(total)}` : `${step}…`;
  if (total) $("#working-bar").value = done / total;
  else $("#working-bar").removeAttribute("value");
}

form.onToggle = showScreen;
session.onState = () => {
  showOutcome();
  showScreen();
};
session.onTable = showTable;

$("#new-query").addEventListener("click", newQuery);
$("#start-over").addEventListener("click", newQuery);
$("#edit-query").addEventListener("click", () => attempt(editQuery));
$("#open-reviews").addEventListener("click", async () => {
  newQuery();
  await listReviews();
  $("#earlier").scrollIntoView();
  $("#earlier button")?.focus();
});
$("#cancel").addEventListener("click", () => send("cancel", {}));
$("#back").addEventListener("click", async () => {
  if (session.state.draft) await send("discard", {});
  closeForm();
});

await restoreForm();
await send("state");
