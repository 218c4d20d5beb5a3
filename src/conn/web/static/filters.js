// What the Timeline is narrowed to. The tab keeps it over a reload.

import { byId, fill, h } from "./dom.js";

const STORED = "timeline-filter";
const [form, chip, period] = ["filters", "label-filter", "chart-days"].map(byId);
const { search, session, actor, verdict } = form.elements;
const groups = { sessions: byId("session-choices"), agents: byId("agent-choices") };
let label = "";

export const currentFilter = () => ({
  ...Object.fromEntries(new FormData(form)),
  label,
  days: Number(period.value),
});

export const isNarrowed = ({ days, ...others }) => Object.values(others).some(Boolean);

/** Add choices, given by group as `{ value: name }`, in alphabetical order. */
export function offer(choices) {
  for (const [kind, names] of Object.entries(choices)) {
    const group = groups[kind];
    const known = new Set([...group.children].map(({ value }) => value));
    for (const [value, name] of Object.entries(names)) {
      if (known.has(value)) continue;
      const next = [...group.children].find(({ text }) => text.localeCompare(name) > 0);
      group.insertBefore(new Option(name, value), next ?? null);
      group.hidden = false;
    }
  }
}

/** List what a bar counts and nothing else, or stop if that is listed already. */
export function pickLabel(picked) {
  const { days, label: last, ...others } = currentFilter();
  form.reset();
  label = picked === last && !isNarrowed(others) ? "" : picked;
  form.dispatchEvent(new Event("input"));
}

/** `listener` is told whether the change concerns the chart too. */
export function onFilterChange(listener) {
  const changed = (ofChart) => {
    const agent = actor.selectedOptions[0].text;
    sessionStorage.setItem(STORED, JSON.stringify({ ...currentFilter(), agent }));
    drawChip();
    listener(ofChart);
  };
  form.oninput = ({ target }) => changed(target === form);
  period.onchange = () => changed(true);
}

function drawChip() {
  const days = period.selectedOptions[0].text.toLowerCase();
  const properties = { hidden: !label, title: label, ariaLabel: `Stop filtering by ${label}` };
  fill(Object.assign(chip, properties), h("span.name", label), h("span.dim", `${days} ×`));
}

function restore(stored) {
  if (stored.session) offer({ sessions: { [stored.session]: stored.session } });
  if (stored.actor.startsWith("agent:")) offer({ agents: { [stored.actor]: stored.agent } });
  for (const field of [search, session, actor, verdict]) field.value = stored[field.name];
  period.value = stored.days;
  label = stored.label;
  drawChip();
}

form.onsubmit = (event) => event.preventDefault();
chip.onclick = () => {
  label = "";
  form.dispatchEvent(new Event("input"));
  search.focus();
};
if (sessionStorage.getItem(STORED)) restore(JSON.parse(sessionStorage.getItem(STORED)));
