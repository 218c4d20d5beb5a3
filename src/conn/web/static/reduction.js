// Reduce environment checks: the dialog, and the banner while it lasts. The host checks each step.

import { agentName, byId, fill, h, hasModifier, minutesAndSeconds, redraw } from "./dom.js";
import { act, call, settings } from "./socket.js";

const dialog = byId("reduction");
const form = dialog.querySelector("form");
const { posix, acknowledged } = form.elements;
let openFor = null;

byId("reduction-warning").textContent = settings.reduction_warning;
byId("reduction-acknowledgement").textContent = settings.reduction_acknowledgement;

export function openReduction({ key, status }, asking) {
  openFor = key;
  const admitted = status.participants.filter(({ standing }) => standing === "admitted");
  const choices = admitted.map(({ agent, connection }) =>
    h(
      "label",
      h("input", {
        type: "radio",
        name: "connection",
        value: connection,
        checked: connection === asking,
      }),
      h("code", connection),
      agentName(agent),
      connection === asking && h("span.dim", "asking now"),
    ),
  );
  fill(byId("reduction-connections"), choices);
  fill(byId("reduction-session"), status.name);
  fill(byId("reduction-problem"));
  posix.checked = status.dialect === "posix";
  acknowledged.checked = false;
  dialog.showModal();
  form.querySelector("[type=radio]:checked")?.focus();
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const choice = {
    connection: new FormData(form).get("connection") ?? "",
    posix: posix.checked,
    acknowledged: acknowledged.checked,
  };
  try {
    await call("start_reduction", choice, { session: openFor });
    dialog.close();
  } catch (error) {
    fill(byId("reduction-problem"), `Nothing is reduced: ${error.message}.`);
  }
};

form.onchange = () => fill(byId("reduction-problem"));

form.onkeydown = (event) => {
  const { key, target } = event;
  if (hasModifier(event)) return;
  if (key === "t") posix.click();
  else if (key === " " && target.type === "radio") acknowledged.click();
  else if (key === "Enter" && target.matches("input")) form.requestSubmit();
  else return;
  event.preventDefault();
};

export function showBanners(sessions) {
  const reduced = sessions.filter(({ status }) => status.reduction);
  const banners = reduced.map(({ key, status: { name, reduction } }) => {
    return { key, name, agent: reduction.agent, connection: reduction.connection };
  });
  redraw(byId("banners"), banners, () => banners.map(banner));
  byId("banners")
    .querySelectorAll(".time")
    .forEach((time, at) => {
      time.textContent = `${minutesAndSeconds(reduced[at].status.reduction.seconds_left)} left`;
    });
}

function banner({ key, name, agent, connection }) {
  const element = h(
    "div.banner",
    { role: "region", ariaLabel: `Environment checks are reduced in ${name}` },
    h(
      "p.dotted",
      h("strong", "Environment checks reduced"),
      h("span", name),
      h("span", "connection ", h("code", connection)),
      agentName(agent),
      h("span.time", { role: "timer" }),
    ),
    h("button", { name: key, onclick: () => act(key, "stop_reduction") }, "Stop"),
  );
  element.dataset.session = key;
  return element;
}
