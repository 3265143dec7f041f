// Entering, correcting or settling one game's result.

import { Dialog } from "../../console/dialog.js";
import { Button } from "../../parts/buttons.js";
import { Group, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { entryOf, resultText, scoreText } from "../parts/use-hall.js";
import { CardForm } from "../phone/card-form.js";
import { usePropose } from "./changes.js";

/** Gives the dialog to draw, and the function that opens it for a fixture. */
export function useResultDialog(tournament) {
  const [id, setId] = useState(null);
  const has = (stage) => stage.sittings.flatMap(({ fixtures }) => fixtures).find((fixture) => fixture.id === id);
  const stage = id && tournament.stages.find(has);
  const dialog =
    stage && html`<${ResultDialog} fixture=${has(stage)} scoring=${stage.scoring} close=${() => setId(null)} />`;
  return [dialog, (fixture) => setId(fixture.id)];
}

function ResultDialog({ fixture, scoring, close }) {
  const propose = usePropose();
  const { names, result, reports } = fixture;
  async function rule(entry) {
    const wording = { title: "What this changes", action: "Save", done: "Saved" };
    if (await propose({ type: "rule", fixture: fixture.id, result: entry }, wording)) close();
  }
  const forfeit = (absent, label) =>
    html`<${Button} kind="item" onClick=${() => rule({ kind: "forfeit", absent })}>${label}<//>`;
  // The form holds what was known when it was opened. A result that comes in after that is shown above it.
  const [opened] = useState(JSON.stringify(result));
  const hasArrived = result && JSON.stringify(result) !== opened;
  const needsChoosing = reports.length > 0 && (fixture.status === "disputed" || !result);
  const said = [
    ...(result && (needsChoosing || hasArrived) ? [{ source: needsChoosing ? "settled" : "arrived", result }] : []),
    ...(needsChoosing ? reports : []),
    ...(fixture.unsent ? [{ source: "unsent", result: fixture.unsent }] : []),
  ];
  const isPartlySaved = !result && !fixture.unsent && fixture.rounds.length > 0;
  return html`
    <${Dialog} title=${`Board ${fixture.board} · ${fixture.sitting}`} onClose=${close}>
      ${
        said.length > 0 &&
        html`
          <${Group} label=${`${needsChoosing ? "Which is right?" : "Tap to accept."} ${names.join(" v ")}`}>
            ${said.map((report) => html`<${Report} ...${report} fixture=${fixture} onClick=${() => rule(entryOf(report.result))} />`)}
          <//>`
      }
      ${isPartlySaved && html`<${Help}>The table has saved ${scoreText(fixture.score)}, after ${scoring.round_word} ${fixture.rounds.length}.<//>`}
      <${CardForm} fixture=${fixture} scoring=${scoring} action="Save result" onSubmit=${rule} />
      <details>
        <summary>${result ? "Forfeit, or no result" : "Forfeit"}</summary>
        <div class="items">
          ${forfeit([true, false], `Forfeit by ${names[0]}`)}
          ${forfeit([false, true], `Forfeit by ${names[1]}`)}
          ${forfeit([true, true], "Forfeit by both")}
          ${result && html`<${Button} kind="item danger" onClick=${() => rule(null)}>Remove the result<//>`}
        </div>
      </details>
    <//>`;
}

const SOURCES = {
  camera: "The camera says",
  phone: "A phone says",
  settled: "It stands as",
  arrived: "Just in:",
  unsent: "The table saved",
};

const Report = ({ source, result, fixture, is_sure: isSure = true, onClick }) => html`
  <${Button} kind="item" icon=${source === "camera" ? "camera" : "pencil"} onClick=${onClick}>
    ${SOURCES[source]} <b>${resultText(result, fixture)}</b>${!isSure && ", but is unsure"}
  <//>`;
