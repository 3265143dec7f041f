// The games in play, the clock, and the one button that moves the evening on.

import { BASE } from "../../api.js";
import { Button, LinkButton, Row } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { Card, Help } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { cameraHasQuestion, FixtureTile } from "../parts/fixture.js";
import { currentSitting, currentStage, entryOf, isContested } from "../parts/use-hall.js";
import { GameList } from "../phone/game-list.js";
import { StageTables } from "../phone/tables.js";
import { apply, usePropose } from "./changes.js";
import { useResultDialog } from "./result-dialog.js";
import { DeadTies } from "./standings.js";

export function NowScreen({ state, tournament }) {
  const [dialog, open] = useResultDialog(tournament);
  const stage = currentStage(tournament);
  const sitting = currentSitting(tournament);
  const everyGame = tournament.stages.flatMap(({ sittings }) => sittings).flatMap(({ fixtures }) => fixtures);
  const isLate = (fixture) => fixture.status === "called" && !sitting.fixtures.includes(fixture);
  // A table is left to press Send for as long as others are still playing.
  const isHoldingUp = ({ unsent }) =>
    unsent && sitting.fixtures.every((each) => each.status !== "called" || each.unsent);
  const troubled = everyGame.filter(
    (each) => each.status === "disputed" || cameraHasQuestion(each) || isLate(each) || isHoldingUp(each),
  );
  const propose = usePropose();
  const accept = ({ id, unsent }) =>
    propose(
      { type: "rule", fixture: id, result: entryOf(unsent) },
      { title: "What this changes", action: "Accept", done: "Saved" },
    );
  return html`
    <div class="column">
      ${tournament.is_over ? html`<${Finish} champion=${tournament.champion} />` : html`<${Controls} ...${{ tournament, sitting }} clock=${state.clock} />`}
      ${troubled.length > 0 && html`<${Card} title="Needs you" kind="attention"><${GameList} fixtures=${troubled} onPick=${open} onAccept=${accept} saysWhen /><//>`}
      <${DeadTies} tournament=${tournament} />
      <div class="tiles">
        ${sitting.fixtures.map(
          (fixture) => html`
            <button key=${fixture.id} type="button" onClick=${() => open(fixture)}>
              <${FixtureTile} fixture=${fixture} scoring=${stage.scoring} camera=${state.cameras[fixture.board]} />
            </button>`,
        )}
      </div>
      ${sitting.resting.length > 0 && html`<p class="resting-names"><span class="quiet">Sitting out:</span> ${sitting.resting.join(", ")}</p>`}
      ${!everyGame.some(({ result }) => result) && html`<${FirstSteps} />`}
      <${Undo} undo=${tournament.undo} />
    </div>
    <div class="column aside"><${StageTables} stages=${[stage]} /></div>
    ${dialog}`;
}

function Controls({ tournament: { next }, sitting, clock }) {
  const propose = usePropose();
  const games = sitting.fixtures.filter(isContested);
  const done = games.filter(({ result }) => result).length;
  const isReady = done === games.length && !next.must_wait;
  const call = () => propose({ type: "next", after: next.after }, { title: `${next.label}?`, action: "Go on" });
  const reset = () =>
    propose({ type: "clock", action: "reset" }, { title: "Reset the clock?", action: "Reset the clock" });
  const set = (action) => () => apply({ type: "clock", action });
  return html`
    <section class="card controls">
      <p class="progress">
        <b>${done} of ${games.length}</b> result${games.length === 1 ? "" : "s"} in
        <progress max=${games.length} value=${done} />
      </p>
      ${
        clock &&
        html`
          <${Row}>
            ${
              clock.ends_at
                ? html`<${Button} icon="pause" onClick=${set("pause")}>Pause<//>`
                : html`<${Button} kind="primary" icon="play" onClick=${set("start")}>${clock.is_started ? "Resume" : "Start the clock"}<//>`
            }
            ${clock.is_started && html`<${Button} onClick=${set("add_minute")}>+1 min<//><${Button} onClick=${reset}>Reset<//>`}
          <//>`
      }
      ${next.label && html`<${Button} kind=${isReady ? "primary wide" : "wide"} disabled=${next.must_wait} onClick=${call}>${next.label}<//>`}
    </section>`;
}

const Finish = ({ champion }) => html`
  <section class="card champion">
    <${Icon} name="cup" />
    <h2>${champion ?? "Every game has been played"}</h2>
    <p>${champion ? "Champion" : "Nobody is ahead. Enter a shoot-out under Standings, or correct the final."}</p>
    <${LinkButton} icon="download" href="#export">Export the results<//>
    <${Row}><${LinkButton} href="#seasons">Seasons<//><${LinkButton} href="#new">New event<//><//>
  </section>`;

const FirstSteps = () => html`
  <${Card}>
    <${Help}>Tap a board to enter its card. Or print a QR code for each table, and players send their own.<//>
    <${Row}>
      <${LinkButton} icon="list" href="${BASE}/print#tables" target="_blank">Print QR codes<//>
      <${LinkButton} icon="screen" href="${BASE}/screen" target="_blank">Big screen<//>
    <//>
  <//>`;

export function Undo({ undo }) {
  const propose = usePropose();
  const takeBack = () =>
    propose({ type: "undo", entry: undo.entry }, { title: "Undo?", action: "Undo", done: "Undone" });
  return undo && html`<${Button} kind="plain" icon="undo" onClick=${takeBack}>Undo ${undo.label}<//>`;
}
