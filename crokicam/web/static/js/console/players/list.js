// Everyone who has played here, and the matches that nobody has claimed.

import { VIEWS } from "../../games/views.js";
import { Button } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { useMatch, versionOf } from "../match-scope.js";
import { GameChoice } from "../new-match/draft-fields.js";
import { attempt } from "../requests.js";
import { isInControl } from "../state.js";
import { toast } from "../toast.js";
import { Duplicates } from "./duplicates.js";
import { Avatar, IS_HALL, LinkLine, Nothing, StillReading } from "./parts.js";
import { AddSheet, ClaimSheet } from "./sheets.js";
import { dayOf, nameKey, results } from "./words.js";

// More than fit on a phone's screen.
const SEARCH_ABOVE = 8;

export function PlayerList({ state }) {
  const { openSheet } = useMatch();
  const list = useResource("/players", versionOf(state));
  if (!list.value) return html`<${Waiting} resource=${list} />`;
  const { players, unnamed, pending, undo, duplicates } = list.value;
  const mayChange = isInControl(state);
  return html`
    <${StillReading} pending=${pending} />
    ${mayChange && !IS_HALL && html`<${PracticeLink} />`}
    ${mayChange && html`<${Duplicates} pairs=${duplicates} players=${players} onChange=${list.reload} />`}
    <${Card} title="Players">
      ${
        players.length > 0
          ? html`<${Ladder} players=${players} usualGame=${state.game} />`
          : html`
            <${Nothing} icon="people" title="Nobody yet">
              Put names on a match, and each player gets a page with their rating, their figures and a map of their shots.
            <//>`
      }
      ${
        mayChange &&
        html`<${Button} icon="plus" onClick=${() => openSheet(html`<${AddSheet} onDone=${list.reload} />`)}>Add a player<//>`
      }
    <//>
    ${mayChange && undo && html`<${LastChange} undo=${undo} onUndone=${list.reload} />`}
    ${mayChange && !IS_HALL && unnamed.length > 0 && html`<${Unnamed} matches=${unnamed} onChange=${list.reload} />`}`;
}

function LastChange({ undo, onUndone }) {
  async function takeBack() {
    const player = await attempt("POST", "/players/undo", { change: undo.change });
    if (player) toast(`${player.name} is back`);
    onUndone();
  }
  return html`
    <ul class="card slim">
      <li>
        <button type="button" class="line" onClick=${takeBack}>
          <span class="what"><b class="name">${undo.label}</b><small>The last change to the players</small></span>
          <span class="action">Undo</span>
        </button>
      </li>
    </ul>`;
}

const PracticeLink = () => html`
  <ul class="card slim">
    <${LinkLine} href="#practice" title="Practice" note="Drills for one, counted by the camera"
      lead=${html`<span class="emblem"><${Icon} name="target" /></span>`} />
  </ul>`;

/** Those with a settled rating come first, the highest at the top. */
function Ladder({ players, usualGame }) {
  const games = Object.keys(VIEWS).filter((name) =>
    players.some((each) => each.games.some(({ game }) => game === name)),
  );
  const [chosen, setChosen] = useState(usualGame);
  const [sought, setSought] = useState("");
  const game = games.includes(chosen) ? chosen : games[0];
  const tier = (rating) => (rating ? 2 - rating.provisional : 0);
  const rows = players
    .filter(({ name }) => nameKey(name).includes(nameKey(sought)))
    .map((player) => ({ player, ...player.games.find((each) => each.game === game) }))
    .sort((one, other) => tier(other.rating) - tier(one.rating) || other.rating?.value - one.rating?.value || 0);

  const line = ({ player, rating, ...standing }) => html`
    <${LinkLine} key=${player.id} href="#players/${player.id}/${standing.game ?? ""}"
      lead=${html`<${Avatar} player=${player} />`}
      title=${player.name} note=${standing.won + standing.lost + standing.drawn > 0 ? results(standing) : "No results yet"}>
      ${rating && html`<span class="rating"><b>${rating.value}</b>${rating.provisional && html`<small>provisional</small>`}</span>`}
    <//>`;
  return html`
    ${games.length > 1 && html`<${GameChoice} games=${games} value=${game} onChange=${setChosen} />`}
    ${
      players.length > SEARCH_ABOVE &&
      html`<div class="fields"><${Field} type="search" label="Find a player" value=${sought} onInput=${setSought} /></div>`
    }
    ${rows.length > 0 ? html`<ol class="lines">${rows.map(line)}</ol>` : html`<${Empty}>Nobody has that name.<//>`}`;
}

function Unnamed({ matches, onChange }) {
  const { openSheet } = useMatch();
  const line = (match) => html`
    <li key=${match.id}>
      <button type="button" class="line" onClick=${() => openSheet(html`<${ClaimSheet} id=${match.id} onDone=${onChange} />`)}>
        <span class="what">
          <b class="name">${match.names.join(" v ")}</b>
          <small>${[dayOf(match.started), match.score?.join("–") ?? "unfinished"].join(" · ")}</small>
        </span>
        <span class="action">Claim</span>
      </button>
    </li>`;
  return html`
    <${Card} title="Matches with no names">
      <${Help}>Say who played, and the match counts for them.<//>
      <ol class="lines">${matches.map(line)}</ol>
    <//>`;
}
