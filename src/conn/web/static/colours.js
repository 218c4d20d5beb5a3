// The colours of a live screen. Each is `[red, green, blue]`.

const rgb = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

const CUBE = [0, 95, 135, 175, 215, 255];
const ANSI = [
  ...["#2b3036", "#f07178", "#7fd88f", "#e9c46a", "#6cb2f5", "#c99bf2", "#5fd3cb", "#c8cdd2"],
  ...["#7b848d", "#ff959a", "#a3ecae", "#f8dc92", "#97cbff", "#dfbcff", "#8ce8e1", "#ffffff"],
].map(rgb);
// As `--screen` and `--screen-text` in sessions.css.
const [SCREEN, TEXT] = ["#16191c", "#d8dce0"].map(rgb);
const LEAST_CONTRAST = 4.5;
// Blocks and Powerline's arrows are shapes, whose colour is meant to match a neighbour's.
const SHAPES = /^[ \u2580-\u259f\ue0b0-\ue0d7]*$/;

/** The CSS colours of a run. Where our palette would make its text hard to read, the text yields. */
export function coloursOf(text, { fg, bg, inverse }) {
  if (bg === undefined && !inverse) return fg === undefined ? {} : { color: css(colour(fg)) };
  const pair = [colour(fg) ?? TEXT, colour(bg) ?? SCREEN];
  const [ink, paper] = inverse ? pair.reverse() : pair;
  const keep = (isExact(fg) && isExact(bg)) || SHAPES.test(text);
  return { color: css(keep ? ink : readable(ink, paper)), backgroundColor: css(paper) };
}

const css = (channels) => `rgb(${channels})`;

const isExact = (value) => typeof value === "string" || value >= ANSI.length;

function colour(value) {
  if (typeof value !== "number") return value && rgb(value);
  if (value < 16) return ANSI[value];
  if (value >= 232) return Array(3).fill(8 + 10 * (value - 232));
  return [36, 6, 1].map((step) => CUBE[Math.floor((value - 16) / step) % 6]);
}

/** The ink, darkened or lightened until it stands out from the paper. */
function readable(ink, paper) {
  const end = contrast([0, 0, 0], paper) > contrast([255, 255, 255], paper) ? 0 : 255;
  const shades = [0, 0.25, 0.5, 0.75, 1].map((share) =>
    ink.map((channel) => Math.round(channel + (end - channel) * share)),
  );
  return shades.find((shade) => contrast(shade, paper) >= LEAST_CONTRAST) ?? shades.at(-1);
}

/** The contrast ratio of WCAG 2. */
function contrast(...pair) {
  const levels = pair.map((channels) => luminance(channels) + 0.05);
  return Math.max(...levels) / Math.min(...levels);
}

function luminance(channels) {
  const [red, green, blue] = channels
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
