// The page's copy of the server's state. Requests go one at a time, so that decisions are saved in the order made.

import { call } from "./api.js";

const BUSY_POLL_MS = 60;
const IDLE_POLL_MS = 2000;

export const session = { state: null, table: null, onState() {}, onTable() {} };

let queue = Promise.resolve();
let timer;

/** Send a request that answers with the state, and bring the page up to date with it. */
export function send(path, body) {
  const done = queue.then(() => call(path, body)).then(adopt);
  queue = done.catch(() => {}).then(schedulePoll);
  return done;
}

export function decide(decision) {
  return send("decisions", { review: session.state.review.file, decision });
}

/** Wait until no ranking is under way. */
export async function settled() {
  await queue;
  while (session.state.job) {
    await new Promise((resolve) => setTimeout(resolve, BUSY_POLL_MS));
    await send("state");
  }
}

async function adopt(state) {
  const stale = state.review && state.review.revision !== session.state?.review?.revision;
  if (stale) session.table = await call("table");
  const changed = JSON.stringify(state) !== JSON.stringify(session.state);
  const before = session.state;
  session.state = state;
  if (changed) session.onState();
  if (stale) session.onTable(before?.review?.file !== state.review.file);
}

function schedulePoll() {
  clearTimeout(timer);
  // A failed poll needs no message of its own: api.js shows that the server is away.
  timer = setTimeout(() => send("state").catch(() => {}), session.state?.job ? BUSY_POLL_MS : IDLE_POLL_MS);
}
