// A stored match at a glance: its result, score card, pictures and exports.

import { address } from "../../api.js";
import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Card, Help, Picture } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { MatchMenu } from "../corrections/match-menu.js";
import { NamesSheet } from "../corrections/names-sheet.js";
import { OpenGames } from "../corrections/open-games.js";
import { UndoButtons } from "../corrections/undo.js";
import { useMatch } from "../match-scope.js";
import { PublishCard } from "../publish/card.js";
import { ReportLink } from "../report/link.js";
import { attempt } from "../requests.js";
import { goTo } from "../route.js";
import { RoundsTable, roundTitle, Warnings } from "../score-card.js";
import { ShareCard } from "../share/match-card.js";
import { ConfirmSheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { toast } from "../toast.js";
import { fileSize } from "../upload/progress.js";
import { isInterrupting, LeaveMatchSheet } from "./leaving.js";
import { outcome, particulars } from "./words.js";

export function Overview({ live, onChange }) {
  const { state, path } = useMatch();
  // The notation has no way to say that a match is unfinished.
  const formats = Object.entries(viewOf(state.match).EXPORTS).filter(
    ([format]) => format !== "cmn" || state.match.status === "finished",
  );
  const file = ([format, label]) => html`
    <${LinkButton} kind="item" icon="download" href=${address(`${path}/export`, { format })} download="">${label}<//>`;
  return html`
    <div class="columns">
      <div class="beside">
        <${Result} live=${live} />
        <${ReportLink} state=${state} />
        <${Warnings} match=${state.match} />
        ${state.role !== "public" && html`<${FinalPositions} />`}
      </div>
      <div class="beside">
        <${ShareCard} state=${state} />
        <${PublishCard} state=${state} />
        <${Card} title="Export">
          <div class="items">${formats.map(file)}</div>
        <//>
        ${state.video && html`<${Video} onChange=${onChange} />`}
        ${isInControl(state) && html`<div class="apart"><${EraseButton} /></div>`}
      </div>
    </div>`;
}

function Result({ live }) {
  const { state, openSheet, post } = useMatch();
  const { match } = state;
  const { RoundSheet } = controlsOf(match);
  const mayChange = isInControl(state);
  if (match.status === "practice") {
    return html`
      <${Card} title="Practice">
        <${Help}>${particulars(match)}<//>
        <p>This was taken off the record.</p>
        ${mayChange && html`<${Button} kind="primary" icon="undo" onClick=${() => post("/bring-back")}>Bring it back<//>`}
      <//>`;
  }
  const count = match.questions.length;
  const review = count > 0 ? `Settle ${counted(count, "call")}` : "Review";
  const tools = html`
    <${Row}>
      <${UndoButtons} />
      <${Button} kind="tool" icon="people" onClick=${() => openSheet(html`<${NamesSheet} />`)}>Names<//>
      <${Button} kind="tool" icon="more" onClick=${() => openSheet(html`<${MatchMenu} />`)}>More<//>
    <//>`;
  return html`
    <${Card} title=${outcome(match)} kind="outcome">
      <${Help}>${particulars(match)}<//>
      ${count > 0 && html`<p>The camera was unsure of ${count > 1 ? "some calls" : "a call"}, so the score may change.</p>`}
      ${mayChange && html`<${CarryOn} live=${live} />`}
      <${LinkButton} kind=${count > 0 || match.status === "finished" ? "primary wide" : "wide"} icon=${count > 0 ? "question" : "film"} href="#review/${match.id}">${review}<//>
      <${OpenGames} />
      <${RoundsTable} match=${match} onRound=${mayChange && ((id) => openSheet(html`<${RoundSheet} id=${id} />`))} />
      ${mayChange && tools}
    <//>`;
}

/** Puts an unfinished match back on the board. */
function CarryOn({ live }) {
  const { state, post, openSheet } = useMatch();
  if (state.match.status === "finished") return null;

  async function carryOn() {
    const isThere = live.match.id === state.match.id && live.match.status === "playing";
    const hasWorked = isThere || (await post("/bring-back"));
    if (hasWorked) goTo("play");
    return hasWorked;
  }
  const mustAsk = isInterrupting(live) && live.match.id !== state.match.id;
  const ask = () =>
    openSheet(html`<${LeaveMatchSheet} live=${live} action="Go back to this one" onConfirm=${carryOn} />`);
  return html`<${Button} kind="primary wide" icon="play" onClick=${mustAsk ? ask : carryOn}>Carry on with this match<//>`;
}

function EraseButton() {
  const { state, path, openSheet } = useMatch();
  async function erase() {
    if (!(await attempt("DELETE", path))) return false;
    toast("The match is erased");
    goTo("matches");
    return true;
  }
  const confirm = html`
    <${ConfirmSheet} title="Erase this match?" action="Erase it for good" isFinal onConfirm=${erase}>
      ${state.match.names.join(" v ")} goes, with its pictures, and no longer counts for its players. This cannot be undone.
    <//>`;
  return html`<${Button} kind="item danger" icon="bin" onClick=${() => openSheet(confirm)}>Erase this match<//>`;
}

function FinalPositions() {
  const { state, path } = useMatch();
  const { match } = state;
  function picture(index) {
    const round = match.rounds[index];
    const caption = `${roundTitle(match, round.id)}: ${round.points.join("–")}`;
    const source = address(`${path}/rounds/${index}/picture.jpg`, { of: round.picture });
    return html`
      <a href=${source} target="_blank">
        <${Picture} src=${source} alt=${caption} loading="lazy" /><small>${caption}</small>
      </a>`;
  }
  if (state.pictures.length === 0) return null;
  return html`<${Card} title="Final positions"><div class="gallery">${state.pictures.map(picture)}</div><//>`;
}

function Video({ onChange }) {
  const { state, path, openSheet } = useMatch();
  const { name, size_bytes: size, is_at_hand: isAtHand, is_uploaded: isUploaded } = state.video;

  async function remove() {
    const isRemoved = await attempt("DELETE", `${path}/video`);
    onChange();
    return isRemoved;
  }

  const confirm = html`
    <${ConfirmSheet} title="Delete the video?" action="Delete it" isFinal onConfirm=${remove}>
      This frees ${fileSize(size)} on the board. Its matches stay, and review then shows diagrams in place of the video.
    <//>`;
  const gone = isUploaded ? "has been deleted" : "is no longer where it was scored from";
  return html`
    <${Card} title="Video">
      <${Help}>${isAtHand ? `${name} · ${fileSize(size)}` : `${name} ${gone}, so review shows diagrams.`}<//>
      ${
        state.video.evening &&
        isInControl(state) &&
        html`<${LinkButton} kind="item" icon="list" href="#evening/${state.video.evening}">Its matches and rules<//>`
      }
      ${
        isAtHand &&
        isUploaded &&
        isInControl(state) &&
        html`<${Button} kind="item danger" icon="bin" onClick=${() => openSheet(confirm)}>Delete the video<//>`
      }
    <//>`;
}
