// What the results screen says around the table: doubtful examples, the run's notes, notices and errors.

import { call } from "./api.js";
import { $, h, number } from "./dom.js";
import { send, session } from "./session.js";

const DOUBTS_SHOWN = 4;
let refusal = ""; // why the last action was not done

/** Do `action`, and show its error until the next one succeeds. */
export async function attempt(action) {
  try {
    await action();
    refusal = "";
  } catch (error) {
    refusal = error.message;
  }
  showMessages();
}

export function clearRefusal() {
  refusal = "";
  showMessages();
}

export function showMessages() {
  const { review, error } = session.state ?? {};
  for (const [banner, text] of [["#notice", review?.notice], ["#run-error", refusal || (error && `The table is as you left it. ${error}`)]]) {
    $(banner).hidden = !text;
    $(`${banner} span`).textContent = text ?? "";
  }
}

export function drawDoubt({ name, why, suggestion }, useSuggestion) {
  const button = h("button", { type: "button", className: "link", onclick: useSuggestion }, suggestion);
  return [`“${name}” ${why}`, ...(suggestion ? [" Did you mean ", button, "?"] : [])];
}

export function showNotes({ doubts, notes: [first, ...rest] }) {
  const shown = doubts.toSorted((a, b) => !a.suggestion - !b.suggestion).slice(0, DOUBTS_SHOWN);
  const more = doubts.length - shown.length;
  $("#doubts").hidden = !doubts.length;
  $("#doubts").replaceChildren(
    ...shown.map((doubt) => h("li", {}, drawDoubt(doubt, () => attempt(() => respell(doubt))))),
    more ? h("li", {}, `${number(more)} more were not found. Edit query marks each one.`) : "",
  );
  $("#notes").hidden = !first;
  $("#notes summary").textContent = rest.length ? `${first} (+${rest.length} more)` : first;
  $("#notes ul").replaceChildren(...rest.map((note) => h("li", {}, note)));
}

async function respell({ name, suggestion }) {
  const { query } = await call("query");
  const seeds = query.seeds.map((seed) => (seed.name === name ? { ...seed, name: suggestion } : seed));
  await send("query", { review: true, query: { ...query, seeds, source: "saved" } });
}

for (const button of document.querySelectorAll("#notice button, #run-error button")) {
  button.addEventListener("click", () => attempt(() => send("dismiss", {})));
}
document.addEventListener("reconnect", clearRefusal);
