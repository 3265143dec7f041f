// A match round by round, and a round shot by shot.

import { viewOf } from "../games/views.js";
import { IconButton } from "../parts/buttons.js";
import { Icon } from "../parts/icon.js";
import { Named } from "../parts/looks.js";
import { roundNumber, SIDES } from "../story.js";
import { html } from "../ui.js";

const FLAGS = {
  out_of_turn: "out of turn",
  overruled: "the players ruled otherwise",
  corrected: "corrected",
  impossible: "the count does not add up",
};

/** "3", or "2.3" in a match that has reached a second game. */
export function roundLabel(match, id) {
  const game = match.rounds.find((round) => round.id === id)?.game ?? match.rounds.at(-1)?.game;
  const hasGames = match.rounds.some((round) => round.game > 1);
  return `${hasGames ? `${game}.` : ""}${roundNumber(match, id)}`;
}

/** The ruling on a shot, with what is unusual about it. */
export function shotWords({ reason, flags }) {
  const notes = flags.map((flag) => FLAGS[flag]).filter(Boolean);
  return notes.length > 0 ? `${reason} (${notes.join(", ")})` : reason;
}

/** With `onRound(id)`, each round has a button to change it. */
export function RoundsTable({ match, onRound }) {
  const view = viewOf(match);
  const side = (team) =>
    html`<th scope="col"><${Named} look=${view.lookOf(match, team)} name=${match.names[team]} /></th>`;
  return html`
    <table class="rounds">
      <thead>
        <tr><th scope="col" aria-label=${view.roundWord}>#</th>${SIDES.map(side)}${onRound && html`<td />`}</tr>
      </thead>
      <tbody>
        ${match.rounds.map((round) => html`<${RoundLine} match=${match} round=${round} onRound=${onRound} />`)}
      </tbody>
    </table>`;
}

function RoundLine({ match, round, onRound }) {
  const view = viewOf(match);
  const label = roundLabel(match, round.id);

  function cell(team) {
    const { figure, note } = view.roundCell(round, team);
    const award = round.complete && round.awarded[team] > 0 && html`<b class="award">+${round.awarded[team]}</b>`;
    return html`<td><span class="figure">${figure}</span>${award}${note && html`<small>${note}</small>`}</td>`;
  }

  const pencil = html`
    <td>
      <${IconButton} class="plain" icon="pencil" label="Change ${view.roundWord.toLowerCase()} ${label}"
        onClick=${() => onRound(round.id)} />
    </td>`;
  return html`
    <tr class=${round.complete ? null : "quiet"}><th scope="row">${label}</th>${SIDES.map(cell)}${onRound && pencil}</tr>`;
}

/** Latest first. With `onShot(id)`, each can be corrected. */
export function ShotList({ match, round, onShot }) {
  function line(shot, index) {
    const content = html`
      <span class="count">${index + 1}</span>
      <span class="what">
        <b class="name">${match.names[shot.team]}</b>
        <small class=${shot.foul ? "bad" : null}>${shotWords(shot)}</small>
      </span>`;
    return onShot
      ? html`<li><button class="line" onClick=${() => onShot(shot.id)}>${content}<${Icon} name="next" /></button></li>`
      : html`<li><div class="line">${content}</div></li>`;
  }
  return html`<ol class="lines">${round.shots.map(line).reverse()}</ol>`;
}
