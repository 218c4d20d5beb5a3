// A click must reach the button that it was meant for, and only once.

import { settings } from "./socket.js";
import { toast } from "./toast.js";

const { shown: SHOWN_MS } = settings.arming;
const CONTROLS = ".session button, .banner button";

/** When each control was first seen with its present words at its present place. */
let since = new Map();
let timer = null;

/** Where an element stands, whatever the scrolling. It is null for one that is not shown. */
export function placeOf(element) {
  const { left, top, height } = element.getBoundingClientRect();
  const scrolled = element.closest("main > section")?.scrollTop ?? 0;
  return height ? [left, top + scrolled, height].map(Math.round).join() : null;
}

/** Dim each control that has just appeared, moved or changed its words. */
export function settleControls() {
  const [now, before] = [performance.now(), since];
  let soonest = Infinity;
  since = new Map();
  for (const button of document.querySelectorAll(CONTROLS)) {
    const owner = button.closest("[data-session]").dataset.session;
    const look = JSON.stringify([owner, button.name, button.textContent, placeOf(button)]);
    since.set(look, before.get(look) ?? now);
    const wait = since.get(look) + SHOWN_MS - now;
    button.ariaDisabled = String(wait > 0);
    if (wait > 0) soonest = Math.min(soonest, wait);
  }
  clearTimeout(timer);
  if (soonest < Infinity) timer = setTimeout(settleControls, soonest + 1);
}

function onClick(event) {
  const button = event.target.closest("button");
  // The first click of a double click has changed what is under the pointer.
  const repeated = event.detail > 1;
  if (!button || !(repeated || (button.matches(CONTROLS) && button.ariaDisabled === "true")))
    return;
  event.preventDefault();
  event.stopPropagation();
  if (!repeated) toast(`“${button.textContent}” had just moved or changed. Press it again.`);
}

addEventListener("click", onClick, { capture: true });
// A key that is held down presses a button once.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button"))
    event.preventDefault();
});
addEventListener("resize", settleControls);
