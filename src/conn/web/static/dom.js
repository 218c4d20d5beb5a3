// Building the page. A string only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

/** `h("p.note", { title: "…", onclick }, "text", child)`. Empty children are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter(Boolean));
  return element;
}

const drawnFrom = new WeakMap();

/** Refill an element only when its data has changed, and keep the focus at its place. */
export function redraw(element, data, draw) {
  const text = JSON.stringify(data);
  if (drawnFrom.get(element) === text) return;
  drawnFrom.set(element, text);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, draw(data));
  if (!focused) return;
  const successor = [...element.querySelectorAll("button")].find((b) => b.name === focused.name);
  (successor ?? element.closest("[tabindex]") ?? element).focus({ preventScroll: true });
}

export const keyHint = (key) => h("kbd", { ariaHidden: "true" }, key);

export const verdictTag = (verdict) => h(`span.verdict.${verdict}`, verdict);

/** An agent chooses its own name, which may be "you". */
export const agentName = (name) => h("span.agent-name", h("span", "agent "), h("bdi", name));

export const counted = (count, noun) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export function minutesAndSeconds(seconds) {
  const whole = Math.max(Math.ceil(seconds), 0);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const isTextBox = (element) => element.matches("input, textarea, select");

export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** Whether a key is meant for the page itself, and not for a box, a dialog or the browser. */
export const isShortcut = (event) =>
  !hasModifier(event) && !isTextBox(event.target) && !document.querySelector("dialog[open]");
