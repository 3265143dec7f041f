// A tap on the board: change the disc there, or add one that the camera missed.

import { Fact, SideButtons } from "../../console/corrections/choices.js";
import { CloseUp } from "../../console/corrections/close-up.js";
import { useMatch } from "../../console/match-scope.js";
import { ClosedSheet, Sheet } from "../../console/sheet.js";
import { hasCamera, sideOptions } from "../../console/state.js";
import { Button } from "../../parts/buttons.js";
import { Help } from "../../parts/layout.js";
import { shownRound } from "../../story.js";
import { html } from "../../ui.js";

const OUTER_LINE_MM = 304.8;
const VALUES = [20, 15, 10, 5, 0].map((value) => ({ value, label: value || "Out" }));

export const isInPlay = (mm) => Math.hypot(...mm) <= OUTER_LINE_MM;

export function PieceSheet({ id }) {
  const { state, apply } = useMatch();
  const { play } = state;
  const disc = [...play.discs, ...play.to_remove, ...play.other_discs].find((each) => each.id === id);
  if (!disc) return html`<${ClosedSheet} />`;
  const when = state.moment?.shot == null ? {} : { shot: state.moment.shot, tidied: true };
  const correct = (changes) => apply({ type: "correct_disc", disc: id, ...when, ...changes });
  const margin =
    disc.margin_mm != null &&
    html`<details><summary>How close?</summary><${Help}>${disc.margin_mm.toFixed(1)} mm from scoring differently.<//></details>`;
  return html`
    <${Sheet} title="${play.names[disc.team]}’s disc">
      <div class="close-up"><${CloseUp} mm=${disc.mm} moment=${state.moment} />${disc.reason ? html`<${Help}>${disc.reason}<//>` : margin}</div>
      <${Fact} label="Worth" options=${VALUES} value=${disc.points ?? 0} onChange=${(points) => correct({ points })} />
      <${Fact} label="Belongs to" options=${sideOptions(state)} value=${disc.team}
        onChange=${(team) => correct({ team })} />
      <div class="apart">
        <${Button} kind="item danger" icon="bin" onClick=${() => correct({ remove: true })}>Not a disc<//>
      </div>
    <//>`;
}

const isLastShot = (state) => shownRound(state)?.shots.at(-1)?.id === state.moment.shot;

export function AddPieceSheet({ mm }) {
  const { state, isLive, apply } = useMatch();
  const { play } = state;
  if (state.moment?.shot != null && !isLastShot(state)) {
    return html`
      <${Sheet} title="Add a disc here">
        <p>A missed disc counts where it lies when the round ends. Go to the round’s last shot, and tap it there.</p>
      <//>`;
  }
  const adding = (label, round) =>
    html`<${SideButtons} label=${label} onSide=${(team) => apply({ type: "add_disc", team, mm, round })} />`;
  return html`
    <${Sheet} title="Add a disc here">
      ${adding(play.open || !isLive ? "It belongs to" : "Missed in the round just played, for", play.round)}
      ${isLive && !play.open && play.turn && !hasCamera(state) && adding("The first of the next round, for", play.next_round)}
    <//>`;
}

/** For those who cannot point at the board. */
function AddByValueSheet() {
  const { state, apply } = useMatch();
  const adding = (points) => html`
    <${SideButtons} label="Worth ${points}, for"
      onSide=${(team) => apply({ type: "add_disc", team, points, round: state.play.round })} />`;
  return html`<${Sheet} title="Add a missed disc">${[15, 10, 5].map(adding)}<//>`;
}

export const MENU = [{ label: "Add a missed disc", icon: "plus", Sheet: AddByValueSheet }];
