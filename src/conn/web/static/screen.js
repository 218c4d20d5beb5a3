// A session's live screen, drawn from the host's rows of styled text.

import { fill, h, redraw } from "./dom.js";
import { call, latestOnly } from "./socket.js";

const CUBE = [0, 95, 135, 175, 215, 255];
const CLASSES = ["bold", "faint", "italic", "underline", "strikethrough"];
const ASCII = /^[ -~]*$/;
const WIDE =
  /\p{Emoji_Presentation}|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
const graphemes = new Intl.Segmenter();

export class Screen {
  #key;
  #restart = latestOnly();
  #rows = h("div.rows");
  #cursor = h("div.cursor");
  #grid = h("div.grid", this.#rows, this.#cursor);
  #sight = new IntersectionObserver((changes) => {
    const signal = this.#restart();
    // The session's own loop reports its end.
    if (changes.at(-1).isIntersecting) this.#follow(signal).catch(() => {});
  });

  constructor(key, name) {
    this.#key = key;
    const properties = { tabIndex: 0, role: "group", ariaLabel: `Screen of ${name}` };
    this.element = h("div.screen", properties, this.#grid);
    this.#sight.observe(this.element);
  }

  close() {
    this.#sight.disconnect();
    this.#restart();
  }

  /** A screen that is out of sight, or in a hidden tab, asks for no frames. */
  async #follow(signal) {
    for (let since = -1; ;) {
      const frame = await call("screen", { since }, { session: this.#key, signal });
      await new Promise(requestAnimationFrame);
      if (signal.aborted) return;
      this.#draw(frame);
      since = frame.version;
    }
  }

  #draw({ rows, columns, cursor }) {
    this.#grid.style.setProperty("--columns", columns);
    if (this.#rows.children.length !== rows.length)
      fill(
        this.#rows,
        rows.map(() => h("div")),
      );
    rows.forEach((runs, at) => redraw(this.#rows.children[at], runs, () => runs.map(run)));
    this.#cursor.hidden = !cursor;
    if (!cursor || cursor.row >= rows.length) return;
    this.#cursor.style.setProperty("--column", cursor.column);
    if (this.#cursor.style.getPropertyValue("--row") === String(cursor.row)) return;
    this.#cursor.style.setProperty("--row", cursor.row);
    const { offsetTop, offsetHeight } = this.#rows.children[cursor.row];
    this.element.scrollTop = offsetTop + 3 * offsetHeight - this.element.clientHeight;
  }
}

function run([text, style]) {
  const span = h("span", ASCII.test(text) ? text : cells(text));
  span.classList.add(...CLASSES.filter((name) => style[name]));
  const [fg, bg] = [colour(style.fg), colour(style.bg)];
  span.style.color = style.inverse ? (bg ?? "var(--screen)") : (fg ?? "");
  span.style.backgroundColor = style.inverse ? (fg ?? "var(--screen-text)") : (bg ?? "");
  return span;
}

/** A fallback font has its own widths, so each other character gets a box of one or two cells. */
function cells(text) {
  return Array.from(graphemes.segment(text), ({ segment }) =>
    ASCII.test(segment) ? segment : h(`span.cell.${WIDE.test(segment) ? "wide" : ""}`, segment),
  );
}

function colour(value) {
  if (typeof value !== "number") return value;
  if (value < 16) return `var(--ansi-${value})`;
  if (value >= 232) return `rgb(${Array(3).fill(8 + 10 * (value - 232))})`;
  return `rgb(${[36, 6, 1].map((step) => CUBE[Math.floor((value - 16) / step) % 6])})`;
}
