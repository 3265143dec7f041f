// One side's card, on the console and the table display.

import { viewOf } from "../games/views.js";
import { isOver, isSecret } from "../story.js";
import { classes, html } from "../ui.js";
import { Icon } from "./icon.js";
import { Chip, Pips, paint } from "./looks.js";

export const Badge = ({ icon, text, kind }) =>
  html`<span class=${classes("badge", kind)}><${Icon} name=${icon} /><span class="name">${text}</span></span>`;

export function SideCard({ state, team }) {
  const { match, play } = state;
  const view = viewOf(match);
  const look = view.currentLook(state, team);
  const { figures, left, badges } = view.standing(state, team);
  const games = match.rules.best_of > 1 ? [{ label: "Games", value: match.games_won[team] }] : [];
  const isPlaying = !isOver(match);
  const isUp = isPlaying && play.turn?.team === team;
  const isWinner = match.winner === team;
  const isShown = !isSecret(state);
  const shooter = match.rules.players === 4 && play.turn?.player;
  return html`
    <section class=${classes("side", (isUp || isWinner) && "up")} style=${paint(look)} data-team=${team}>
      <h2><${Chip} look=${look} /><span class="name">${play.names[team]}</span></h2>
      <div class="tally">
        <p class="score" aria-label=${isShown ? `Score ${match.score[team]}` : "Score hidden"}>
          ${isShown ? match.score[team] : "–"}
        </p>
        ${isShown && html`<${Figures} figures=${[...figures, ...games]} />`}
      </div>
      ${isShown && isPlaying && html`<${Pips} look=${look} ...${left} />`}
      <div class="badges">
        ${isUp && html`<${Badge} kind="turn" icon="play" text=${shooter || "To shoot"} />`}
        ${isWinner && html`<${Badge} kind="turn" icon="cup" text="Winner" />`}
        ${isShown && isPlaying && badges.map((badge) => html`<${Badge} ...${badge} />`)}
      </div>
    </section>`;
}

const Figures = ({ figures }) =>
  html`<dl>${figures.map(({ label, value }) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;
