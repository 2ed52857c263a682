// The list of saved reviews, under the query form.

import { call } from "./api.js";
import { closeForm } from "./ask.js";
import { confirmFirst, openDialog } from "./dialog.js";
import { $, count, h, say } from "./dom.js";
import { send, session } from "./session.js";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export async function listReviews() {
  const reviews = await call("reviews").catch(() => []);
  $("#earlier").hidden = !reviews.length;
  $("#earlier ul").replaceChildren(...reviews.map(drawReview));
  const unopened = !session.state.review && reviews[0]?.error;
  say($("#unreadable"), unopened ? `Your last review could not be opened, and is unchanged. It is listed below. ${unopened}` : "");
}

function drawReview(review) {
  const { file, title, used, error, damaged } = review;
  const message = h("p", { className: "message error", role: "alert", hidden: !error }, error);
  const action = (label, onclick) => h("button", { className: "link", ariaLabel: `${label} ${title}`, onclick }, label);
  const recover = h("button", { className: "link", hidden: !damaged, onclick: () => open("recover") }, "Recover a copy");
  const open = (how) => send(how, { review: file }).then(closeForm, (failure) => {
    say(message, failure.message);
    recover.hidden = !failure.damaged;
  });
  const size = error ? [] : [review.rows ? count(review.rows, "row") : "no table yet", count(review.decisions, "decision")];
  return h("li", {},
    h("button", { className: "review", onclick: () => open("open") },
      h("b", {}, title),
      !error && h("span", {}, review.examples === title ? review.sources : `${review.examples} · ${review.sources}`),
      h("span", { className: "hint" }, [when.format(used * 1000), ...size, file].join(" · "))),
    h("div", { className: "buttons" }, recover, !error && action("Rename", () => rename(review)), action("Delete", () => remove(review))),
    message);
}

function rename({ file, title }) {
  const { text } = openDialog("#title-dialog", () => send("title", { review: file, title: text.value }).then(listReviews));
  text.value = title;
  text.select();
}

function remove({ file, title }) {
  const text = `${file} is deleted, with its table and your decisions. This cannot be undone.`;
  confirmFirst({ title: `Delete “${title}”?`, text, button: "Delete" }, () => send("delete", { review: file }).then(listReviews));
}

document.addEventListener("reconnect", listReviews);
