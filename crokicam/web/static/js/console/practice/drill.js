// The drill in play, to be read from the seat: the count, each shot, and the board.

import { VIEWS } from "../../games/views.js";
import { Button, Choice, Row } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Alert, Card, Help } from "../../parts/layout.js";
import { DiscShape, unseenLook } from "../../parts/looks.js";
import { dotted } from "../../parts/words.js";
import { classes, html } from "../../ui.js";
import { CallerToggle } from "../caller/caller.js";
import { useMatch } from "../match-scope.js";
import { Facts } from "../players/parts.js";
import { Cross, SeatedBoard } from "../players/shot-map.js";
import { attempt } from "../requests.js";
import { Sheet } from "../sheet.js";

const PIECE_MM = 16;
const LAST_STOP_MM = 7;
const MADE_OR_MISSED = [
  { value: 0, label: "Missed" },
  { value: 1, label: "Made" },
];
const COINS_POCKETED = [0, 1, 2, 3].map((value) => ({ value, label: value ? `${value} in` : "Missed" }));

export const stopDrill = () => attempt("DELETE", "/practice");
const scoresOf = (drill) => (drill.size ? MADE_OR_MISSED : COINS_POCKETED);

export function Drill({ state }) {
  const { practice } = state;
  const { drill, target, path, earlier_scores } = practice;
  const isPosition = path.length > 0;
  const isWatched = state.camera.state === "running";
  const byHand = html`
    <${Row}>
      ${scoresOf(drill).map(
        ({ value, label }) => html`
          <${Button} kind=${!isWatched && value === 1 ? "primary" : null}
            onClick=${() => attempt("POST", "/practice/shots", { score: value })}>${label}<//>`,
      )}
    <//>`;
  return html`
    <${Count} practice=${practice} />
    <${Alert} icon="info" kind="lock" role="status" text=${practice.message} />
    ${target && html`<${TargetCall} target=${target} isWatched=${isWatched} />`}
    ${isPosition && html`<${PositionCall} practice=${practice} isWatched=${isWatched} />`}
    ${isPosition && html`<${Board} practice=${practice} />`}
    ${!isWatched && html`<div class="by-hand">${byHand}</div>`}
    ${!isPosition && (isWatched || target) && html`<${Board} practice=${practice} />`}
    <${Card}>
      ${earlier_scores.length > 0 && html`<${Help}>Earlier sets: ${earlier_scores.join(", ")}<//>`}
      ${isWatched && html`<div class="group"><${Help}>Tap a shot to correct it, or add one that was not seen:<//>${byHand}</div>`}
      <${CallerToggle} />
    <//>`;
}

function Count({ practice }) {
  const { drill, attempts, score, complete, is_personal_best } = practice;
  const facts = [
    drill.size ? ["Streak", practice.streak] : [drill.left_label, practice.coins_left],
    ["Best streak", practice.best_streak],
    ["To beat", practice.best],
  ];
  const progress = drill.size ? `of ${attempts.length || drill.size}` : score === 1 ? "stroke" : "strokes";
  const ending = drill.size ? "The next shot starts another." : "Set the board up to go again.";
  return html`
    <section class=${classes("card count-card", is_personal_best && "record-set")}>
      <div class="top-line">
        <div class="what">
          <h2>${drill.title}</h2>
          <small class="name">${dotted(practice.player, `Set ${practice.number}`)}</small>
        </div>
        <${Button} onClick=${stopDrill}>Stop<//>
      </div>
      <div class="set-figures">
        <p class="set-score" aria-live="polite"><b>${score}</b> ${progress}</p>
        <${Facts} facts=${facts} />
      </div>
      <${Attempts} practice=${practice} />
      ${
        complete &&
        html`
          <p class="set-done">
            <${Icon} name=${is_personal_best ? "cup" : "check"} />
            <span><b>${is_personal_best ? "A personal best!" : "Set complete."}</b> ${ending}</span>
          </p>`
      }
    </section>`;
}

function Attempts({ practice: { drill, attempts } }) {
  const { openSheet } = useMatch();
  const toCome = Math.max((drill.size ?? 0) - attempts.length, 0);
  const mark = ({ score, unsure }) =>
    unsure ? "?" : score && !drill.size ? score : html`<${Icon} name=${score ? "check" : "close"} />`;
  const shot = (each, index) => html`
    <button key=${each.id} type="button" class=${classes(each.score > 0 && "scored", each.unsure && "unsure")}
      aria-label="Shot ${index + 1}: ${each.score ? "made" : "missed"}${each.unsure ? ", unsure" : ""}"
      onClick=${() => openSheet(html`<${AttemptSheet} drill=${drill} shot=${each} number=${index + 1} />`)}>
      ${mark(each)}
    </button>`;
  // Whole rows, of as many as a thumb can tell apart.
  const columns = [10, 8, 6].find((count) => (drill.size ?? 10) % count === 0);
  return html`
    <div class="attempts" style=${{ "--columns": columns }}>
      ${attempts.map(shot)}${Array.from({ length: toCome }, () => html`<i />`)}
    </div>`;
}

function AttemptSheet({ drill, shot, number }) {
  const { closeSheet } = useMatch();
  const send = async (method, body) => (await attempt(method, `/practice/shots/${shot.id}`, body)) && closeSheet();
  return html`
    <${Sheet} title="Shot ${number}">
      <${Help}>${shot.unsure && "The camera was not sure of this one."}<//>
      <${Choice} options=${scoresOf(drill)} value=${shot.score} onChange=${(score) => send("PATCH", { score })} />
      <${Button} kind="danger" icon="bin" onClick=${() => send("DELETE")}>That was no shot<//>
    <//>`;
}

const TargetCall = ({ target, isWatched }) => html`
  <div class=${classes("target-call", target.placed && "placed")} role="status">
    <${Icon} name=${target.placed ? "check" : "target"} />
    <span class="what">
      <b>${target.placed ? "In place. Take it out." : "Put a disc on the mark"}</b>
      <small>${target.words}${isWatched && !target.placed && ", then take your hand away"}</small>
    </span>
  </div>`;

function PositionCall({ practice: { drill, targets }, isWatched }) {
  const missing = targets.filter(({ placed }) => !placed);
  const own = missing.filter(({ is_own: isOwn }) => isOwn).length;
  const opposing = missing.length - own;
  const needed = [own && `${own} of yours on a blue mark`, opposing && `${opposing} opposing on a red mark`].filter(
    Boolean,
  );
  const setUp =
    missing.length > 0 ? `Put ${needed.join(", and ")}` : targets.length > 0 ? "In place" : "Clear the board";
  return html`
    <div class=${classes("target-call", missing.length === 0 && "placed")} role="status">
      <${Icon} name=${missing.length === 0 ? "check" : "target"} />
      <span class="what">
        <b>${drill.help}</b>
        <small>${setUp}${isWatched && missing.length > 0 && ", then take your hand away"}. The line is simulated.</small>
      </span>
    </div>`;
}

function Board({ practice: { drill, pieces, target, targets, path, last_stop_mm } }) {
  const at = ([x, y]) => `translate(${x} ${-y})`;
  const lookOf = (kind) => VIEWS[drill.game].LOOKS?.[kind] ?? unseenLook(1);
  const piece = ({ kind, mm }) =>
    html`<g transform=${at(mm)}><${DiscShape} look=${lookOf(kind)} radius=${PIECE_MM} /></g>`;
  const mark = ({ mm, within_mm: withinMm, placed, is_own: isOwn }) => html`
    <g class=${classes("target", placed && "placed", isOwn === false && "opposing")} transform=${at(mm)}>
      <circle r=${withinMm} /><path d="M-12 0H12M0-12V12" />
    </g>`;
  return html`
    <div class="drill-board">
      <${SeatedBoard} game=${drill.game} label=${target?.words ?? "The board"}>
        ${path.length > 0 && html`<polyline class="advised" points=${path.map(([x, y]) => `${x},${-y}`).join(" ")} />`}
        ${(target ? [target] : targets).map(mark)}
        ${pieces.map(piece)}
        ${drill.size && !target && last_stop_mm && html`<${Cross} mm=${last_stop_mm} size=${LAST_STOP_MM} />`}
      <//>
    </div>`;
}
