// What is needed now and then during a match.

import { address } from "../../api.js";
import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row, Toggle } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { CallerToggle } from "../caller/toggle.js";
import { useMatch } from "../match-scope.js";
import { roundLabel } from "../score-card.js";
import { ConfirmSheet, Sheet } from "../sheet.js";
import { areSoundsOn, setSounds } from "../sounds.js";
import { hasCamera } from "../state.js";
import { toast } from "../toast.js";
import { SideButtons } from "./choices.js";
import { NamesSheet } from "./names-sheet.js";

export function MatchMenu() {
  const { state, isLive, record, openSheet, closeSheet } = useMatch();
  const { match } = state;
  const { MENU, RoundSheet } = controlsOf(match);
  const round = viewOf(match).roundWord.toLowerCase();
  const isPlaying = match.status === "playing";
  const hasPlay = match.status !== "practice" && match.rounds.length > 0;
  const opening = ({ label, icon, Sheet: Opened }) =>
    html`<${Button} kind="item" icon=${icon} onClick=${() => openSheet(html`<${Opened} />`)}>${label}<//>`;

  async function replayRound() {
    if (!(await record({ type: "replay_round", round: state.play.round }))) return;
    closeSheet();
    toast("Struck out. Undo brings it back.");
  }

  const strikeOut = isLive ? `Replay this ${round}` : `Strike out ${round} ${roundLabel(match, state.play.round)}`;
  const bugReport = html`
    <${LinkButton} kind="item" icon="download" href=${address("/camera/bug-report.zip")} download="">
      Save this for a bug report
    <//>`;
  return html`
    <${Sheet} title="This match">
      ${isLive && html`<${SoundsToggle} /><${CallerToggle} />`}
      <div class="items">
        ${opening({ label: "Change names or colours", icon: "people", Sheet: NamesSheet })}
        ${(isPlaying || hasPlay) && MENU.map(opening)}
        ${isPlaying && opening({ label: `Enter a ${round} by hand`, icon: "list", Sheet: RoundSheet })}
        ${hasPlay && html`<${Button} kind="item" icon="undo" onClick=${replayRound}>${strikeOut}<//>`}
        ${hasPlay && opening({ label: "That was practice", icon: "bin", Sheet: PracticeSheet })}
        ${isPlaying && opening({ label: "End the match early", icon: "cup", Sheet: EndingSheet })}
        ${hasCamera(state) && bugReport}
      </div>
    <//>`;
}

function SoundsToggle() {
  const [isOn, setOn] = useState(areSoundsOn);
  function change(on) {
    setSounds(on);
    setOn(on);
  }
  return html`
    <${Toggle} label="Sounds on this phone" note="For a foul, a 20 or the queen" value=${isOn} onChange=${change} />`;
}

function PracticeSheet() {
  const { record } = useMatch();
  const setAside = () => record({ type: "practice" });
  return html`
    <${ConfirmSheet} title="Was that practice?" action="Take it off the record" onConfirm=${setAside}>
      The whole match comes off the record. You can bring it back from Matches.
    <//>`;
}

function EndingSheet() {
  const { apply } = useMatch();
  const end = (reason, team) => apply({ type: "end_match", reason, team });
  return html`
    <${Sheet} title="End the match early">
      <${SideButtons} label="Conceded by" onSide=${(team) => end("conceded", team)} />
      <${Group} label="Time is up"><${Row}><${Button} onClick=${() => end("time_up")}>The score stands<//><//><//>
      <${Group} label="No result">
        <${Row}><${Button} kind="danger" onClick=${() => end("abandoned")}>Abandon the match<//><//>
      <//>
    <//>`;
}
