import { $, say } from "./dom.js";

/** Open a dialog. It closes once `submit(fields)` succeeds, and shows the message if that throws. */
export function openDialog(selector, submit) {
  const dialog = $(selector);
  const form = dialog.firstElementChild;
  const message = form.querySelector(".message");
  if (message) say(message, "");
  form.oninput = () => message && say(message, "");
  form.querySelector("[data-close]").onclick = () => dialog.close();
  dialog.onclose = () => $("#table").focus({ preventScroll: true });
  form.onsubmit = async (event) => {
    event.preventDefault();
    const button = form.querySelector(".primary");
    if (!button || button.disabled) return;
    button.disabled = true;
    try {
      await submit(form.elements);
      dialog.close();
    } catch (error) {
      say(message, error.message);
    }
    button.disabled = false;
  };
  dialog.showModal();
  return form.elements;
}

/** Ask before `action`. The focus starts on Cancel, so that a stray Enter does no harm. */
export function confirmFirst({ title, text, button }, action) {
  $("#confirm-title").textContent = title;
  $("#confirm-text").textContent = text;
  $("#confirm-dialog .primary").textContent = button;
  openDialog("#confirm-dialog", action);
}
