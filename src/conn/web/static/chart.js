// Prompts by label: one bar for each, split by how the prompts were answered.

import { byId, counted, fill, h, redraw } from "./dom.js";
import { call, latestOnly } from "./socket.js";

const ANSWERS = { approved: "approved", refused: "refused", unknown: "no recorded answer" };
const BARS_SHOWN = 6;

const restart = latestOnly();
const total = (answers) => Object.values(answers).reduce((sum, count) => sum + count, 0);

/** `onPick` gets the label of a bar that is pressed. */
export async function drawChart(onPick) {
  const days = Number(byId("chart-days").value);
  try {
    draw(await call("prompts", { days }, { signal: restart() }), onPick, false);
  } catch (error) {
    fill(byId("chart-foot"), h("span.refusal", error.message));
  }
}

function draw(chart, onPick, all) {
  const { labels, only_last: limit } = chart;
  const shown = all ? labels : labels.slice(0, BARS_SHOWN);
  redraw(byId("bars"), shown, () => shown.map((row) => bar(row, total(labels[0].answers), onPick)));
  const legend = Object.entries(ANSWERS).map(([name, text]) => h(`span.legend.${name}`, text));
  const showAll = () => {
    draw(chart, onPick, true);
    byId("bars").children[BARS_SHOWN].focus();
  };
  fill(
    byId("chart-foot"),
    labels.length ? legend : "The policy asked nothing in this time.",
    limit && h("span", `Counted over the last ${counted(limit, "record")}`),
    labels.length > shown.length &&
      h("button.quiet", { onclick: showAll }, counted(labels.length - shown.length, "more label")),
  );
}

function bar({ label, answers }, longest, onPick) {
  const present = Object.keys(ANSWERS).filter((name) => answers[name]);
  const parts = present.map((name) => {
    const part = h(`span.${name}`);
    part.style.width = `${(100 * answers[name]) / longest}%`;
    return part;
  });
  const title = present.map((name) => `${answers[name]} ${ANSWERS[name]}`).join(", ");
  return h(
    "button.bar",
    { name: label, title, ariaLabel: `${label}: ${title}`, onclick: () => onPick(label) },
    h("span.name", label),
    h("span.track", parts),
    h("span.total", total(answers).toLocaleString()),
  );
}
