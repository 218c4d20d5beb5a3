// Prompts by label: one bar for each, split by how the prompts were answered.

import { byId, counted, fill, h, redraw } from "./dom.js";
import { pickLabel } from "./filters.js";
import { call, latestOnly } from "./socket.js";

const ANSWERS = {
  approved: "approved",
  refused: "refused",
  withdrawn: "taken back",
  unknown: "no recorded answer",
};
const BARS_SHOWN = 6;

const restart = latestOnly();
const total = (answers) => Object.values(answers).reduce((sum, count) => sum + count, 0);

let showsAll = false;

export async function drawChart() {
  const days = Number(byId("chart-days").value);
  try {
    draw(await call("prompts", { days }, { signal: restart() }));
  } catch (error) {
    fill(byId("chart-foot"), h("span.refusal", error.message));
  }
}

function draw(chart) {
  const { labels } = chart;
  const shown = showsAll ? labels : labels.slice(0, BARS_SHOWN);
  redraw(byId("bars"), shown, () => shown.map((row) => bar(row, total(labels[0].answers))));
  const legend = Object.entries(ANSWERS).map(([name, text]) => h(`span.legend.${name}`, text));
  const showAll = () => {
    showsAll = true;
    draw(chart);
    byId("bars").children[BARS_SHOWN].focus();
  };
  fill(
    byId("chart-foot"),
    labels.length ? legend : "The policy asked nothing in this time.",
    labels.length > shown.length &&
      h("button.quiet", { onclick: showAll }, counted(labels.length - shown.length, "more label")),
  );
}

function bar({ label, answers }, longest) {
  const present = Object.keys(ANSWERS).filter((name) => answers[name]);
  const parts = present.map((name) => {
    const part = h(`span.${name}`);
    part.style.width = `${(100 * answers[name]) / longest}%`;
    return part;
  });
  const title = present.map((name) => `${answers[name]} ${ANSWERS[name]}`).join(", ");
  return h(
    "button.bar",
    { name: label, title, ariaLabel: `${label}: ${title}`, onclick: () => pickLabel(label) },
    h("span.name", { title: label }, label),
    h("span.track", parts),
    h("span.total", total(answers).toLocaleString()),
  );
}
