// A session's live screen, drawn from the host's rows of styled text.

import { coloursOf } from "./colours.js";
import { fill, h, redraw } from "./dom.js";
import { call, latestOnly } from "./socket.js";

const CLASSES = ["bold", "faint", "italic", "underline", "strikethrough"];
const ASCII = /^[ -~]*$/;
const WIDE =
  /\p{Emoji_Presentation}|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
const graphemes = new Intl.Segmenter();
const EARLIER = "This session runs an earlier release, which sends what was shown under Privacy too.";

export class Screen {
  /** Whether this page has seen Privacy on in the session. */
  hadPrivacy = false;
  #isEarlier = false;
  #note = h("p.note");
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
    this.element = h("div.screen", properties, this.#note, this.#grid);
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

  #draw(frame) {
    // The release that began to give widths is the one that keeps Privacy out of its frames.
    this.#isEarlier ||= frame.rows.some((runs) => runs[0]?.length === 2);
    const withheld = this.#isEarlier && this.hadPrivacy;
    const remedy = withheld ? " Its screen stays hidden until you reload the page." : "";
    this.#note.textContent = this.#isEarlier ? EARLIER + remedy : "";
    this.#drawGrid(withheld ? { ...frame, rows: [] } : frame);
  }

  #drawGrid({ rows, columns, cursor }) {
    this.#grid.style.setProperty("--columns", columns);
    if (this.#rows.children.length !== rows.length)
      fill(
        this.#rows,
        rows.map(() => h("div")),
      );
    rows.forEach((runs, at) => redraw(this.#rows.children[at], runs, () => runs.map(run)));
    this.#cursor.hidden = !cursor || cursor.row >= rows.length;
    if (this.#cursor.hidden) return;
    this.#cursor.style.setProperty("--column", cursor.column);
    if (this.#cursor.style.getPropertyValue("--row") === String(cursor.row)) return;
    this.#cursor.style.setProperty("--row", cursor.row);
    const { offsetTop, offsetHeight } = this.#rows.children[cursor.row];
    this.element.scrollTop = this.#note.offsetHeight + offsetTop + 3 * offsetHeight - this.element.clientHeight;
  }
}

function run([text, style, widths]) {
  const span = h("span", ASCII.test(text) && !widths ? text : cells(text, widths));
  span.classList.add(...CLASSES.filter((name) => style[name]));
  Object.assign(span.style, coloursOf(text, style));
  return span;
}

/**
 * A fallback font has its own widths, so each other character gets a box as wide as its cells.
 * `widths` is null if each code point takes one cell, and missing from an earlier release's runs.
 */
function cells(text, widths = Array.from(text, guessWidth)) {
  let at = 0;
  return Array.from(graphemes.segment(text), ({ segment }) => {
    const points = [...segment].length;
    const own = widths?.slice(at, (at += points));
    const width = own?.reduce((sum, part) => sum + part) ?? points;
    if (ASCII.test(segment) && width === 1) return segment;
    const box = h("span.cell", segment);
    box.style.width = `${width}ch`;
    return box;
  });
}

const guessWidth = (point) => (NO_WIDTH.test(point) ? 0 : WIDE.test(point) ? 2 : 1);
