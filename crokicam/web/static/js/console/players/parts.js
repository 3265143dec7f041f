// Small parts of the players' screens.

import { SERVER } from "../../api.js";
import { Icon } from "../../parts/icon.js";
import { Alert } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";

// A hall shows these screens too. It has no matches to open, and no practice.
export const IS_HALL = SERVER === "hall";

/** A player's initials, in a colour that their id decides. */
export function Avatar({ player }) {
  const initials = player.name.split(" ", 2).map((word) => [...word][0]);
  const hue = Number.parseInt(player.id.slice(0, 4), 16) % 360;
  return html`<span class="avatar" style=${{ "--hue": hue }} aria-hidden="true">${initials.join("")}</span>`;
}

export const StillReading = ({ pending }) =>
  pending > 0 &&
  html`
    <${Alert} icon="info" kind="lock" role="status"
      text="Reading ${counted(pending, "older result")}. The figures will fill in." />`;

/** What a screen says while it has nothing to show. */
export const Nothing = ({ icon, title, children }) => html`
  <div class="nothing"><span class="emblem"><${Icon} name=${icon} /></span><b>${title}</b><p>${children}</p></div>`;

/** With no `href` it is a plain line. */
export const LinkLine = ({ href, lead, title, note, children }) => html`
  <li>
    <${href ? "a" : "div"} class="line" href=${href || null}>
      ${lead}
      <span class="what"><b class="name">${title}</b><small>${note}</small></span>
      ${children}
      ${href && html`<${Icon} name="next" />`}
    <//>
  </li>`;

export const Facts = ({ facts }) => html`
  <dl class="facts">${facts.map(([label, value]) => html`<div><dd>${value ?? "–"}</dd><dt>${label}</dt></div>`)}</dl>`;

const SPARK = { width: 100, height: 30, margin: 3 };

/** A word-sized line of how values have moved. */
export function Sparkline({ values }) {
  if (values.length < 3) return null;
  const { width, height, margin } = SPARK;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const share = (value) => (high > low ? (value - low) / (high - low) : 0.5);
  const points = values.map((value, index) => [
    (width * index) / (values.length - 1),
    height - margin - (height - 2 * margin) * share(value),
  ]);
  return html`
    <svg class="sparkline" viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" aria-hidden="true">
      <polyline points=${points.join(" ")} />
    </svg>`;
}
