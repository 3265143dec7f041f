// The coach in a review: its line under a shot, and its section with the chart and the turning points.

import { viewOf } from "../../games/views.js";
import { Button, Toggle } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Help } from "../../parts/layout.js";
import { counted, percent } from "../../parts/words.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { isInControl } from "../state.js";
import { ChanceChart } from "./chart.js";
import { CoachSheet, placeOf } from "./shot-sheet.js";
import { coachedShot } from "./use-coach.js";

const NOTICES = {
  working: "Working out the chance after each shot…",
  failed: "This match could not be analysed. Try again in a minute.",
  off: "It says nothing during a match, unless the players switch it on.",
  hidden: "It says nothing while the score is hidden.",
};

const change = ({ before, after }) => `${percent(before)} to ${percent(after)}`;

/** The coach's word on the shot under review, which opens it beside the best one. */
export function CoachLine({ coach }) {
  const { state, openSheet } = useMatch();
  const shot = coachedShot(coach, state.moment.shot);
  if (!shot) return null;
  const open = () => openSheet(html`<${CoachSheet} shot=${shot} coach=${coach} opensOnBest />`);
  return html`
    <button type="button" class="line coach-line" onClick=${open}>
      <span class="what"><b>${shot.words || "The coach’s shot"}</b><small>Simulated chance: ${change(shot)}</small></span>
      <${Icon} name="next" />
    </button>`;
}

/** `onMoment` goes to a moment, and `onJump` also brings the board into view. */
export function CoachSection({ coach, onMoment, onJump }) {
  const { state, path } = useMatch();
  const { status, analysis } = coach;
  if (status === "none") return null;

  async function switchTo(isOn) {
    await attempt("PUT", `${path}/coach`, { during_play: isOn });
    coach.reload();
  }
  const canSwitch = coach.is_in_play && status !== "hidden" && isInControl(state);
  return html`
    <section class="coach" aria-label="Coach">
      <h3>Coach<small>Simulated</small></h3>
      <${Help}>${NOTICES[status]}<//>
      ${status === "failed" && html`<${Button} onClick=${coach.reload}>Try again<//>`}
      ${canSwitch && html`<${Toggle} label="Coach during this match" value=${status !== "off"} onChange=${switchTo} />`}
      ${
        analysis &&
        html`
          <${TurningPoints} coach=${coach} onMoment=${onMoment} />
          <h4>Chance of the round</h4>
          <${ChanceChart} state=${state} coach=${coach} onMoment=${onJump} />
          <${Fits} match=${state.match} fits=${analysis.fits} />`
      }
    </section>`;
}

function TurningPoints({ coach, onMoment }) {
  const { state, openSheet } = useMatch();
  function line(id, index) {
    const shot = coachedShot(coach, id);
    function open() {
      onMoment({ round: shot.round, shot: id });
      openSheet(html`<${CoachSheet} shot=${shot} coach=${coach} />`);
    }
    return html`
      <li key=${id}>
        <button type="button" class="line" onClick=${open}>
          <span class="turning-number">${index + 1}</span>
          <span class="what">
            <b>${state.match.names[shot.team]}: ${change(shot)}</b>
            <small>${[placeOf(state.match, shot), shot.words].filter(Boolean).join(". ")}</small>
          </span>
          <${Icon} name="next" />
        </button>
      </li>`;
  }
  const ids = coach.analysis.turning_points;
  return ids.length > 0 && html`<h4>Turning points</h4><ol class="lines turning-points">${ids.map(line)}</ol>`;
}

function Fits({ match, fits }) {
  const whose = (seat) => {
    const partner = match.rules.players > 2 ? `, seat ${seat + 1}` : "";
    return seat === null ? "The board" : match.names[seat % 2] + partner;
  };
  const shotWord = viewOf(match).shotWord.toLowerCase();
  const line = ({ label, words, shots }) =>
    html`<li>${label}: ${words}, ${shots ? `from ${counted(shots, shotWord)}` : "assumed"}</li>`;
  const group = (seat) =>
    html`<h4>${whose(seat)}</h4><ul class="fits">${fits.filter((fit) => fit.seat === seat).map(line)}</ul>`;
  return html`
    <details>
      <summary>Details</summary>
      <${Help}>
        Each position is played thousands of times in a simulator, with the errors below. A player’s come from this match
        and their earlier ones, and include the camera’s own. A tie counts as half a win.
      <//>
      ${[...new Set(fits.map(({ seat }) => seat))].map(group)}
    </details>`;
}
