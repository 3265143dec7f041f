// One side's card, on the console and the table display. Every figure comes from the server's scoreboard.

import { isSecret } from "../story.js";
import { classes, html } from "../ui.js";
import { FittedName } from "./fitted.js";
import { Icon } from "./icon.js";
import { Chip, Pips, paint } from "./looks.js";

const Badge = ({ icon, text, kind }) =>
  html`<span class=${classes("badge", kind)}><${Icon} name=${icon} /><span class="name">${text}</span></span>`;

/** Whether anyone is following the match shot by shot. If not, the turn means only who starts the next round. */
const isFollowed = ({ camera, scoreboard, play }) =>
  camera.state !== "none" || scoreboard.is_under_way || Boolean(play.last);

export function SideCard({ state, team }) {
  const { match, play, scoreboard } = state;
  const side = scoreboard.sides[team];
  const isShown = !isSecret(state);
  const shooter = match.teams[team].players.length > 1 && play.turn?.player;
  const turn = shooter || (scoreboard.is_under_way ? "To shoot" : "Starts");
  const style = { ...paint(side.look), "--name-lines": Math.max(...scoreboard.sides.map(({ lines }) => lines.length)) };
  return html`
    <section class=${classes("side", (side.is_up || side.is_winner) && "up")} style=${style} data-team=${team}>
      <h2><${Chip} look=${side.look} /><${FittedName} lines=${side.lines} /></h2>
      <div class="tally">${isShown ? html`<${Figures} side=${side} />` : html`<p class="score" aria-label="Score hidden">–</p>`}</div>
      ${isShown && scoreboard.is_under_way && html`<${Pips} look=${side.look} count=${side.left} total=${side.pieces} label="left" />`}
      <div class="badges">
        ${side.is_up && html`<${Badge} kind="turn" icon="play" text=${turn} />`}
        ${side.is_winner && html`<${Badge} kind="turn" icon="cup" text="Winner" />`}
        ${isShown && side.badge && isFollowed(state) && html`<${Badge} ...${side.badge} />`}
      </div>
    </section>`;
}

/** A figure with a caption reads "30 of 100", and one without "20s 2". */
const SmallFigure = ({ label, value, caption }) => html`
  <div class=${caption ? "captioned" : null}><dt>${caption || label}</dt><dd data-figure=${label}>${value}</dd></div>`;

const Figures = ({ side: { main, figures } }) => html`
  <p class="main"><b class="score" data-figure=${main.label}>${main.value}</b><small>${main.caption}</small></p>
  <dl>${figures.map((figure) => html`<${SmallFigure} ...${figure} />`)}</dl>`;
