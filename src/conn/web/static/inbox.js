// The waiting cards of all sessions, oldest first, and telling a decision from stray input.

import { Card, nameOf } from "./card.js";
import { byId, h, isShortcut, redraw } from "./dom.js";
import { announce, showCount, withdraw } from "./notify.js";
import { settings } from "./socket.js";
import { placeOf } from "./steady.js";
import { toast, warn } from "./toast.js";

const { shown: SHOWN_MS, quiet: QUIET_MS, alone: ALONE_MS } = settings.arming;
const NOT_TYPING = /^(Tab|Escape|Shift|Control|Alt|Meta|CapsLock|Arrow.*|Page.*|Home|End)$/;
const STEPS = { j: 1, k: -1 };

const inbox = byId("inbox");
let cards = [];
// The card that keys act on. When it leaves by itself, they act on none until another is chosen.
let outlined = null;
let typedAt = -Infinity;
// Whether the keys that come are the rest of a reason whose card has left.
let reasonRunsOn = false;
let armingTimer = null;
// A decision key that counts if no other key follows it.
let decisionTimer = null;

const current = () => (cards.includes(outlined) ? outlined : null);
const unanswered = () => cards.filter((card) => !card.answered);

/** `silent` names the sessions whose cards cannot be known. */
export function showCards(sessions, silent) {
  const waiting = sessions.flatMap((session) => session.cards.map((view) => [session, view]));
  const names = waiting.map((request) => nameOf(...request));
  const [wasEmpty, hadFocus] = [!unanswered().length, inbox.contains(document.activeElement)];

  cards.filter((card) => !names.includes(card.name)).forEach(remove);
  waiting.forEach((request, at) => {
    const known = cards.find((card) => card.name === names[at]);
    if (!known) add(new Card(...request, moveOn));
    else if (known.update(...request)) announce(known);
  });
  if (wasEmpty) outlined = unanswered()[0] ?? outlined;

  if (hadFocus && !inbox.contains(document.activeElement)) inbox.focus({ preventScroll: true });
  redraw(byId("silent-cards"), silent, () => silent.map(notAnswering));
  byId("no-cards").hidden = cards.length + silent.length > 0;
  showCount(cards.length);
  arm();
}

export function focusInbox() {
  const card = current() ?? cards[0];
  if (!card) inbox.focus();
  else if (card === current()) card.element.focus();
  else moveTo(card);
}

const notAnswering = (name) =>
  h(
    "div.problem",
    h("strong", `No cards can be shown from ${name}`),
    h("p", "The session does not answer. ", h("a", { href: "#sessions" }, "See how to resume it.")),
  );

function add(card) {
  const younger = cards.find((other) => other.isYoungerThan(card));
  cards.splice(younger ? cards.indexOf(younger) : cards.length, 0, card);
  byId("cards").insertBefore(card.element, younger?.element ?? null);
  // An approved card comes back when its targets have changed.
  if (card.name === outlined?.name) outlined = card;
  card.element.addEventListener("focusin", () => {
    outlined = card;
    arm();
  });
  announce(card);
}

function remove(card) {
  if (card.hasUnsentReason) {
    warn(card.told("No longer waiting"), "Your reason was not sent.");
    [typedAt, reasonRunsOn] = [performance.now(), true];
  }
  cards = cards.filter((other) => other !== card);
  card.element.remove();
  withdraw(card);
}

/** The next or the previous card that waits, also from a card that has left. */
function neighbour(card, step) {
  const at = cards.indexOf(card);
  const isLater = (other) => (at < 0 ? !card.isYoungerThan(other) : cards.indexOf(other) > at);
  const others = unanswered().filter((other) => other !== card);
  return step > 0 ? others.find(isLater) : others.findLast((other) => !isLater(other));
}

/** An answer that counted moves the outline on. After any other, the card must be armed again. */
function moveOn(card) {
  const next = card.answered ? (neighbour(card, 1) ?? neighbour(card, -1)) : card;
  if (card !== outlined || !cards.includes(next)) {
    showAnew(card);
    return;
  }
  outlined = next;
  // The answer may have taken a moment, in which the person has gone to a text box.
  if (document.activeElement.matches("body, #inbox, #inbox *")) moveTo(next);
  else showAnew(next);
}

function moveTo(card) {
  outlined = card;
  card.element.focus({ preventScroll: true });
  card.element.scrollIntoView({ block: "nearest" });
  showAnew(card);
}

/** Light each card that has stood still in sight for long enough, while no one is typing. */
function arm() {
  const now = performance.now();
  let soonest = Infinity;
  for (const card of cards) {
    // A card that moves may have slid under a click that was meant for another.
    const place = document.hidden ? null : placeOf(card.element);
    if (place === null || place !== card.place) Object.assign(card, { place, shownAt: now });
    const wait = Math.max(card.shownAt + SHOWN_MS, typedAt + QUIET_MS) - now;
    card.setArmed(wait <= 0);
    card.element.classList.toggle("current", card === outlined);
    if (wait > 0 && place !== null) soonest = Math.min(soonest, wait);
  }
  clearTimeout(armingTimer);
  if (soonest < Infinity) armingTimer = setTimeout(arm, soonest + 1);
}

function showAnew(...shown) {
  for (const card of shown) card.shownAt = performance.now();
  arm();
}

function isInSight({ element }) {
  const [card, frame] = [element.getBoundingClientRect(), inbox.getBoundingClientRect()];
  const seen = Math.min(card.bottom, frame.bottom) - Math.max(card.top, frame.top);
  return seen > Math.min(card.height, frame.height) / 2;
}

function onKey(event) {
  const { key } = event;
  const interrupts = decisionTimer !== null;
  clearTimeout(decisionTimer);
  decisionTimer = null;
  const card = current();
  reasonRunsOn &&= performance.now() < typedAt + QUIET_MS;
  const forInbox = isShortcut(event) && !interrupts && !event.repeat && !reasonRunsOn;
  const pressesButton = (key === "Enter" || key === " ") && event.target.matches("button, a");
  if (reasonRunsOn) event.stopImmediatePropagation();

  if (forInbox && key in STEPS && cards.length) {
    const step = STEPS[key];
    moveTo(neighbour(outlined, step) ?? card ?? cards.at(step > 0 ? -1 : 0));
  } else if (forInbox && card?.armed && card.takes(key)) {
    if (isInSight(card)) pressIfAlone(card, key);
    else moveTo(card);
  } else if (interrupts || event.repeat || !(NOT_TYPING.test(key) || pressesButton)) {
    typedAt = performance.now();
    arm();
    if (forInbox) explainIgnored(key);
  }
}

function explainIgnored(key) {
  const card = current();
  if (card?.takes(key)) card.tooEarly();
  else if (!card && unanswered().some((other) => other.takes(key)))
    toast("No card is outlined. Choose one with j or k, or click it.");
}

function pressIfAlone(card, key) {
  decisionTimer = setTimeout(() => {
    decisionTimer = null;
    if (card === current() && card.armed && card.takes(key)) card.press(key);
  }, ALONE_MS);
}

addEventListener("keydown", onKey, { capture: true });
// The key or click that brings the window forward must not decide.
addEventListener("focus", () => showAnew(...cards));
document.addEventListener("visibilitychange", arm);
new ResizeObserver(arm).observe(byId("cards"));
setInterval(() => cards.forEach((card) => card.tick()), 1000);
