// Each round, stepped through shot by shot on the diagram.

import { viewOf } from "../../games/views.js";
import { IconButton } from "../../parts/buttons.js";
import { Diagram } from "../../parts/diagram.js";
import { Card, Help } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { usePlaying } from "./playing.js";
import { shortLabel } from "./story.js";

export function Rounds({ match, rounds, path, revision }) {
  const { roundWord } = viewOf(match);
  const [chosen, setChosen] = useState(rounds[0].id);
  const round = rounds.find(({ id }) => id === chosen) ?? rounds[0];
  const tab = (each) => html`
    <button type="button" aria-pressed=${each === round} aria-label="${roundWord} ${shortLabel(match, each)}"
      onClick=${() => setChosen(each.id)}>
      <b>${shortLabel(match, each)}</b><span>${each.points_known === false ? "–" : each.points.join("–")}</span>
    </button>`;
  return html`
    <${Card} title="${roundWord} by ${roundWord.toLowerCase()}">
      <div class="picker choice round-tabs">${rounds.map(tab)}</div>
      <${Steps} key=${round.id} match=${match} round=${round} path="${path}/report/${round.id}" revision=${revision} />
    <//>`;
}

function Steps({ match, round, path, revision }) {
  const view = viewOf(match);
  const steps = useResource(path, revision);
  const { place: chosen, shown, isPlaying, goTo: setChosen, play } = usePlaying(steps.value);
  if (!steps.value) return html`<div class="stepped"><${Help}>${steps.error}<//></div>`;
  const last = steps.value.length - 1;
  const place = Math.min(chosen, last);
  const state = { match: { ...match, questions: [] }, play: steps.value[place] };
  const shot = state.play.last;
  if (!shot && view.pieces(state).length === 0) return html`<${Help}>Only its total was kept.<//>`;
  const shooter = shot && (match.teams[shot.team].players[Math.floor(shot.seat / 2)] ?? match.names[shot.team]);
  return html`
    <div class="stepped"><${Diagram} state=${{ ...state, play: shown ?? state.play }} /></div>
    ${
      shot &&
      html`
        <div class="scrubber">
          <${IconButton} icon=${isPlaying ? "pause" : "play"} label=${isPlaying ? "Stop" : "Play"}
            onClick=${isPlaying ? () => setChosen(place) : play} />
          <${IconButton} icon="back" label="Earlier" disabled=${place === 0} onClick=${() => setChosen(place - 1)} />
          <input type="range" min="0" max=${last} value=${place} aria-label=${view.shotWord}
            onInput=${({ target }) => setChosen(target.valueAsNumber)} />
          <${IconButton} icon="next" label="Later" disabled=${place === last} onClick=${() => setChosen(place + 1)} />
        </div>
        <div class="step-words" aria-live="polite">
          <div class="top-line">
            <${Named} look=${view.currentLook(state, shot.team)} name=${shooter} /><b>${shot.points?.join("–")}</b>
          </div>
          <small>${view.shotWord} ${place + 1} of ${round.shots.length}. ${shot.reason}</small>
        </div>`
    }`;
}
