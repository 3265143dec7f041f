// What is needed now and then during a match.

import { address } from "../../api.js";
import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { isOver } from "../../story.js";
import { html } from "../../ui.js";
import { CallerToggle } from "../caller/caller.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { roundLabel } from "../score-card.js";
import { ConfirmSheet, Sheet } from "../sheet.js";
import { SoundsToggle } from "../sounds.js";
import { hasCamera } from "../state.js";
import { toast } from "../toast.js";
import { SideButtons } from "./choices.js";
import { NamesSheet } from "./names-sheet.js";

export const setPaused = (paused) => attempt("PUT", "/match/paused", { paused });

/** `roundId` is the round that it acts on, if not the one on show. */
export function MatchMenu({ roundId }) {
  const { state, isLive, openSheet, closeSheet } = useMatch();
  const { match } = state;
  const { MENU, RoundSheet, PhotoSheet } = controlsOf(match);
  const id = roundId ?? state.play.round;
  const word = viewOf(match).roundWord.toLowerCase();
  const thisRound = `${word} ${roundLabel(match, id)}`;
  const isPlaying = match.status === "playing";
  const hasPlay = match.status !== "practice" && match.rounds.length > 0;
  const isRoundOpen = hasPlay && match.rounds.some((round) => round.id === id && !round.complete);
  const isWatched = hasCamera(state) || isRoundOpen;
  const opening = ({ label, icon, Sheet: Opened, ...given }) =>
    html`<${Button} kind="item" icon=${icon} onClick=${() => openSheet(html`<${Opened} ...${given} />`)}>${label}<//>`;

  const pause = html`
    <${Button} kind="item" icon="pause" onClick=${async () => (await setPaused(true)) && closeSheet()}>
      Pause the camera
    <//>`;
  const bugReport = html`
    <${LinkButton} kind="item" icon="download" href=${address("/camera/bug-report.zip")} download="">
      Save this for a bug report
    <//>`;
  return html`
    <${Sheet} title="This match">
      <div class="items">
        ${hasCamera(state) && !state.paused && !isOver(match) && pause}
        ${opening({ label: "Change names or colours", icon: "people", Sheet: NamesSheet })}
        ${(isPlaying || hasPlay) && MENU.filter(({ needsPlay }) => !needsPlay || (isPlaying && isLive)).map(opening)}
        ${isPlaying && (isWatched || !isLive) && opening({ label: `Score the ${word} by hand`, icon: "list", Sheet: RoundSheet })}
        ${isPlaying && isWatched && isLive && opening({ label: "Score it from a photo", icon: "camera", Sheet: PhotoSheet })}
        ${hasCamera(state) && bugReport}
      </div>
      ${isLive && html`<${SoundsToggle} /><${CallerToggle} />`}
      <div class="items apart">
        ${isRoundOpen && opening({ label: `End ${thisRound} now`, icon: "check", Sheet: EndRoundSheet, id, thisRound })}
        ${hasPlay && opening({ label: `Strike out ${thisRound}`, icon: "close", Sheet: StrikeOutSheet, id, thisRound })}
        ${isPlaying && opening({ label: "End the match early", icon: "cup", Sheet: EndingSheet })}
        ${hasPlay && opening({ label: "That was practice", icon: "bin", Sheet: PracticeSheet })}
      </div>
    <//>`;
}

function EndRoundSheet({ id, thisRound }) {
  const { state, record } = useMatch();
  const { RoundSheet, ENDS_AS_IT_LIES } = controlsOf(state.match);
  if (!ENDS_AS_IT_LIES) return html`<${RoundSheet} id=${id} />`;
  return html`
    <${ConfirmSheet} title="End ${thisRound} now?" action="End it" onConfirm=${() => record({ type: "end_round", round: id })}>
      It is scored as it stands, without the shots that are left.
    <//>`;
}

function StrikeOutSheet({ id, thisRound }) {
  const { record } = useMatch();
  async function strikeOut() {
    const answer = await record({ type: "replay_round", round: id });
    if (answer) toast("Struck out. Undo brings it back.");
    return answer;
  }
  return html`
    <${ConfirmSheet} title="Strike out ${thisRound}?" action="Strike it out" onConfirm=${strikeOut}>
      Its shots and points come off the score, so that it can be played again.
    <//>`;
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
      <div class="apart">
        <${Button} kind="item danger" icon="close" onClick=${() => end("abandoned")}>Abandon it, with no result<//>
      </div>
    <//>`;
}
