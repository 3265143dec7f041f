// Correcting a shot. The game adds what is its own; who shot, a false or missed shot and a round's end are common.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, Row } from "../../parts/buttons.js";
import { Help } from "../../parts/layout.js";
import { isSecret } from "../../story.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { ClosedSheet, Sheet } from "../sheet.js";
import { sideOptions } from "../state.js";
import { Fact, SideButtons } from "./choices.js";

/** With no `id`, as before the first shot, it offers only to add one. */
export function ShotSheet({ id }) {
  const scope = useMatch();
  const { state, apply, isLive } = scope;
  const { match } = state;
  const { shotWord, roundWord } = viewOf(match);
  const controls = controlsOf(match);
  const round = match.rounds.find(({ shots }) => shots.some((shot) => shot.id === id));
  const shot = round?.shots.find((each) => each.id === id);
  if (id && !shot) return html`<${ClosedSheet} />`;

  const word = shotWord.toLowerCase();
  const isLast = !shot || shot === round.shots.at(-1);
  const correct = (changes) => apply({ type: controls.CORRECTION, shot: id, ...changes });
  const missed = (when, placing) => html`
    <${SideButtons} label="Add a missed ${word} ${when}"
      onSide=${(team) => controls.addShot(scope, { team, ...placing })} />`;
  // On the board, what follows the last shot is the next, whichever round that begins.
  const missedShots = isLive
    ? [isLast ? missed("by", {}) : missed("before it by", { before: id })]
    : [missed("before it by", { before: id }), isLast && missed("after it by", { round: round.id })];
  const facts = html`
    <p>${shot?.reason}</p>
    <${controls.ShotFacts} shot=${shot} onChange=${correct} />
    <${Fact} label="Played by" options=${sideOptions(state)} value=${shot?.team}
      onChange=${(team) => correct({ team })} />`;
  const remove = html`<${Button} kind="danger" onClick=${() => apply({ type: "remove_shot", shot: id })}>Not a ${word}<//>`;
  const endRound = html`<${Button} onClick=${() => controls.endRound(scope)}>End the ${roundWord.toLowerCase()}<//>`;
  return html`
    <${Sheet} title=${isSecret(state) || !shot ? "Fix a call" : `${shotWord} ${round.shots.indexOf(shot) + 1}`}>
      ${shot && facts}
      ${missedShots}
      <${Row}>${shot && remove}${isLast && round && !round.complete && endRound}<//>
      ${(isLast || !isLive) && html`<${Help}>${controls.BOARD_HINT}<//>`}
    <//>`;
}
