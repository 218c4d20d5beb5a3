// The waiting cards of all sessions, oldest first, and telling a decision from stray input.

import { Card } from "./card.js";
import { byId, isShortcut } from "./dom.js";
import { announce, showCount, withdraw } from "./notify.js";
import { settings } from "./socket.js";

const { shown: SHOWN_MS, quiet: QUIET_MS, alone: ALONE_MS } = settings.arming;
// Hosts count in whole seconds, so cards closer in age than this keep their order of arrival.
const SAME_AGE_MS = 2000;
const NOT_TYPING = /^(Tab|Escape|Shift|Control|Alt|Meta|CapsLock|Arrow.*|Page.*|Home|End)$/;
const STEPS = { j: 1, k: -1 };

const inbox = byId("inbox");
let cards = [];
// The card that the person has moved to; without one, keys act on the first.
let chosen = null;
let typedAt = -Infinity;
let armingTimer = null;
// A decision key that counts if no other key follows it.
let decisionTimer = null;

const current = () => (cards.includes(chosen) ? chosen : cards[0]);

export function showCards(sessions) {
  const waiting = sessions.flatMap((session) => session.cards.map((view) => ({ session, view })));
  const isFor = (card, { session, view }) =>
    card.session.key === session.key && card.view.id === view.id;
  const [before, hadFocus] = [current(), inbox.contains(document.activeElement)];

  const gone = cards.filter((card) => !waiting.some((request) => isFor(card, request)));
  cards = cards.filter((card) => !gone.includes(card));
  for (const card of gone) {
    card.element.remove();
    withdraw(card);
  }
  for (const request of waiting) {
    const known = cards.find((card) => isFor(card, request));
    if (known) known.update(request.session, request.view);
    else add(new Card(request.session, request.view));
  }

  if (current() && current() !== before) current().shownAt = performance.now();
  if (hadFocus && !inbox.contains(document.activeElement)) focusInbox();
  byId("no-cards").hidden = cards.length > 0;
  showCount(cards.length);
  arm();
}

export function focusInbox() {
  (current()?.element ?? inbox).focus();
}

function add(card) {
  const younger = cards.find((other) => other.expires > card.expires + SAME_AGE_MS);
  cards.splice(younger ? cards.indexOf(younger) : cards.length, 0, card);
  byId("cards").insertBefore(card.element, younger?.element ?? null);
  card.element.addEventListener("focusin", () => {
    chosen = card;
    arm();
  });
  announce(card);
}

/** Light each card that has stood still in sight for long enough, while no one is typing. */
function arm() {
  const now = performance.now();
  let soonest = Infinity;
  for (const card of cards) {
    const { top, height } = card.element.getBoundingClientRect();
    // A card that moves may have slid under a click that was meant for another.
    const place =
      height && !document.hidden
        ? `${Math.round(top + inbox.scrollTop)} ${Math.round(height)}`
        : null;
    if (place === null || place !== card.place) Object.assign(card, { place, shownAt: now });
    const wait = Math.max(card.shownAt + SHOWN_MS, typedAt + QUIET_MS) - now;
    card.setArmed(wait <= 0);
    card.element.classList.toggle("current", card === current());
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
  const forCard = card && isShortcut(event) && !interrupts && !event.repeat;
  const pressesButton = (key === "Enter" || key === " ") && event.target.matches("button, a");

  if (forCard && key in STEPS) {
    moveTo(cards[cards.indexOf(card) + STEPS[key]] ?? card);
  } else if (forCard && card.armed && card.takes(key)) {
    if (isInSight(card)) pressIfAlone(card, key);
    else moveTo(card);
  } else if (interrupts || event.repeat || !(NOT_TYPING.test(key) || pressesButton)) {
    typedAt = performance.now();
    arm();
  }
}

function moveTo(card) {
  card.element.focus({ preventScroll: true });
  card.element.scrollIntoView({ block: "nearest" });
  showAnew(card);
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
