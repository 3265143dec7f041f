// One shot beside the coach's: its clip, the best shot, and how much was choice and how much execution.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { Button, Choice } from "../../parts/buttons.js";
import { Diagram } from "../../parts/diagram.js";
import { Empty, Help } from "../../parts/layout.js";
import { percent } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { Facts } from "../players/parts.js";
import { attempt } from "../requests.js";
import { goTo } from "../route.js";
import { roundTitle } from "../score-card.js";
import { Sheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { BestShot } from "./best-shot.js";

/** "Round 2, shot 14". */
export function placeOf(match, { round, shot }) {
  const { shots } = match.rounds.find(({ id }) => id === round) ?? { shots: [] };
  const number = shots.findIndex(({ id }) => id === shot) + 1;
  return `${roundTitle(match, round)}, ${viewOf(match).shotWord.toLowerCase()} ${number}`;
}

/** The review must be at this shot's moment, or on its way there. */
export function CoachSheet({ shot, coach, opensOnBest = false }) {
  const { state, path } = useMatch();
  const [isBestShown, setBestShown] = useState(opensOnBest);
  const { best } = shot;
  const views = [
    { value: false, label: "What happened" },
    { value: true, label: shot.is_best_better ? "A better shot" : "The coach’s shot" },
  ];
  const facts = [
    ["Best shot", percent(shot.before)],
    ...(shot.chosen === null ? [] : [["Shot chosen", percent(shot.chosen)]]),
    ["As it went", percent(shot.after)],
  ];
  async function practise() {
    if (await attempt("POST", `${path}/coach/${shot.shot}/practice`)) goTo("practice");
  }
  const waits = coach.is_board_in_use ? " While you practise, the match in progress waits." : "";
  return html`
    <${Sheet} title=${placeOf(state.match, shot)}>
      <div class="coach-shot">
        <${Choice} options=${views} value=${isBestShown} onChange=${setBestShown} />
        <div class="shown">${isBestShown ? html`<${BestShot} state=${state} best=${best} />` : html`<${Played} shot=${shot} />`}</div>
        <p aria-live="polite">${isBestShown ? best.words : shot.words || "The camera did not see this shot’s path"}.</p>
        <${Facts} facts=${facts} />
        <${Help}>${state.match.names[shot.team]}’s chance of the round, simulated.${isInControl(state) && waits}<//>
        ${best.goal && isInControl(state) && html`<${Button} icon="target" onClick=${practise}>Practise this position<//>`}
      </div>
    <//>`;
}

/** The shot's clip, or with none the diagram of what it left. */
function Played({ shot: { round, shot } }) {
  const { state, path } = useMatch();
  const [hasFailed, setFailed] = useState(false);
  if (state.moment.shot !== shot) return html`<${Empty}>Loading…<//>`;
  if (state.picture?.kind !== "video" || hasFailed) return html`<${Diagram} state=${state} />`;
  return html`
    <video src=${address(`${path}/moment/clip.mp4`, { round, shot })} aria-label="The shot" autoplay loop muted playsinline
      controls onError=${() => setFailed(true)} />`;
}
