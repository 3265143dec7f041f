// The page behind a table's QR code: who plays there now, and their result.

import { BASE } from "../../api.js";
import { attempt } from "../../console/requests.js";
import { recall, remember } from "../../memory.js";
import { Button, Choice, LinkButton } from "../../parts/buttons.js";
import { Alert, Card, Empty, Help } from "../../parts/layout.js";
import { useLiveState } from "../../parts/use-live-state.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { cameraHasQuestion, FixtureTile } from "../parts/fixture.js";
import { resultText, scoreText } from "../parts/use-hall.js";
import { CardForm } from "./card-form.js";
import { Frame } from "./frame.js";
import { RoundsForm } from "./rounds-form.js";

const BOARD = Number(new URLSearchParams(location.search).get("board")) || 1;
// It tells a phone that corrects itself from a second phone that disagrees.
const PHONE = recall("phone") ?? remember("phone", Math.random().toString(36).slice(2));

export function Page() {
  const { state, lost } = useLiveState({ parameters: { table: BOARD } });
  const mayScore = useResource(`/tables/${BOARD}/access`, lost).value;
  if (!state?.heading) {
    return html`<${Frame} title=${`Board ${BOARD}`} lost=${lost}>${state && html`<${Empty}>No event has begun yet.<//>`}<//>`;
  }
  const { heading, fixture, scoring, camera, next } = state;
  return html`
    <${Frame} title=${heading.event} sitting=${heading.sitting} clock=${heading.clock} lost=${lost} kind="narrow">
      ${
        fixture
          ? html`<${FixtureTile} fixture=${fixture} scoring=${scoring} camera=${camera} />`
          : html`<${Card} title=${`Board ${BOARD}`}><p>There is no game here just now.</p><//>`
      }
      ${mayScore === false && html`<${Alert} icon="lock" text="To enter a result, scan the QR code on this board." />`}
      ${fixture && mayScore && html`<${Scoring} key=${fixture.id} ...${{ fixture, scoring, camera }} />`}
      ${next && html`<p class="help centred">Next here: ${next.names.join(" v ")}</p>`}
      <${LinkButton} kind="plain" href="${BASE}/">Where do I play next?<//>
    <//>`;
}

function Scoring({ fixture, scoring, camera }) {
  const [isEditing, setEditing] = useState(false);
  const [chosenWay, setWay] = useState(null);
  const way = chosenWay ?? (fixture.rounds.length ? "rounds" : (recall("way") ?? "card"));
  const word = scoring.round_word;
  const ways = [
    { value: "card", label: "Final score" },
    { value: "rounds", label: `${word[0].toUpperCase()}${word.slice(1)} by ${word}` },
  ];
  async function onResult(result) {
    if (await attempt("PUT", `/tables/${BOARD}/result`, { fixture: fixture.id, phone: PHONE, result }))
      setEditing(false);
  }
  const onRound = (number, score) =>
    attempt("PUT", `/tables/${BOARD}/rounds/${number}`, { fixture: fixture.id, score });

  const news = newsOf(fixture, camera);
  if (news && (!isEditing || fixture.is_settled)) {
    return html`
      <${Card} title=${news.title}>
        <p>${news.text}</p>
        ${!fixture.is_settled && html`<${Button} onClick=${() => setEditing(true)}>${news.action}<//>`}
      <//>`;
  }
  return html`
    <${Card}>
      <${Choice} options=${ways} value=${way} onChange=${(value) => setWay(remember("way", value))} />
      ${
        way === "card"
          ? html`<${CardForm} ...${{ fixture, scoring }} action="Send result" onSubmit=${onResult} />`
          : html`<${RoundsForm} ...${{ fixture, scoring, onRound, onResult }} />`
      }
      <${Help}>${scoring.length}. ${fixture.names[0]} to shoot first.<//>
      ${isEditing && html`<${Button} kind="plain" onClick=${() => setEditing(false)}>Cancel<//>`}
    <//>`;
}

/** What to say in place of the forms, if there is no need of them. */
function newsOf(fixture, camera) {
  const { result, reports, names } = fixture;
  if (fixture.status === "disputed") {
    const said = [...(result ? [{ result }] : []), ...reports]
      .map((each) => resultText(each.result, fixture))
      .join("; and ");
    return {
      title: "The reports differ",
      text: `They say ${said}. The organiser will settle it.`,
      action: "Send mine again",
    };
  }
  if (result) {
    const tally = result.twenties ? `, with ${fixture.tally_label} ${scoreText(result.twenties)}` : "";
    const shootOut = result.shoot_out === null ? "" : ` ${names[result.shoot_out]} won the shoot-out.`;
    const text = `${names[0]} ${scoreText(result.points)} ${names[1]}${tally}.${shootOut}`;
    return {
      title: fixture.is_settled ? "The organiser has the result" : "Result sent",
      text,
      action: "That is wrong",
    };
  }
  if (cameraHasQuestion(fixture)) {
    const text = "Answer it on the board's console, and the result will be sent.";
    return { title: "The camera has a question", text, action: "Enter the result here" };
  }
  if (!camera?.is_online || fixture.rounds.length) return null;
  return { title: "The camera is scoring", text: "It sends the result by itself.", action: "Enter the result here" };
}
