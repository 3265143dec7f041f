// The card of one match or warm-up in a video.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { Card, Help, Picture } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { clock } from "../../story.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { MatchLine } from "../matches/list.js";
import { NamesForm } from "../new-match/name-fields.js";
import { Sheet } from "../sheet.js";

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
          <span class="what quiet">Practice, not counted<small>${times} · ${counted(shots, "shot")}</small></span>
          <${Button} onClick=${() => record({ type: "bring_back" })}>That was real<//>
        </div>
      <//>`;
  }

  const picture = address(`${path}/matches/${id}/picture.jpg`);
  const isNamed = match.teams.some((team) => team.players.length > 0);
  const names = html`<${NamesSheet} match=${match} playerCount=${rules.players} picture=${picture} onSave=${record} />`;
  const split = (round) => change("POST", `${path}/split`, { match: id, round: round.id });
  return html`
    <${Card} kind="found" title="Match ${number}">
      <${MatchLine} match=${match} picture=${picture} note=${times} />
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
  const labelOf = (team) =>
    match.teams[team].colour ? `Playing ${match.teams[team].colour}` : ["Shot first", "Shot second"][team];
  const save = async (event) => (await onSave(event)) && closeSheet();
  return html`
    <${Sheet} title="Who played?">
      <${NamesForm} ...${{ match, playerCount, labelOf }} onSave=${save} />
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
