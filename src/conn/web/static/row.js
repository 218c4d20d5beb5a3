// One row of the Timeline. Its words come from the server, which searches the same words.

import { drawChanges } from "./changes.js";
import { h } from "./dom.js";
import { fromHome } from "./socket.js";

const TONES = new Map([
  ["approved", "allow"],
  ["asked", "confirm"],
  ["expired", "confirm"],
  ["cancelled", "confirm"],
  ["withdrawn", "confirm"],
  ["refused", "deny"],
  ["denied", "deny"],
]);
const FOLDED = { rows: 4, characters: 400 };

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

/** `earlier` is the element that this one replaces. What was unfolded there stays so. */
export function drawRow(row, earlier) {
  const item = h(
    `li.${row.outcome ? "command" : "event"}`,
    h("time", row.time ? clock.format(row.time) : "–"),
    who(row),
    row.outcome ? [what(row), outcome(row), ending(row)] : h("p.what", row.text),
    row.changes && (earlier?.querySelector(".changes") ?? drawChanges(row)),
  );
  item.dataset.position = row.position;
  item.dataset.day = row.time ? calendar.format(row.time) : "Unknown day";
  for (const { className } of earlier?.querySelectorAll("details[open]") ?? []) {
    item.querySelector(`details.${className}`)?.toggleAttribute("open", true);
  }
  return item;
}

const who = (row) =>
  h(
    "span.who",
    h(row.by_human ? "span.owner" : "span", { title: row.who }, row.who),
    h("span.dim", { title: row.session }, row.session),
  );

function what(row) {
  const details = [
    row.intent && h("span.intent", row.intent),
    row.verdict && h("span", row.label ? `${row.verdict}: ${row.label}` : row.verdict),
    row.route && h("span", row.route),
  ];
  return h(
    "div.what",
    line(row),
    h("p.dotted", details),
    row.reason && h(`p.reason.${TONES.get(row.outcome) ?? ""}`, row.reason),
  );
}

function line({ text, cwd }) {
  const title = cwd ? `in ${fromHome(cwd)}` : "";
  const rows = text.replace(/^\s*\n/, "").split("\n");
  if (rows.length <= FOLDED.rows && text.length <= FOLDED.characters)
    return h("pre", { title }, rows.join("\n"));
  const summary = h("summary", h("code", { title }, rows[0].trim()));
  return h("details.whole-command", summary, h("pre", text));
}

const outcome = (row) =>
  h(
    "span.outcome",
    h(`span.tag.${TONES.get(row.outcome) ?? ""}`, row.outcome),
    h("span.dim", row.decider),
  );

const ending = (row) =>
  h(
    "span.exit",
    row.exit && h(`span.${row.failed ? "refusal" : "dim"}`, row.exit),
    row.duration && h("span.dim", row.duration),
  );
