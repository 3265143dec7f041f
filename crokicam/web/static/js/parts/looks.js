// How a side's discs are drawn. A look is {rgb, name, notched}: the notches tell two sides apart without colour.

import { UNSEEN_LOOKS } from "../from-server.js";
import { html } from "../ui.js";

// Black and white type contrast equally with a colour about this bright, of 255.
const LIGHT_ENOUGH_FOR_BLACK = 145;

/** For a side whose colour is not known. */
export const unseenLook = (team) => UNSEEN_LOOKS[team];

/** The CSS variables that colour a disc and the type on it. */
export function paint({ rgb }) {
  const brightness = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
  return { "--disc": `rgb(${rgb.join(",")})`, "--ink": brightness > LIGHT_ENOUGH_FOR_BLACK ? "#17110a" : "#fff" };
}

/** A disc about the origin, for use inside an <svg>. */
export const DiscShape = ({ look, radius, text }) => html`
  <g style=${paint(look)}>
    <circle class="face" r=${radius} />
    ${look.notched && html`<circle class="notches" r=${radius - 1.9} pathLength="16" />`}
    ${text && html`<text class="value">${text}</text>`}
  </g>`;

export const Chip = ({ look }) =>
  html`<svg class="chip" viewBox="-14 -14 28 28" aria-hidden="true"><${DiscShape} look=${look} radius=${13} /></svg>`;

/** A name after its side's disc. */
export const Named = ({ look, name }) =>
  html`<span class="with-chip"><${Chip} look=${look} /><span class="name">${name}</span></span>`;

/** A row of `total` dots of which `count` are still there. */
export function Pips({ look, count, total, label }) {
  const length = Math.max(count, total, 1);
  const dot = (_, index) =>
    html`<circle class=${index < count ? null : "spent"} cx=${index + 0.36} cy="0.4" r=${index < count ? 0.31 : 0.14} />`;
  return html`
    <svg class="pips" style=${{ ...paint(look), "--pips": length }} viewBox="0 0 ${length} 0.8"
      preserveAspectRatio="xMinYMid" role="img" aria-label=${`${count} ${label}`}>${Array.from({ length }, dot)}</svg>`;
}
