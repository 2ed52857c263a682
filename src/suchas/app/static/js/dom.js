// Text reaches the page only through text nodes, never as markup.

export const $ = (selector) => document.querySelector(selector);

/** Make an element. Properties with a hyphen are attributes; children that are false or null are left out. */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Show `text` in `element`, or hide the element if there is none. */
export function say(element, text) {
  element.textContent = text;
  element.hidden = !text;
  if (text) requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const chip = (text, tone = "") => h("span", { className: `chip ${tone}` }, text);
