import { $ } from "./dom.js";

/** A failure throws an Error whose message is for the user, with any details that the server gave. */
async function reach(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  const isBack = response && !$("#offline").hidden;
  $("#offline").hidden = response !== null;
  if (isBack) document.dispatchEvent(new Event("reconnect"));
  if (!response) throw new Error("suchas is not answering, so that was not done.");
  if (response.ok) return response;
  const { error, ...details } = await response.json();
  throw Object.assign(new Error(error), details);
}

/** GET `path`, or POST `body` to it. With `keepalive`, the request outlives the page. */
export function request(path, body, keepalive = false) {
  return reach(path, body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), keepalive });
}

export const call = async (path, body) => (await request(path, body)).json();
export const upload = async (path, name, body) => (await reach(`${path}?${new URLSearchParams({ name })}`, { method: "POST", body })).json();
