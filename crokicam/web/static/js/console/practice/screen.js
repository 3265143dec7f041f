// Practice: choosing a drill, or the one in play.

import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { CallerToggle } from "../caller/caller.js";
import { PlayerField } from "../players/picker.js";
import { attempt } from "../requests.js";
import { hasCamera, isInControl } from "../state.js";
import { BestsLine } from "./bests.js";
import { Drill, stopDrill } from "./drill.js";

// Whoever practised last on this phone, since the page opened.
let lastName = "";

/** #practice/DRILL/NAME offers that one drill to that player. */
export function PracticeScreen({ state, argument }) {
  if (state.practice) return html`<${Drill} state=${state} />`;
  const [only, name = ""] = argument.split("/");
  // Unlike decodeURIComponent, this takes a mistyped address without throwing.
  const player = new URLSearchParams(`name=${name}`).get("name");
  return html`<${Drills} key=${argument} state=${state} only=${only} player=${player} />`;
}

function Drills({ state, only, player }) {
  const [name, setName] = useState(player || lastName);
  const drills = useResource(`/practice?${new URLSearchParams({ player: name })}`);

  function start(drill) {
    lastName = name;
    attempt("POST", "/practice", { drill: drill.key, player: name });
  }

  const line = (bests) => html`
    <li>
      <button type="button" class="line" onClick=${() => start(bests.drill)}>
        <span class="emblem"><${Icon} name="play" /></span><${BestsLine} bests=${bests} />
      </button>
    </li>`;
  const isOffered = ({ drill }) => drill.game === state.game && (!only || drill.key === only);
  const isMatchOpen = state.match.status === "playing" && state.match.rounds.length > 0;
  const how = hasCamera(state) ? "Just shoot: the camera counts." : "With no camera, you tap each shot in.";
  return html`
    <${Card} title="Practice">
      <${Help}>${how} Practice is kept apart from match figures.<//>
      <div class="group"><${PlayerField} label="Who is practising?" value=${name} onChange=${setName} /></div>
    <//>
    <${Card} title="Start a drill">
      ${isMatchOpen && html`<${Help}>The match in progress waits until you stop.<//>`}
      ${
        drills.value
          ? html`<ul class="lines">${drills.value.filter(isOffered).map(line)}</ul>`
          : html`<${Waiting} resource=${drills} />`
      }
      ${only && html`<${LinkButton} kind="plain" href="#practice">All drills<//>`}
    <//>
    <${Card}><${CallerToggle} /><//>`;
}

/** For the play screen, whose match the camera is not watching meanwhile. */
export const PracticeNotice = ({ state }) =>
  state.practice &&
  html`
    <div class="call paused practising">
      <h2><${Icon} name="target" /><span>Practice is on, so the camera is not scoring this match</span></h2>
      ${
        isInControl(state) &&
        html`<${Row}><${LinkButton} href="#practice">Go to it<//><${Button} onClick=${stopDrill}>Stop practice<//><//>`
      }
    </div>`;
