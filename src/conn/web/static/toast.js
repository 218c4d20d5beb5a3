// Short messages at the foot of the page.

import { byId, h } from "./dom.js";

const TOAST_MS = 5000;
const WARNING_MS = 20000;
const WARNINGS_SHOWN = 3;

const toasts = byId("toast");

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** It takes the place of the last one. `what` is a string, or the children of a paragraph. */
export function toast(what, why) {
  toasts.querySelector("div:not(.missed)")?.remove();
  show("div", what, why, TOAST_MS);
}

/** Something did not happen as the person meant. This stays longer, and no toast replaces it. */
export function warn(what, why) {
  [...toasts.querySelectorAll(".missed")].at(-WARNINGS_SHOWN)?.remove();
  show("div.missed", what, why, WARNING_MS);
}

function show(selector, what, why, milliseconds) {
  const first = typeof what === "string" ? capitalised(what) : what;
  const element = h(selector, h("p", first), why && h("p.why", capitalised(why)));
  toasts.append(element);
  setTimeout(() => element.remove(), milliseconds);
}
