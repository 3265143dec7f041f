// One game on one board: who plays, and how it stands. Styled by css/hall/parts.css.

import { Fitted } from "../../parts/fitted.js";
import { Icon } from "../../parts/icon.js";
import { classes, html } from "../../ui.js";

const SIDES = [0, 1];
const STATUS_WORDS = { disputed: "Reports differ", forfeited: "Forfeit", struck_out: "Struck out", done: "Finished" };

export const cameraHasQuestion = (fixture) => !fixture.result && fixture.reports.some((report) => !report.is_sure);

function statusOf(fixture, scoring, live) {
  if (fixture.status in STATUS_WORDS) return STATUS_WORDS[fixture.status];
  if (cameraHasQuestion(fixture) || live?.under_review) return "Under review";
  if (fixture.is_decided) return "Not sent yet";
  if (fixture.rounds.length) return `After ${scoring.round_word} ${fixture.rounds.length}`;
  return live?.stage ?? "";
}

/** `camera` is the board's, if it has one. Its live score shows until somebody enters another. */
export function FixtureTile({ fixture, scoring, camera }) {
  const live = fixture.status === "called" && !fixture.rounds.length ? camera?.live : null;
  const score = fixture.score ?? live?.score;
  const isLoser = (team) => fixture.score && fixture.result && fixture.score[team] < fixture.score[1 - team];
  return html`
    <div class=${classes("tile", fixture.status)} data-board=${fixture.board} data-left=${live?.left.join()}>
      <div class="number"><small>Board</small><b>${fixture.board}</b></div>
      <div class="pairing">
        ${SIDES.map(
          (team) => html`
            <p class=${classes(isLoser(team) && "lost")}>
              <${Name}>${fixture.names[team]}<//>
              ${live?.turn === team && html`<${Icon} name="play" />`}
              ${live?.in_round && html`<span class="in-round" title=${live.caption}>${live.in_round[team]}</span>`}
              <b>${score?.[team]}</b>
            </p>`,
        )}
        <small>
          <span class="name">${fixture.label !== fixture.sitting && fixture.label}</span>
          ${camera && html`<i class=${camera.is_online ? "online" : "offline"}><${Icon} name="camera" /></i>`}
          <span class="status">${statusOf(fixture, scoring, live)}</span>
        </small>
      </div>
    </div>`;
}

/** A name that is shrunk if it must be, and never cut. */
export const Name = ({ children }) => html`<${Fitted} kind="entrant"><bdi>${children}</bdi><//>`;
