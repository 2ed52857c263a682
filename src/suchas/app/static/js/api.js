import { $ } from "./dom.js";

/** GET `path`, or POST `body` to it. A failure throws an Error whose message is for the user. */
export async function request(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, options).catch(() => null);
  $("#offline").hidden = response !== null;
  if (!response) throw new Error("suchas is not answering, so that was not done.");
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const call = async (path, body) => (await request(path, body)).json();
