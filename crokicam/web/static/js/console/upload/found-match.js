// The card of one match or warm-up in a video.

import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { Button } from "../../parts/buttons.js";
import { Form, Submit } from "../../parts/fields.js";
import { Icon } from "../../parts/icon.js";
import { Card, Group, Help, Picture } from "../../parts/layout.js";
import { Chip } from "../../parts/looks.js";
import { clock, finalScore, SIDES } from "../../story.js";
import { classes, html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { NameFields, namesToSend } from "../new-match/name-fields.js";
import { Sheet } from "../sheet.js";
import { replaced } from "../state.js";

const STATUS_NOTES = { playing: "Unfinished", abandoned: "Abandoned" };

/** `number` counts the matches from 1. `change(method, path, body)` asks the board, and shows the result. */
export function FoundMatch({ match, number, rules, path, change }) {
  const { openSheet } = useMatch();
  const { rounds, id } = match;
  const record = (event) => change("POST", `/matches/${id}/events`, event);
  const times = rounds.length > 0 && `${clock(rounds[0].start_s)} to ${clock(rounds.at(-1).end_s)}`;
  if (match.is_practice) {
    const shots = rounds.reduce((total, round) => total + round.shots, 0);
    return html`
      <${Card} kind="found practice">
        <div class="line">
          <span class="what quiet">Practice, not counted<small>${times} · ${shots} ${shots === 1 ? "shot" : "shots"}</small></span>
          <${Button} onClick=${() => record({ type: "bring_back" })}>That was real<//>
        </div>
      <//>`;
  }

  const picture = address(`${path}/matches/${id}/picture.jpg`);
  const isNamed = match.teams.some((team) => team.players.length > 0);
  const names = html`<${NamesSheet} match=${match} playerCount=${rules.players} picture=${picture} onSave=${record} />`;
  const split = (round) => change("POST", `${path}/split`, { match: id, round: round.id });
  const doubts = match.open_questions;
  const side = (team) => html`
    <span class=${classes("with-chip", match.winner === team && "winner")}>
      <${Chip} look=${viewOf(match).lookOf(match, team)} />
      <span class="name">${match.names[team]}</span>
      <b>${finalScore(match)[team]}</b>
    </span>`;
  return html`
    <${Card} kind="found" title="Match ${number}">
      <a class="line summary" href="#matches/${id}">
        <span class="snapshot"><${Picture} src=${picture} alt="" /></span>
        <span class="what">
          ${SIDES.map(side)}
          <small>${[times, STATUS_NOTES[match.status]].filter(Boolean).join(" · ")}</small>
          ${doubts > 0 && html`<small class="doubt">${doubts} ${doubts > 1 ? "calls" : "call"} to settle</small>`}
        </span>
        <${Icon} name="next" />
      </a>
      <${Button} kind=${isNamed ? "wide" : "primary wide"} icon="people" onClick=${() => openSheet(names)}>
        ${isNamed ? "Change the players" : "Who played?"}
      <//>
      <div class="arrange">
        ${rounds.length > 1 && html`<${Button} kind="plain" onClick=${() => openSheet(html`<${SplitSheet} rounds=${rounds} onSplit=${split} />`)}>Split<//>`}
        ${number > 1 && html`<${Button} kind="plain" onClick=${() => change("POST", `${path}/join`, { match: id })}>Join to match ${number - 1}<//>`}
        <${Button} kind="plain" onClick=${() => record({ type: "practice" })}>That was practice<//>
      </div>
    <//>`;
}

function NamesSheet({ match, playerCount, picture, onSave }) {
  const { closeSheet } = useMatch();
  const [players, setPlayers] = useState(match.teams.map((team) => team.players));

  async function save() {
    if (await onSave({ type: "names", players: namesToSend(players, playerCount) })) closeSheet();
  }

  function side(team) {
    const { colour } = match.teams[team];
    return html`
      <${Group} label=${colour ? `Playing ${colour}` : ["Shot first", "Shot second"][team]}>
        <${NameFields} names=${players[team]} playerCount=${playerCount} taken=${players[1 - team]}
          onChange=${(names) => setPlayers(replaced(players, team, names))} />
      <//>`;
  }
  return html`
    <${Sheet} title="Who played?">
      <${Form} onSubmit=${save}>${SIDES.map(side)}<${Submit}>Save<//><//>
      <${Picture} class="found-picture" src=${picture} alt="The board after the first round" />
    <//>`;
}

function SplitSheet({ rounds, onSplit }) {
  const { closeSheet } = useMatch();

  function choose(round) {
    closeSheet();
    onSplit(round);
  }

  const choice = (round) =>
    html`<${Button} kind="item" onClick=${() => choose(round)}>${round.label}, at ${clock(round.start_s)}<//>`;
  return html`
    <${Sheet} title="Where did the next match begin?">
      ${rounds.slice(1).map(choice)}
      <${Help}>The first part keeps the players' names.<//>
    <//>`;
}
