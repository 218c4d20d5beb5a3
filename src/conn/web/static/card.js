// A card, with the content, order and keys of the terminal's.

import { fill, h, keyHint, minutesAndSeconds, redraw, toast, verdictTag } from "./dom.js";
import { openReduction } from "./reduction.js";
import { act, fromHome, settings } from "./socket.js";

const YES = { admission: "Admit", handover: "Hand over", proposal: "Commit", command: "Approve" };
const DONE = {
  Admit: "Admitted",
  "Hand over": "Handed over",
  Commit: "Committed",
  Approve: "Approved",
};
const ITEMS_SHOWN = 6;
const LINE_SHOWN = { rows: 12, characters: 900 };

export class Card {
  #whole = false;
  #deciding = false;
  #body = h("div.body");
  #actions = h("div.actions");
  #time = h("span.time", { title: "Time until this card expires" });
  #reason;

  constructor(session, view) {
    this.expires = performance.now() + view.seconds_left * 1000;
    this.element = h(
      `article.card.${view.risky ? "risky" : ""}`,
      { tabIndex: -1, ariaLabel: `${view.title}, in session ${session.status.name}` },
      h(
        "header",
        h("h3", view.title),
        this.#time,
        h(
          "p",
          h("span.tag", session.status.name),
          h("span", view.agent, " · ", h("code", view.connection)),
          view.cwd && h("code.folder", { title: view.cwd }, fromHome(view.cwd)),
        ),
      ),
      this.#body,
      this.#actions,
    );
    this.update(session, view);
    this.#drawBody();
    this.tick();
  }

  update(session, view) {
    Object.assign(this, { session, view });
    redraw(this.#actions, this.#keys(), (keys) =>
      keys.map(([key, text]) =>
        h(
          `button.${key === "y" ? "primary" : ""}`,
          { name: key, ariaKeyShortcuts: key, onclick: () => this.armed && this.press(key) },
          keyHint(key),
          text,
        ),
      ),
    );
  }

  tick() {
    this.#time.textContent = minutesAndSeconds((this.expires - performance.now()) / 1000);
  }

  setArmed(armed) {
    this.armed = armed;
    this.element.classList.toggle("armed", armed);
    for (const button of this.#actions.children) button.ariaDisabled = String(!armed);
  }

  takes(key) {
    if (this.#reason) return false;
    if (key === "v") return this.#body.querySelector(".more") !== null;
    return this.#keys().some(([offered]) => offered === key);
  }

  press(key) {
    const { view } = this;
    const deeds = {
      y: () => this.#decide("approve", DONE[YES[view.kind]]),
      n: () => this.#decide("refuse", "Refused"),
      A: () => this.#decide("allow_label", "Allowed for this session"),
      r: () => this.#askForReason(),
      e: () => openReduction(this.session, view.connection),
      v: () => {
        this.#whole = true;
        this.element.focus({ preventScroll: true });
        this.#drawBody();
      },
    };
    deeds[key]();
  }

  #keys() {
    const { view } = this;
    return [
      ["y", YES[view.kind]],
      ["n", "Refuse"],
      view.kind !== "admission" && ["r", "Refuse with reason"],
      view.can_allow && ["A", "Allow for this session"],
      view.can_reduce && ["e", "Reduce environment checks"],
    ].filter(Boolean);
  }

  async #decide(decision, done, reason = "") {
    if (this.#deciding) return;
    this.#deciding = true;
    const { id, title } = this.view;
    if (await act(this.session.key, "decide", { id, decision, reason })) {
      toast(`${done}: ${this.view.kind === "admission" ? this.view.agent : title}`);
    }
    this.#deciding = false;
  }

  #askForReason() {
    const box = h("input", {
      ariaLabel: "Reason",
      placeholder: "Why not, or what to do instead",
      maxLength: settings.longest_reason,
    });
    const back = () => {
      this.#reason.replaceWith(this.#actions);
      this.#reason = null;
      this.element.focus({ preventScroll: true });
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.#decide("refuse", "Refused", box.value);
    };
    const onkeydown = ({ key }) => {
      if (key === "Escape") back();
    };
    this.#reason = h(
      "form.actions",
      { onsubmit, onkeydown },
      box,
      h("button.primary", keyHint("Enter"), "Refuse and tell the agent"),
      h("button", { type: "button", onclick: back }, keyHint("Esc"), "Back"),
    );
    this.#actions.replaceWith(this.#reason);
    box.focus();
  }

  #drawBody() {
    const { view } = this;
    if (view.question) {
      fill(this.#body, h("p", view.question));
      return;
    }
    const sections = {
      Intent: [view.intent ? h("p.intent", view.intent) : h("p.dim", "none given")],
      Where: view.environment ? [h("p.caution", view.environment)] : [],
      Targets: this.#some(view.targets, target),
      Verdict: this.#some(view.segments, segment),
      Line: this.#line(),
    };
    const rows = Object.entries(sections)
      .filter(([, parts]) => parts.length)
      .map(([name, parts]) => [h("dt", name), h("dd", parts)]);
    fill(this.#body, h("dl.facts", rows));
  }

  #some(items, draw) {
    if (this.#whole || items.length <= ITEMS_SHOWN) return items.map(draw);
    const shown = items.slice(0, ITEMS_SHOWN - 1);
    return [...shown.map(draw), this.#more(items.length - shown.length, "more")];
  }

  #line() {
    const { line } = this.view;
    const whole = line.join("\n");
    const start = line.slice(0, LINE_SHOWN.rows).join("\n").slice(0, LINE_SHOWN.characters);
    if (this.#whole || start === whole) return [h("pre.line", whole)];
    return [h("pre.line", start), this.#more(whole.length - start.length, "more characters")];
  }

  #more(count, what) {
    const onclick = () => this.press("v");
    return h(
      "button.more",
      { onclick },
      `… ${count.toLocaleString()} ${what}`,
      keyHint("v"),
      "shows all",
    );
  }
}

export function target({ path, effect, facts, losses }) {
  const spans = (texts) => texts.map((text) => h("span", text));
  return h(
    "div.target",
    h("code", path),
    h("p.dotted.dim", spans([effect, ...facts])),
    losses.length > 0 && h("p.dotted.caution", spans(losses)),
  );
}

export function segment({ text, verdict, label, notes }) {
  return h(
    "div.segment",
    verdictTag(verdict),
    h("code", text),
    label && h(`p.label.${verdict}`, label),
    notes.map((note) => h("p.dim", note)),
  );
}
