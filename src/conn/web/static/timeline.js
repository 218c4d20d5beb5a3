// The audit log, newest first. Older entries are fetched as the end of the list comes into sight.

import { drawChart } from "./chart.js";
import { byId, fill, h } from "./dom.js";
import { currentFilter, isNarrowed, offer, onFilterChange } from "./filters.js";
import { drawRow } from "./row.js";
import { call, latestOnly } from "./socket.js";

const LOOK_AHEAD_PX = 600;
// A page that is left open starts again from the newest entries once it holds this many new ones.
const MOST_FOLLOWED = 3000;

const [view, list, end] = ["timeline", "entries", "timeline-end"].map(byId);
const restart = latestOnly();
/** The rows on the page, by their position in the log. */
const items = new Map();

export function showTimeline(shown) {
  if (!shown) {
    restart();
    return;
  }
  load();
  drawChart();
  call("choices").then(offer, fail);
}

export function offerSessions(names) {
  offer({ sessions: Object.fromEntries(names.map((name) => [name, name])) });
}

function fail(error) {
  fill(end, h("span.refusal", `Cannot read the log: ${error.message}`));
}

async function load() {
  const signal = restart();
  const filter = currentFilter();
  const filtered = isNarrowed(filter);
  try {
    let page = await call("timeline", filter, { signal });
    fill(list);
    items.clear();
    follow(signal).catch(fail);
    for (;;) {
      for (const row of page.rows) list.append(remember(row));
      markDays();
      if (!page.more) break;
      fill(end, filtered ? "Searching…" : "Loading…");
      await nearsSight(end, signal);
      page = await call("older", {}, { signal });
    }
    const nothing = filtered ? "No entry matches." : "Nothing is recorded yet.";
    const last = filtered ? "No earlier entry matches." : "The log starts here.";
    fill(end, h("span.if-none", nothing), h("span.if-some", last));
  } catch (error) {
    fail(error);
  }
}

async function follow(signal) {
  for (let count = 0; count < MOST_FOLLOWED || view.scrollTop > 0;) {
    const news = await call("newer", {}, { signal });
    news.rows.forEach(place);
    for (const position of news.gone) {
      items.get(position)?.remove();
      items.delete(position);
    }
    markDays();
    offer(news.choices);
    if (news.chart_changed) drawChart();
    count += news.rows.length;
  }
  load();
}

function remember(row) {
  const item = drawRow(row, items.get(row.position));
  items.set(row.position, item);
  return item;
}

/** A row that has changed, or has only now come to match, belongs among the older ones. */
function place(row) {
  const earlier = items.get(row.position);
  if (earlier) {
    earlier.replaceWith(remember(row));
    return;
  }
  let next = list.firstElementChild;
  while (next && Number(next.dataset.position) > row.position) next = next.nextElementSibling;
  list.insertBefore(remember(row), next);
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

onFilterChange((ofChart) => {
  load();
  if (ofChart) drawChart();
});
