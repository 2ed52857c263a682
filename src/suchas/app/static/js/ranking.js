// The bar under the table. It says what a new ranking would change, and nothing moves until that is applied.

import { call } from "./api.js";
import { openDialog } from "./dialog.js";
import { $, count, h, number } from "./dom.js";
import { attempt } from "./notices.js";
import { send, session } from "./session.js";

const BUTTONS = ["stop", "show-changes", "apply", "rerank", "ask-again"];

export function showRanking() {
  const { review, job, proposal } = session.state;
  const [text, ...buttons] = describe(session.state);
  $("#ranking-text").textContent = $("#ranking-text").title = text;
  $("#ranking").className = job ? "busy" : proposal ? "ready" : "";
  $("#ask-again").textContent = review.onWeb ? "Search the web again" : "Ask again";
  for (const id of BUTTONS) $(`#${id}`).hidden = !buttons.includes(id);
}

/** The bar's text, and then its buttons. */
function describe({ review, job, proposal, behind, atHand }) {
  const noun = session.table.cutoff === null ? "table" : "ranking";
  if (job) return [job.kind === "again" ? `Asking again: ${job.step}…` : `Working out the new ${noun}…`, "stop"];
  if (proposal) return [`The new ${noun} ${proposal}.`, "ask-again", "show-changes", "apply"];
  if (behind) return [`This ${noun} does not yet take in all your decisions. Source: ${review.sources}.`, "ask-again", atHand && "rerank"];
  return [`Source: ${review.sources}`, "ask-again"];
}

export const applyRanking = () => session.state.proposal && !session.state.job && attempt(() => send("apply", {}));

async function showChanges() {
  const changes = await call("changes");
  const list = (heading, { count: total, first }, draw) => total && h("section", { className: draw === String ? "names" : "" },
    h("h3", {}, heading(total)),
    h("ul", {}, first.map((each) => h("li", {}, draw(each))), total > first.length && h("li", {}, `… and ${number(total - first.length)} more`)));
  const cell = ([name, column, before, after]) => `${name}, ${column}: ${before || "blank"} → ${after || "blank"}`;
  const sections = [
    list((total) => `Adds ${count(total, "row")}`, changes.added, String),
    list((total) => `Removes ${count(total, "row")}`, changes.removed, String),
    list((total) => `Adds ${count(total, "column")}`, changes.added_columns, String),
    list((total) => `Removes ${count(total, "column")}`, changes.removed_columns, String),
    list((total) => `Changes ${count(total, "cell")}`, changes.cells, cell),
  ].filter(Boolean);
  $("#changes").replaceChildren(...(sections.length ? sections : ["The same rows are in the set, with the same cells. Only scores and order can differ."]));
  openDialog("#changes-dialog", () => send("apply", {}));
}

const onClick = (id, action) => $(`#${id}`).addEventListener("click", () => {
  $("#table").focus({ preventScroll: true });
  action();
});
onClick("apply", applyRanking);
onClick("show-changes", () => attempt(showChanges));
for (const [id, path] of [["stop", "cancel"], ["rerank", "rerank"], ["ask-again", "ask_again"]]) onClick(id, () => attempt(() => send(path, {})));
