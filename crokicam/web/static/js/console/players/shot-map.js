// Where a player's shots go, on the board as they see it from their seat.

import { VIEWS } from "../../games/views.js";
import { Choice } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";

// Of the map's half-width.
const MARK_SHARE = 0.022;

/** The board with the player's seat at the bottom. Children are drawn in millimetres, with y down. */
export function SeatedBoard({ game, reachMm = VIEWS[game].reachMm, label, children }) {
  const { EmptyBoard } = VIEWS[game];
  return html`
    <figure class="seated">
      <svg class="diagram" viewBox=${`${-reachMm} ${-reachMm} ${2 * reachMm} ${2 * reachMm}`} role="img" aria-label=${label}>
        <${EmptyBoard} />${children}
      </svg>
      <figcaption>Your seat</figcaption>
    </figure>`;
}

export const Cross = ({ mm: [x, y], size }) =>
  html`<path class="missed" d="M${x - size} ${-y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}" />`;

const Ring = ({ mm: [x, y], size }) => html`<circle class="made" cx=${x} cy=${-y} r=${size * 1.15} />`;

export function ShotMap({ game, maps }) {
  const filled = maps.filter(({ made, missed }) => made.length + missed.length > 0);
  const [key, setKey] = useState(filled[0].key);
  const shown = filled.find((each) => each.key === key) ?? filled[0];
  const { label, help, made, missed, finding, hole_reach_mm: holeReachMm } = shown;
  const reachMm = holeReachMm ?? VIEWS[game].reachMm;
  const size = reachMm * MARK_SHARE;
  const beyond = missed.filter((mm) => Math.max(...mm.map(Math.abs)) > reachMm).length;
  const isAtHole = holeReachMm !== null;
  return html`
    <${Card} title="Shot map">
      ${filled.length > 1 && html`<${Choice} options=${filled.map((each) => ({ value: each.key, label: each.label }))} value=${key} onChange=${setKey} />`}
      ${finding && html`<p class="finding"><b>${finding.sentence}</b><small>${finding.evidence}</small></p>`}
      <${SeatedBoard} game=${game} reachMm=${reachMm} label="${label}: ${made.length} made and ${missed.length} missed">
        ${!isAtHole && made.map((mm) => html`<${Ring} mm=${mm} size=${size} />`)}
        ${missed.map((mm) => html`<${Cross} mm=${mm} size=${size} />`)}
        ${isAtHole && html`<text class="in-hole">${made.length}</text>`}
      <//>
      <p class="key">
        <span><svg viewBox="-8 -8 16 16" aria-hidden="true"><${Ring} mm=${[0, 0]} size=${5} /></svg>${made.length} ${isAtHole ? "in the hole" : "made"}</span>
        <span><svg viewBox="-8 -8 16 16" aria-hidden="true"><${Cross} mm=${[0, 0]} size=${5} /></svg>${missed.length} missed</span>
      </p>
      <${Help}>
        ${[`${help}, in the latest matches.`, beyond > 0 && `${beyond} stopped outside this picture.`, !finding && "No pattern stands out yet."].filter(Boolean).join(" ")}
      <//>
    <//>`;
}
