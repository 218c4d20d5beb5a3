// The audit log, newest first. Older entries are fetched as the end of the list comes into sight.

import { drawChart } from "./chart.js";
import { byId, fill, h } from "./dom.js";
import { call, fromHome, latestOnly } from "./socket.js";

const DECIDERS = new Map([
  ["human", "by you"],
  ["policy", "by the policy"],
  ["session_allow", "by a session allow"],
  ["reduction", "with checks reduced"],
  ["conn", "by Conn"],
]);
const TONES = new Map([
  ["approved", "allow"],
  ["asked", "confirm"],
  ["expired", "confirm"],
  ["cancelled", "confirm"],
  ["refused", "deny"],
  ["denied", "deny"],
]);
const FOLDED = { rows: 4, characters: 400 };
const LOOK_AHEAD_PX = 600;
// A page that is left open starts again from the newest entries once it holds this many new ones.
const MOST_FOLLOWED = 3000;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });
const [view, form, list, end] = ["timeline", "filters", "entries", "timeline-end"].map(byId);
const restart = latestOnly();
// By command: where its exit code goes once it ends.
const running = new Map();
let label = "";

export function showTimeline(shown) {
  if (!shown) {
    restart();
    return;
  }
  load();
  drawChart(pickLabel);
}

export function offerSessions(names) {
  const { session } = form.elements;
  for (const name of names) {
    if (name && ![...session.options].some(({ value }) => value === name))
      session.add(new Option(name));
  }
}

function pickLabel(picked) {
  label = picked === label ? "" : picked;
  const properties = { hidden: !label, ariaLabel: `Stop filtering by ${label}` };
  fill(Object.assign(byId("label-filter"), properties), label, h("span.dim", "×"));
  load();
}

async function load() {
  const signal = restart();
  const filter = { ...Object.fromEntries(new FormData(form)), label };
  const filtered = Object.values(filter).some(Boolean);
  const fail = (error) => fill(end, h("span.refusal", `Cannot read the log: ${error.message}`));
  try {
    let page = await call("timeline", filter, { signal });
    fill(list);
    running.clear();
    follow(signal).catch(fail);
    for (;;) {
      list.append(...page.entries.map(row));
      markDays();
      if (!page.more) break;
      fill(end, filtered ? "Searching…" : "Loading…");
      await nearsSight(end, signal);
      page = await call("older", {}, { signal });
    }
    const nothing = filtered ? "No entry matches." : "Nothing is recorded yet.";
    fill(end, h("span.if-none", nothing), h("span.if-some", "The log starts here."));
  } catch (error) {
    fail(error);
  }
}

async function follow(signal) {
  for (let count = 0; count < MOST_FOLLOWED || view.scrollTop > 0;) {
    const { entries, ends, prompted } = await call("newer", {}, { signal });
    for (const entry of entries) list.prepend(row(entry));
    for (const [key, ending] of Object.entries(ends)) {
      if (running.has(key)) fill(running.get(key), exit(ending));
      running.delete(key);
    }
    markDays();
    if (prompted) drawChart(pickLabel);
    count += entries.length;
  }
  load();
}

function nearsSight(element, signal) {
  return new Promise((resolve) => {
    const options = { root: view, rootMargin: `${LOOK_AHEAD_PX}px` };
    const observer = new IntersectionObserver((changes) => {
      if (!signal.aborted && !changes.at(-1).isIntersecting) return;
      observer.disconnect();
      resolve();
    }, options);
    observer.observe(element);
  });
}

function markDays() {
  let day;
  for (const item of list.children) {
    item.classList.toggle("starts-day", item.dataset.day !== day);
    day = item.dataset.day;
  }
}

function row(entry) {
  offerSessions([entry.session]);
  const item = h(
    `li.${entry.outcome ? "command" : "event"}`,
    h("time", entry.time ? clock.format(entry.time) : "–"),
    h("span.who", h("span", entry.by_human ? "you" : entry.actor), h("span.dim", entry.session)),
    entry.outcome ? command(entry) : h("p.what", entry.text),
  );
  item.dataset.day = entry.time ? calendar.format(entry.time) : "Unknown day";
  return item;
}

function command(entry) {
  const ending = h("span.exit", entry.end && exit(entry.end));
  if (!entry.end && !entry.hook) running.set(entry.key, ending);
  const details = [
    entry.intent && h("span.intent", entry.intent),
    entry.verdict && h("span", entry.label ? `${entry.verdict}: ${entry.label}` : entry.verdict),
    entry.hook && h("span", "its own shell tool"),
  ];
  return [
    h("div.what", line(entry), h("p.dotted", details)),
    h(
      "span.outcome",
      h(`span.tag.${TONES.get(entry.outcome) ?? ""}`, entry.outcome),
      h("span.dim", DECIDERS.get(entry.decided_by)),
    ),
    ending,
  ];
}

function line({ text, cwd }) {
  const title = cwd ? `in ${fromHome(cwd)}` : "";
  const rows = text.split("\n");
  if (rows.length <= FOLDED.rows && text.length <= FOLDED.characters)
    return h("pre", { title }, text);
  return h("details", h("summary", h("code", { title }, rows[0])), h("pre", text));
}

function exit({ exit_code: code, seconds }) {
  return [
    h(`span.${code ? "refusal" : "dim"}`, code === null ? "ended" : `exit ${code}`),
    seconds >= 1 &&
      h("span.dim", seconds < 100 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`),
  ];
}

form.oninput = load;
form.onsubmit = (event) => event.preventDefault();
byId("label-filter").onclick = () => {
  pickLabel("");
  form.elements.search.focus();
};
byId("chart-days").onchange = () => drawChart(pickLabel);
