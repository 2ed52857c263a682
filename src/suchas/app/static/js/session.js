// The page's copy of the server's state. Requests go one at a time, so that decisions are saved in the order made.

import { call } from "./api.js";

const BUSY_POLL_MS = 150;
const IDLE_POLL_MS = 2000;
const VERDICTS = ["accept", "reject", "clear"];

export const session = { state: null, table: null, onState() {}, onTable() {} };

let queue = Promise.resolve();
let unsaved = 0;
let timer;

/** Send a request that answers with the state, and bring the page up to date with it. */
export function send(path, body) {
  const isVerdict = VERDICTS.includes(body?.decision?.do);
  const opening = session.table?.opening;
  // `review: true` means the review on show. Its file's name is read last, as an earlier request may find it renamed.
  const withFile = () => {
    if (body?.review !== true) return body;
    if (opening !== session.table.opening) throw new Error("Another window opened a review, so that was not done.");
    return { ...body, review: session.state.review?.file };
  };
  const done = queue.then(() => call(path, withFile())).then((state) => adopt(state, isVerdict));
  queue = done.catch(() => {}).then(schedulePoll);
  return done;
}

export function decide(decision, confirmed = false) {
  unsaved++;
  return send("decisions", { review: true, decision, confirmed }).finally(() => unsaved--);
}

/** Wait until every request made so far is answered. */
export const saved = () => queue;

async function adopt(state, isVerdict) {
  const earlier = session.table;
  // The page draws its own verdicts, and so need not fetch every row for one.
  if (isVerdict && state.review?.beforeVerdict === earlier?.revision) earlier.revision = state.review.revision;
  const stale = state.review && state.review.revision !== earlier?.revision;
  if (stale) session.table = await call("table");
  const changed = JSON.stringify(state) !== JSON.stringify(session.state);
  session.state = state;
  if (changed) session.onState();
  if (stale) session.onTable(earlier);
}

function schedulePoll() {
  clearTimeout(timer);
  // A failed poll needs no message of its own: api.js shows that the server is away.
  timer = setTimeout(() => send("state").catch(() => {}), session.state?.job ? BUSY_POLL_MS : IDLE_POLL_MS);
}

window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
