// Going through a stored match shot by shot.

import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, IconButton, LinkButton } from "../../parts/buttons.js";
import { moodOf } from "../../parts/call.js";
import { Empty } from "../../parts/layout.js";
import { Named } from "../../parts/looks.js";
import { counted } from "../../parts/words.js";
import { roundResult, SIDES, shownRound } from "../../story.js";
import { classes, html, useEffect, useRef } from "../../ui.js";
import { CoachLine, CoachSection } from "../coach/review.js";
import { useMatchCoach } from "../coach/use-coach.js";
import { MatchMenu } from "../corrections/match-menu.js";
import { Question } from "../corrections/question.js";
import { ShotSheet } from "../corrections/shot-sheet.js";
import { UndoButtons, useUndo } from "../corrections/undo.js";
import { useMatch } from "../match-scope.js";
import { outcome } from "../matches/words.js";
import { roundTitle, ShotWords } from "../score-card.js";
import { isInControl } from "../state.js";
import { toast } from "../toast.js";
import { useKeys } from "../use-keys.js";
import { isSameMoment, momentOfQuestion, momentsOf, questionsAt } from "./moments.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

/** `asked` is the moment last given to `onMoment`. The state's own may lag behind it, or differ if it has gone. */
export function Review({ asked, onMoment }) {
  const { state, path } = useMatch();
  const { match } = state;
  const coach = useMatchCoach(path, state);
  const moments = momentsOf(match);
  const place = usePlace(moments, asked ?? state.moment, onMoment);
  const step = (by) => moments[place + by] && onMoment(moments[place + by]);
  useKeys({ arrowleft: () => step(-1), arrowright: () => step(1) });

  function jumpTo(moment) {
    onMoment(moment);
    scrollTo(0, 0);
  }

  const top = html`
    <div class="review-top">
      <${LinkButton} kind="plain" icon="back" href="#matches/${match.id}">Score card<//>
      <h2 class="name">${outcome(match)}</h2>
    </div>`;
  if (moments.length === 0) return [top, html`<${Empty}>Nothing was played in this match.<//>`];
  return html`
    ${top}
    <div class="moment">
      <div class="stepping">
        <${IconButton} icon="back" label="Previous" disabled=${place <= 0} onClick=${() => step(-1)} />
        <${Standing} />
        <${IconButton} icon="next" label="Next" disabled=${place >= moments.length - 1} onClick=${() => step(1)} />
      </div>
      <${Stage} />
      <div class="calls" aria-live="polite"><${Verdict} onMoment=${onMoment} /></div>
      ${questionsAt(match, state.moment).length === 0 && html`<${CoachLine} coach=${coach} />`}
      ${isInControl(state) && html`<${Tools} moment=${moments[Math.min(place, moments.length - 1)]} />`}
    </div>
    <${Timeline} state=${state} onMoment=${jumpTo}>
      <${CoachSection} coach=${coach} onMoment=${onMoment} onJump=${jumpTo} />
    <//>`;
}

/** The moment's place among the others. If it is removed, review goes on from the one that takes its place. */
function usePlace(moments, moment, onMoment) {
  const last = useRef(0);
  const found = moments.findIndex((each) => isSameMoment(each, moment));
  if (found >= 0) last.current = found;
  useEffect(() => {
    if (found < 0 && moments.length > 0) onMoment(moments[Math.min(last.current, moments.length - 1)]);
  }, [found]);
  return last.current;
}

/** Where in the match this is, with the round's running figures, or at its end its points. */
function Standing() {
  const { state } = useMatch();
  const { match, moment, scoreboard } = state;
  const view = viewOf(match);
  const round = shownRound(state);
  const number = (round?.shots.findIndex(({ id }) => id === moment.shot) ?? -1) + 1;
  const figure = (team) => (number > 0 ? scoreboard.sides[team].main.value : round?.points[team]);
  const side = (team) => html`
    <p>
      <${Named} look=${view.currentLook(state, team)} name=${match.names[team]} />
      <b class="running">${figure(team)}</b>
    </p>`;
  // Figures that are not points say what they are.
  const unit = !round?.shots[0]?.points && scoreboard.sides[0].main.caption;
  const place = [
    roundTitle(match, moment.round),
    ...(number > 0 ? [`${view.shotWord} ${number} of ${round.shots.length}`, unit] : []),
  ];
  return html`<div class="standing"><h3>${place.filter(Boolean).join(" · ")}</h3>${SIDES.map(side)}</div>`;
}

/** The question that is open at this moment, or else the ruling. */
function Verdict({ onMoment }) {
  const { state } = useMatch();
  const { match, moment } = state;
  const [question] = questionsAt(match, moment);
  const round = shownRound(state);
  const shot = round?.shots.find(({ id }) => id === moment.shot);

  function moveOn({ match: answered }) {
    const earlier = new Set(match.questions.slice(0, match.questions.indexOf(question)).map(({ id }) => id));
    const next = answered.questions.find(({ id }) => !earlier.has(id)) ?? answered.questions[0];
    if (next) onMoment(momentOfQuestion(answered, next));
    else toast("Every call is settled");
  }

  if (question) return html`<${Question} key=${question.id} question=${question} hasKeys onAnswered=${moveOn} />`;
  const ruling = shot
    ? html`<${ShotWords} shot=${shot} call=${state.calls[shot.id]} />`
    : html`<p>${round?.why_not_counted ?? (round?.complete ? roundResult(match, round).headline : "Not finished")}</p>`;
  const count = match.questions.length;
  return html`
    <section class=${classes("call ruling", shot && moodOf(state.calls[shot.id]))}>${ruling}</section>
    ${
      count > 0 &&
      html`
        <${Button} icon="question" onClick=${() => onMoment(momentOfQuestion(match, match.questions[0]))}>
          ${counted(count, "call")} to settle
        <//>`
    }`;
}

/** They act on the moment that was asked for, though the board may still be showing the one before. */
function Tools({ moment: { round, shot } }) {
  const { state, openSheet } = useMatch();
  const { RoundSheet } = controlsOf(state.match);
  const fix = () => openSheet(shot == null ? html`<${RoundSheet} id=${round} />` : html`<${ShotSheet} id=${shot} />`);
  const { undo, redo } = useUndo();
  useKeys({ f: fix, u: undo, r: redo });
  return html`
    <div class="tools">
      <${UndoButtons} />
      <${Button} kind="tool" icon="pencil" aria-keyshortcuts="F" onClick=${fix}>
        ${shot == null ? "Fix the count" : "Fix call"}
      <//>
      <${Button} kind="tool" icon="more" onClick=${() => openSheet(html`<${MatchMenu} roundId=${round} />`)}>More<//>
    </div>`;
}
