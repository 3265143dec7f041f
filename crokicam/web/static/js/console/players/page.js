// One player's page.

import { address } from "../../api.js";
import { VIEWS } from "../../games/views.js";
import { IconButton, LinkButton } from "../../parts/buttons.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { counted, dotted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { CostliestShot } from "../coach/player.js";
import { useMatch, versionOf } from "../match-scope.js";
import { GameChoice } from "../new-match/draft-fields.js";
import { BestsLine } from "../practice/bests.js";
import { isInControl } from "../state.js";
import { Chart } from "./chart.js";
import { ClubNights } from "./club-nights.js";
import { Figures } from "./figures.js";
import { Avatar, Facts, IS_HALL, LinkLine, Nothing, StillReading } from "./parts.js";
import { EditSheet } from "./sheets.js";
import { ShotMap } from "./shot-map.js";
import { dayOf, results } from "./words.js";

const OUTCOMES = { won: "Won", lost: "Lost", drawn: "Drew", unfinished: "Unfinished" };
const LEAST_CHARTED_RATINGS = 4;

export function PlayerPage({ state, id, firstGame }) {
  const { openSheet } = useMatch();
  const [game, setGame] = useState(firstGame);
  const page = useResource(`/players/${encodeURIComponent(id)}${game ? `?game=${game}` : ""}`, versionOf(state));
  const player = page.value;
  const edit = () => openSheet(html`<${EditSheet} player=${player} onDone=${page.reload} />`);
  const top = html`
    <div class="top-line">
      <${LinkButton} kind="plain" icon="back" href="#players">All players<//>
      ${player && isInControl(state) && html`<${IconButton} class="plain" icon="pencil" label="Edit this player" onClick=${edit} />`}
    </div>`;
  if (!player) return [top, html`<${Waiting} resource=${page} />`];

  const games = Object.keys(VIEWS).filter((name) => player.games.some((each) => each.game === name));
  const hasFigures =
    player.figures.some(({ value }) => value !== null) || player.recent.some((each) => each.has_report);
  const hasShots = player.maps.some(({ made, missed }) => made.length + missed.length > 0);
  return html`
    ${top}
    <${StillReading} pending=${player.pending} />
    ${games.length > 1 && html`<${GameChoice} games=${games} value=${player.game} onChange=${setGame} />`}
    <${Heading} player=${player} />
    ${!IS_HALL && player.waiting.length > 0 && html`<${AwaitingColours} matches=${player.waiting} />`}
    ${player.club && html`<${ClubNights} club=${player.club} tallyLabel=${player.tally_label} />`}
    ${hasFigures && html`<${Figures} figures=${player.figures} />`}
    ${!IS_HALL && hasFigures && VIEWS[player.game]?.hasCoach && html`<${CostliestShot} key=${player.id} state=${state} player=${player} />`}
    ${hasShots && html`<${ShotMap} key=${player.game} game=${player.game} maps=${player.maps} />`}
    ${player.head_to_head.length > 0 && html`<${HeadToHead} opponents=${player.head_to_head} game=${player.game} />`}
    ${player.recent.length > 0 && html`<${RecentMatches} matches=${player.recent} tallyLabel=${player.tally_label} />`}
    ${!IS_HALL && html`<${PracticeBests} name=${player.name} />`}
    ${
      state.role !== "public" &&
      !IS_HALL &&
      hasFigures &&
      html`
        <${LinkButton} kind="item" icon="download" href=${address(`/players/${player.id}/shots.csv`)} download="">
          Every shot, as a spreadsheet (CSV)
        <//>`
    }`;
}

function Heading({ player }) {
  const { rating, won = 0, lost = 0, drawn = 0 } = player.games.find(({ game }) => game === player.game) ?? {};
  const facts = [["Rating", rating?.value], ["Won", won], ["Lost", lost], ...(drawn ? [["Drawn", drawn]] : [])];
  return html`
    <section class="card heading">
      <div class="who">
        <${Avatar} player=${player} />
        <div class="what">
          <h2>${player.name}</h2>
          ${player.last_played && html`<small>Last played ${dayOf(player.last_played)}</small>`}
        </div>
      </div>
      ${
        player.recent.length > 0
          ? html`<${Facts} facts=${facts} />`
          : html`<${Nothing} icon="chart" title="No matches yet">Pick this name when a match starts, and the figures begin.<//>`
      }
      ${
        player.ratings.length >= LEAST_CHARTED_RATINGS &&
        html`<${Chart} points=${player.ratings} heightPx=${130} isWhole label="The rating after each match, now ${rating.value}" />`
      }
      ${
        rating &&
        html`
          <${Help}>
            ${rating.provisional ? "A provisional rating" : "Rated"} from ${counted(rating.matches, "match")}, give or
            ${" "}take ${rating.uncertainty}. Everyone starts at 1500.
          <//>`
      }
    </section>`;
}

const AwaitingColours = ({ matches }) => html`
  <${Card} title="Not counted yet">
    <${Help}>The camera cannot tell who played which colour. Answer that, and the match counts.<//>
    <ol class="lines">
      ${matches.map(
        ({ id, names, started }) =>
          html`<${LinkLine} href="#matches/${id}" title=${names.join(" v ")} note=${dayOf(started)} />`,
      )}
    </ol>
  <//>`;

function HeadToHead({ opponents, game }) {
  const line = (opponent) => html`
    <${LinkLine} href="#players/${opponent.id}/${game}" lead=${html`<${Avatar} player=${opponent} />`} title=${opponent.name}
      note=${results(opponent)}>
      <span class="split" aria-hidden="true">
        ${["won", "drawn", "lost"].map((kind) => opponent[kind] > 0 && html`<i class=${kind} style=${{ flexGrow: opponent[kind] }} />`)}
      </span>
    <//>`;
  return html`<${Card} title="Head to head"><ol class="lines">${opponents.map(line)}</ol><//>`;
}

function howItEnded(outcome, ended) {
  if (ended !== "conceded") return OUTCOMES[outcome];
  return outcome === "won" ? "Won, as the other side conceded" : "Conceded";
}

function RecentMatches({ matches, tallyLabel }) {
  const linkTo = ({ id, event, has_report: hasReport }) =>
    IS_HALL ? event && `#past/${event.id}` : hasReport && `#report/${id}`;
  const noteOn = ({ outcome, ended, started, tally, team }) =>
    dotted(howItEnded(outcome, ended), dayOf(started), tally && `${tallyLabel} ${tally[team]}–${tally[1 - team]}`);
  function line(match) {
    const { names, team, outcome, score, ended } = match;
    return html`
    <${LinkLine} href=${linkTo(match)} title="v ${names[1 - team]}" note=${noteOn(match)}
      lead=${html`<span class="result-letter ${outcome}" aria-hidden="true">${outcome === "unfinished" ? "–" : OUTCOMES[outcome][0]}</span>`}>
      ${score && ended !== "conceded" && html`<b class="result-score">${score[team]}–${score[1 - team]}</b>`}
    <//>`;
  }
  return html`<${Card} title="Latest matches"><ol class="lines">${matches.map(line)}</ol><//>`;
}

function PracticeBests({ name }) {
  const drills = useResource(`/practice?${new URLSearchParams({ player: name })}`).value?.filter(
    ({ sets }) => sets > 0,
  );
  if (!drills?.length) return null;
  const line = (bests) => html`<li class="line"><${BestsLine} bests=${bests} /></li>`;
  return html`<${Card} title="Practice"><ul class="lines">${drills.map(line)}</ul><//>`;
}
