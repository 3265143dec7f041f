// The screen that stays open during a match.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { useHabit } from "../../memory.js";
import { Card } from "../../parts/layout.js";
import { SideCard } from "../../parts/side-card.js";
import { isOver, isSecret, SIDES, shownRound } from "../../story.js";
import { classes, html, useLayoutEffect, useRef } from "../../ui.js";
import { useWay } from "../app/use-app.js";
import { CameraOffer } from "../camera/offer.js";
import { ShotSheet } from "../corrections/shot-sheet.js";
import { useMatch } from "../match-scope.js";
import { PracticeNotice } from "../practice/screen.js";
import { ReportLink } from "../report/link.js";
import { RoundsTable, ShotList, Warnings } from "../score-card.js";
import { isInControl } from "../state.js";
import { Board, isBoardOfUse } from "./board.js";
import { ByHand, mustTapShots } from "./by-hand.js";
import { Calls, pressingQuestion } from "./calls.js";
import { Tools } from "./tools.js";

export function PlayScreen({ state }) {
  const { match, scoreboard } = state;
  const mayChange = isInControl(state);
  const [prefersTaps, setPrefersTaps] = useHabit("shot-by-shot");
  const isTapping = prefersTaps || mustTapShots(state);
  const prefersPhoto = useWay() === "photo";
  const fold = useTopMeasured();
  const hasBoard = isBoardOfUse(state);
  const isAsking = Boolean(pressingQuestion(state));
  // While a question is up it goes below, to leave the first screenful to the question and the board.
  const byHand = html`
    <div class="quick">
      ${mayChange && !isOver(match) && html`<${ByHand} isTapping=${isTapping} onTapping=${setPrefersTaps} prefersPhoto=${prefersPhoto} />`}
    </div>`;
  return html`
    <div ref=${fold} class=${classes("fold", hasBoard && "with-board", isAsking && "asking")}>
      <${PracticeNotice} state=${state} />
      <div class="sides">
        ${SIDES.map((team) => html`<${SideCard} state=${state} team=${team} />`)}
        ${scoreboard.is_playing && !scoreboard.is_under_way && html`<p class="goal">${scoreboard.goal}</p>`}
      </div>
      <div class="calls" aria-live="polite"><${Calls} /></div>
      ${!isAsking && byHand}
      ${hasBoard && html`<div class="board"><${Board} /></div>`}
      <div class="tools">${mayChange && html`<${Tools} hasCalls=${isTapping || Boolean(state.play.last)} />`}</div>
    </div>
    <div class="record">
      ${isAsking && byHand}
      ${!isSecret(state) && html`<${MatchSoFar} />`}
      <${isOver(match) ? ReportLink : CameraOffer} state=${state} />
    </div>`;
}

/** Gives the element its distance from the top of the page as --top, since the alerts above it come and go. */
function useTopMeasured() {
  const element = useRef(null);
  useLayoutEffect(() => {
    const { style, parentElement } = element.current;
    const measure = () => style.setProperty("--top", `${parentElement.offsetTop}px`);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  });
  return element;
}

function MatchSoFar() {
  const { state, openSheet } = useMatch();
  const { match } = state;
  const { RoundSheet } = controlsOf(match);
  const round = shownRound(state);
  const opening = (Sheet) => (isInControl(state) ? (id) => openSheet(html`<${Sheet} id=${id} />`) : null);
  return [
    match.rounds.length > 0 &&
      html`<${Card} title="Score card"><${RoundsTable} match=${match} onRound=${opening(RoundSheet)} /><//>`,
    round?.shots.length > 0 &&
      html`
        <${Card} title="This ${viewOf(match).roundWord.toLowerCase()}">
          <${ShotList} calls=${state.calls} round=${round} onShot=${opening(ShotSheet)} />
        <//>`,
    html`<${Warnings} match=${match} />`,
  ];
}
