// Under a row of the Timeline: the files that its command changed, their diff, and Undo.

import { counted, fill, h } from "./dom.js";
import { call } from "./socket.js";

/** Nothing is fetched until it is opened. */
export function drawChanges({ id, changes }) {
  const body = h("div.changes-body");
  const show = (said) => busy(body, () => showChanges(body, id, show, said));
  const ontoggle = ({ target }) => target.open && show();
  return h("details.changes", { ontoggle }, h("summary", changes), body);
}

async function busy(body, work) {
  for (const button of body.querySelectorAll("button")) button.disabled = true;
  if (!body.firstChild) fill(body, h("p.dim", "Loading…"));
  const hadFocus = body.contains(document.activeElement);
  try {
    await work();
  } catch (error) {
    fill(body, h("p.refusal", error.message));
  }
  // Not on a button, where a second Enter would confirm what has not been read.
  if (hadFocus) body.previousElementSibling.focus({ preventScroll: true });
}

async function showChanges(body, id, back, said) {
  const found = await call("changes", { id });
  const offer = (verb, target) =>
    button(`${verb}…`, () => busy(body, () => showPreview(body, verb, target, false, back)));
  fill(
    body,
    said,
    files(found),
    h(
      "div.choices",
      found.state && h("span.tag", found.state),
      found.state !== "undone" && offer("Undo", id),
      found.undone_by && offer("Redo", found.undone_by),
      h("code.dim", `conn diff ${id}`),
    ),
    found.diff.length > 0 &&
      h(
        "pre.diff",
        { tabIndex: 0, ariaLabel: "Diff" },
        found.diff.map(([kind, text]) => h(`span.${kind}`, `${text}\n`)),
        found.more_rows > 0 && h("span.dim", `… and ${counted(found.more_rows, "more row")}`),
      ),
  );
}

async function showPreview(body, verb, id, force, back) {
  const plan = await call("take_back", { id, force, preview: true });
  const carryOut = async () => {
    const done = await call("take_back", { id, force, preview: false });
    const tone = done.error ? "refusal" : done.left ? "caution" : "done";
    await back(h(`p.${tone}`, { role: "status" }, done.said));
  };
  const widen = () => showPreview(body, verb, id, true, back);
  const confirm = `${verb} ${counted(plan.taken, "path")}`;
  fill(
    body,
    files(plan),
    !plan.files.length && !plan.error && h("p", "All is already as it was before."),
    plan.cautions.map((caution) => h("p.caution", caution)),
    plan.error && h("p.refusal", plan.error),
    h(
      "div.choices",
      button("Cancel", () => back()),
      plan.taken > 0 && button(confirm, () => busy(body, carryOut), "primary"),
      plan.forceable && !force && button("Include what changed since", () => busy(body, widen)),
    ),
  );
}

const button = (text, onclick, style = "") => h(`button.${style}`, { onclick }, text);

const files = ({ files, more_files }) =>
  h(
    "dl.files",
    files.map(([action, path, why]) => [
      h(`dt.${action}`, action),
      h("dd", h("code", path), why && h("span.caution", ` ${why}`)),
    ]),
    more_files > 0 && [h("dt"), h("dd.dim", `and ${more_files.toLocaleString()} more`)],
  );
