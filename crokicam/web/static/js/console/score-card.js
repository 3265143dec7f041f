// A match round by round, and a round shot by shot.

import { viewOf } from "../games/views.js";
import { IconButton } from "../parts/buttons.js";
import { CallLine } from "../parts/call.js";
import { Icon } from "../parts/icon.js";
import { Card, Help } from "../parts/layout.js";
import { Named } from "../parts/looks.js";
import { roundNumber, SIDES } from "../story.js";
import { html } from "../ui.js";
import { withoutCommands } from "./wording.js";

const FLAGS = {
  out_of_turn: "out of turn",
  overruled: "the players ruled otherwise",
  corrected: "corrected",
  impossible: "the count does not add up",
};

const hasGames = (match) => match.rules.best_of > 1 || match.rounds.some((round) => round.game > 1);

/** "3", or in a later game "3 of game 2". */
export function roundLabel(match, id) {
  const game =
    match.rounds.find((round) => round.id === id)?.game ?? match.games.filter(({ complete }) => complete).length + 1;
  return `${roundNumber(match, id)}${game > 1 ? ` of game ${game}` : ""}`;
}

/** "Round 3", or "Board 3 of game 2". */
export const roundTitle = (match, id) => `${viewOf(match).roundWord} ${roundLabel(match, id)}`;

/** A shot's call in a list, with what is unusual about it. */
export function ShotWords({ shot, call }) {
  const notes = shot.flags.map((flag) => FLAGS[flag]).filter(Boolean);
  return html`<span class="what"><${CallLine} call=${call} />${notes.length > 0 && html`<small>${notes.join(", ")}</small>`}</span>`;
}

/** With `onRound(id)`, each round has a button to change it. */
export function RoundsTable({ match, onRound }) {
  const view = viewOf(match);
  const side = (team) =>
    html`<th scope="col"><${Named} look=${view.lookOf(match, team)} name=${match.names[team]} /></th>`;

  function lines(round, index) {
    const next = match.rounds[index + 1];
    const endsGame = round.counted && !(next?.counted && next.game === round.game);
    const game = endsGame && hasGames(match) && match.games.find(({ number }) => number === round.game);
    const isNewReason = round.why_not_counted && round.why_not_counted !== match.rounds[index - 1]?.why_not_counted;
    return html`
      ${isNewReason && html`<tr class="reason"><td colspan=${onRound ? 4 : 3}>${round.why_not_counted}</td></tr>`}
      <${RoundLine} match=${match} round=${round} onRound=${onRound} />
      ${game && html`<${GameLine} game=${game} hasPencils=${Boolean(onRound)} />`}`;
  }

  return html`
    <table class="rounds">
      <thead>
        <tr><th scope="col" aria-label=${view.roundWord}>#</th>${SIDES.map(side)}${onRound && html`<td />`}</tr>
      </thead>
      <tbody>
        ${match.rounds.map(lines)}
      </tbody>
    </table>`;
}

const GameLine = ({ game, hasPencils }) => html`
  <tr class="game">
    <th scope="row" aria-label="Game ${game.number}">G${game.number}</th>
    ${SIDES.map(
      (team) =>
        html`<td><span class="figure">${game.score[team]}</span>${game.winner === team && html`<${Icon} name="cup" />`}</td>`,
    )}
    ${hasPencils && html`<td />`}
  </tr>`;

function RoundLine({ match, round, onRound }) {
  const view = viewOf(match);
  const label = roundLabel(match, round.id);

  function cell(team) {
    const { figure, award, note } = view.roundCell(round, team);
    const gain = round.complete && round.counted && award > 0 && html`<b class="award">+${award}</b>`;
    return html`<td><span class="figure">${figure}</span>${gain}${note && html`<small>${note}</small>`}</td>`;
  }

  const pencil = html`
    <td>
      <${IconButton} class="plain" icon="pencil" label="Change ${view.roundWord.toLowerCase()} ${label}"
        onClick=${() => onRound(round.id)} />
    </td>`;
  return html`
    <tr class=${round.complete && round.counted ? null : "quiet"}>
      <th scope="row">${roundNumber(match, round.id)}</th>${SIDES.map(cell)}${onRound && pencil}
    </tr>`;
}

/** Latest first. With `onShot(id)`, each can be corrected. */
export function ShotList({ calls, round, onShot }) {
  function line(shot, index) {
    const content = html`
      <span class="count">${index + 1}</span>
      <${ShotWords} shot=${shot} call=${calls[shot.id]} />`;
    return onShot
      ? html`<li><button class="line" onClick=${() => onShot(shot.id)}>${content}<${Icon} name="next" /></button></li>`
      : html`<li><div class="line">${content}</div></li>`;
  }
  return html`<ol class="lines">${round.shots.map(line).reverse()}</ol>`;
}

export function Warnings({ match }) {
  const messages = [...new Set(match.warnings.map(({ message }) => withoutCommands(message)))];
  return (
    messages.length > 0 &&
    html`<${Card} title="Worth knowing">${messages.map((message) => html`<${Help}>${message}<//>`)}<//>`
  );
}
