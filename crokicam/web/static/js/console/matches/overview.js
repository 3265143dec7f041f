// A stored match at a glance: its result, score card, pictures and exports.

import { address } from "../../api.js";
import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Card, Help, Picture } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { MatchMenu } from "../corrections/match-menu.js";
import { NamesSheet } from "../corrections/names-sheet.js";
import { UndoButtons } from "../corrections/undo.js";
import { useMatch } from "../match-scope.js";
import { Panels } from "../panels.js";
import { ReportLink } from "../report/link.js";
import { attempt } from "../requests.js";
import { RoundsTable, roundLabel, Warnings } from "../score-card.js";
import { ConfirmSheet } from "../sheet.js";
import { isInControl } from "../state.js";
import { fileSize } from "../upload/progress.js";
import { outcome, particulars } from "./words.js";

export function Overview({ onChange }) {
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
        <${Result} />
        <${ReportLink} state=${state} />
        <${Warnings} match=${state.match} />
        ${state.role !== "public" && html`<${FinalPositions} />`}
      </div>
      <div class="beside">
        <${Card} title="Export">
          <div class="items">${formats.map(file)}</div>
        <//>
        <${Panels} on="storedMatch" state=${state} />
        ${state.video && html`<${Video} onChange=${onChange} />`}
      </div>
    </div>`;
}

function Result() {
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
  const review = count > 0 ? `Settle ${count} ${count > 1 ? "calls" : "call"}` : "Review";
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
      <${LinkButton} kind="primary wide" icon=${count > 0 ? "question" : "film"} href="#review/${match.id}">${review}<//>
      <${RoundsTable} match=${match} onRound=${mayChange && ((id) => openSheet(html`<${RoundSheet} id=${id} />`))} />
      ${mayChange && tools}
    <//>`;
}

function FinalPositions() {
  const { state, path } = useMatch();
  const { match } = state;
  function picture(index) {
    const round = match.rounds[index];
    const caption = `${viewOf(match).roundWord} ${roundLabel(match, round.id)}: ${round.points.join("–")}`;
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
    <${ConfirmSheet} title="Delete the video?" action="Delete it" onConfirm=${remove}>
      This frees ${fileSize(size)} on the board. The match stays, and review then shows diagrams in place of the video.
    <//>`;
  const gone = isUploaded ? "has been deleted" : "is no longer where it was scored from";
  return html`
    <${Card} title="Video">
      <${Help}>${isAtHand ? `${name} · ${fileSize(size)}` : `${name} ${gone}, so review shows diagrams.`}<//>
      ${
        isAtHand &&
        isUploaded &&
        isInControl(state) &&
        html`<${Button} kind="item danger" icon="bin" onClick=${() => openSheet(confirm)}>Delete the video<//>`
      }
    <//>`;
}
