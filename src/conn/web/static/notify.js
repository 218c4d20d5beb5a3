// Saying that something waits: in the tab, on the desktop, and to a screen reader.

import { byId } from "./dom.js";
import { toast } from "./toast.js";

const notifications = new WeakMap();
const permission = () => window.Notification?.permission;

export function showCount(count) {
  document.title = count ? `(${count}) Conn` : "Conn";
  const icon = count ? "icon-waiting.svg" : "icon.svg";
  if (byId("icon").getAttribute("href") !== icon) byId("icon").href = icon;
  for (const badge of document.querySelectorAll(".count")) {
    Object.assign(badge, { textContent: count, hidden: !count });
  }
}

export function announce(card) {
  const { view, session } = card;
  const title = `${session.status.name}: ${view.title}`;
  byId("announcement").textContent = `Waiting in ${title}`;
  if (permission() !== "granted") return;
  const body = view.question ?? `${view.agent}: ${view.intent}`;
  withdraw(card);
  const notification = new Notification(title, { body, tag: view.id });
  notification.onclick = () => {
    window.focus();
    if (!card.element.offsetParent) location.hash = "inbox";
    card.element.focus();
  };
  notifications.set(card, notification);
}

export function withdraw(card) {
  notifications.get(card)?.close();
}

byId("notify").hidden = permission() !== "default";
byId("notify").onclick = async () => {
  const answer = await Notification.requestPermission();
  byId("notify").hidden = answer !== "default";
  if (answer === "denied")
    toast("The browser blocks notifications; see its settings for this site");
};
