// How a side's discs are drawn. A look is {rgb, name, notched}: the notches tell two sides apart without colour.

import { h, svg } from "./dom.js";

// Black and white type contrast equally with a colour about this bright, of 255.
const LIGHT_ENOUGH_FOR_BLACK = 145;
const UNSEEN_RGB = [
  [203, 213, 218],
  [84, 101, 110],
];

export const unseenLook = (team) => ({ rgb: UNSEEN_RGB[team], name: "", notched: team === 1 });

/** The CSS variables that colour a disc and the type on it. */
export function paint({ rgb }) {
  const brightness = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
  return `--disc: rgb(${rgb.join(",")}); --ink: ${brightness > LIGHT_ENOUGH_FOR_BLACK ? "#17110a" : "#fff"}`;
}

/** A disc about the origin, for use inside an <svg>. */
export const discShape = (look, radius, text) =>
  svg(
    "g",
    { style: paint(look) },
    svg("circle.face", { r: radius }),
    look.notched && svg("circle.notches", { r: radius - 1.9, pathLength: 16 }),
    text && svg("text.value", {}, text),
  );

export const chip = (look) => svg("svg.chip", { viewBox: "-14 -14 28 28", "aria-hidden": true }, discShape(look, 13));

/** A row of `total` dots of which `count` are still there. */
export const pips = (look, { count, total, label }) =>
  h(
    "span.pips",
    { style: paint(look), role: "img", "aria-label": `${count} ${label}` },
    Array.from({ length: Math.max(count, total) }, (_, index) => h(index < count ? "i" : "i.spent")),
  );
