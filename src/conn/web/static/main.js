// Follows the sessions, and switches between the views.

import { byId, isShortcut, isTextBox } from "./dom.js";
import { focusInbox, showCards } from "./inbox.js";
import { offerFolders, showPolicy } from "./policy.js";
import { showBanners } from "./reduction.js";
import { showSessions } from "./sessions.js";
import { call } from "./socket.js";
import { settleControls } from "./steady.js";
import { offerSessions, showTimeline } from "./timeline.js";
import { toast } from "./toast.js";

const VIEWS = ["inbox", "sessions", "timeline", "policy"];
const VIEW_KEYS = { 1: "sessions", 2: "timeline", 3: "policy" };
const TEXT_BOXES = { timeline: "#filters input", policy: "#try-line" };
// As in layout.css: from this width on, the inbox stands beside every view.
const wide = matchMedia("(min-width: 60rem)");

/** By key: `{ key, status, cards }`. */
const sessions = new Map();
/** By name: why a live session cannot be shown. */
let silent = {};
const complaints = new Set();
/** The sessions that the page found when it opened, until each has answered. */
let loading = new Set();

function draw() {
  // The first cards are drawn together, so that the outline starts on the oldest.
  if (loading.size) return;
  const all = [...sessions.values()].sort((a, b) => a.status.name.localeCompare(b.status.name));
  showBanners(all);
  showSessions(all, silent);
  showCards(all, Object.keys(silent));
  settleControls();
  offerSessions(all.map(({ status }) => status.name));
  offerFolders(all.filter(({ status }) => !status.private).map(({ status }) => status.cwd));
}

async function followSessions() {
  for (let known = null; ;) {
    const found = await call("sessions", { known, silent });
    const { keys } = found;
    silent = found.silent;
    if (!known) loading = new Set(keys);
    keys.filter((key) => !known?.includes(key)).forEach(follow);
    if (!keys.length || sessions.size || Object.keys(silent).length) draw();
    known = keys;
  }
}

async function follow(key) {
  try {
    for (let since = ""; ;) {
      const { version, status, cards } = await call("watch", { since }, { session: key });
      sessions.set(key, { key, status, cards });
      loading.delete(key);
      draw();
      since = version;
    }
  } catch (error) {
    const [name] = key.split("/");
    const complaint = `Session ${name}: ${error.message}`;
    if (error.code === "no_answer") silent = { ...silent, [name]: error.message };
    else if (error.code !== "session_ended" && !complaints.has(complaint)) toast(complaint);
    complaints.add(complaint);
    sessions.delete(key);
    loading.delete(key);
    draw();
  }
}

function showView() {
  const named = VIEWS.find((name) => location.hash === `#${name}`) ?? "inbox";
  const view = named === "inbox" && wide.matches ? "sessions" : named;
  const changed = document.body.dataset.view !== view;
  document.body.dataset.view = view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  }
  if (!changed) return;
  showTimeline(view === "timeline");
  showPolicy(view === "policy");
}

function goTo(view) {
  location.hash = view;
  showView();
  byId(view).focus();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape" && isTextBox(target) && target.closest(".view")) {
    event.preventDefault();
    target.closest(".view").focus({ preventScroll: true });
  }
  if (!isShortcut(event)) return;
  const box = TEXT_BOXES[document.body.dataset.view];
  if (key in VIEW_KEYS) goTo(VIEW_KEYS[key]);
  else if (key === "?") byId("keys").showModal();
  else if (key === "/" && box) document.querySelector(box).focus();
  else if (key === "i") {
    if (!wide.matches) goTo("inbox");
    focusInbox();
  } else return;
  event.preventDefault();
});

byId("show-keys").onclick = () => byId("keys").showModal();
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}
addEventListener("hashchange", showView);
wide.addEventListener("change", showView);
showView();
followSessions();
