// The big screen. ?show=boards or ?show=standings gives one half the whole screen, for a room with two.

import { address } from "../../api.js";
import { Icon } from "../../parts/icon.js";
import { classes, html, render } from "../../ui.js";
import { Clock, useTimeLeft } from "../parts/clock.js";
import { FixtureTile } from "../parts/fixture.js";
import { Bracket, Standings } from "../parts/standings.js";
import { currentSitting, currentStage, isContested, useHall } from "../parts/use-hall.js";
import { inPages, standingsPages, usePage } from "./pages.js";
import { bracketView, ROOM, tileGrid } from "./sizes.js";

const SHOW = new URLSearchParams(location.search).get("show");
const MOST_BOARDS = 10;
const MOST_STANDING_ROWS = 14;
// A larger round of a knockout is too tall for its bracket, and its games are on the boards anyway.
const MOST_TIES = 8;
const MOST_RESTING_NAMES = 12;

function Screen() {
  const { state, tournament, lost } = useHall();
  if (!tournament)
    return html`<p class="waiting">${lost || (state?.revision === null && "The draw will appear here.")}</p>`;
  const stage = currentStage(tournament);
  const sitting = currentSitting(tournament);
  const { is_over: isOver, champion } = tournament;
  const games = sitting.fixtures.filter(isContested);
  const isKnockout = stage.kind === "knockout";
  const [left, right] = widthsFor(games, isKnockout);
  return html`
    <header>
      <div>
        <h1 class="name">${tournament.settings.name} · ${stage.name}</h1>
        <h2 class="name">${isOver ? "Final results" : sitting.title}</h2>
      </div>
      <${Clock} clock=${state.clock} />
    </header>
    <main>
      ${champion && left > 0 && html`<${Champion} name=${champion} width=${left} />`}
      ${!champion && left > 0 && html`<${Boards} ...${{ games, stage }} cameras=${state.cameras} width=${left} />`}
      ${right > 0 && html`<${isKnockout ? Brackets : Tables} key=${stage.name} stage=${stage} width=${right} />`}
    </main>
    <${Footer} clock=${state.clock} resting=${isOver ? [] : sitting.resting} lost=${lost} />`;
}

/** Of the boards, and of the standings or bracket beside them. */
function widthsFor(games, isKnockout) {
  if (SHOW === "standings") return [0, ROOM.across];
  if (SHOW === "boards" || (isKnockout && games.length > MOST_TIES)) return [ROOM.across, 0];
  const share = games.length > 6 ? 0.6 : isKnockout ? 0.42 : 0.52;
  return [share, 1 - share].map((part) => part * (ROOM.across - ROOM.gap));
}

const Champion = ({ name, width }) => html`
  <section class="champion" style=${{ "--width": width }}><${Icon} name="cup" /><p>Champion</p><b>${name}</b></section>`;

function Boards({ games, stage, cameras, width }) {
  const pages = inPages(games, width < ROOM.across ? MOST_BOARDS : 2 * MOST_BOARDS);
  const [page, dots] = usePage(pages);
  const { columns, rows, size } = tileGrid(games, pages[0].length, width);
  return html`
    <section class="boards" style=${{ "--columns": columns, "--rows": rows, "--size": size, "--width": width }}>
      <div class="tiles">
        ${page.map((fixture) => html`<${FixtureTile} key=${fixture.id} fixture=${fixture} scoring=${stage.scoring} camera=${cameras[fixture.board]} />`)}
      </div>
      ${dots}
    </section>`;
}

function Tables({ stage, width }) {
  const { pages, rows } = standingsPages(stage, MOST_STANDING_ROWS);
  const sideBySide = width < ROOM.across ? 1 : 2;
  const [columns, dots] = usePage(inPages(pages, sideBySide));
  const column = (tables) =>
    html`<div>${tables.map((table) => html`<${Standings} columns=${stage.columns} ...${table} />`)}</div>`;
  return html`
    <section class="tables" style=${{ "--rows": rows, "--width": width / sideBySide }}>${columns.map(column)}${dots}</section>`;
}

function Brackets({ stage, width }) {
  const [group, dots] = usePage(stage.groups);
  const { rounds, size } = bracketView(
    group.bracket.filter(({ ties }) => ties.length <= MOST_TIES),
    width,
  );
  return html`
    <section class="brackets" style=${{ "--size": size, "--width": width }}>
      ${group.name && html`<h3>${group.name}</h3>`}
      <${Bracket} rounds=${rounds} />
      ${dots}
    </section>`;
}

function Footer({ clock, resting, lost }) {
  const isTimeUp = useTimeLeft(clock) === 0;
  const names = resting.length > MOST_RESTING_NAMES ? `${resting.length} entrants` : resting.join(", ");
  return html`
    <footer class=${classes((isTimeUp || lost) && "alarm")}>
      <div>
        ${!isTimeUp && !lost && names && html`<p class="resting"><span>Sitting out</span> ${names}</p>`}
        ${lost ? html`<p class="rule">${lost}</p>` : clock && html`<p class="rule"><span>At time</span> ${clock.rule}</p>`}
      </div>
      <p class="invitation">Where do I<br />play next?</p>
      <img src=${address("/links/players.svg")} alt="QR code of the players' page" />
    </footer>`;
}

addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
render(html`<${Screen} />`, document.body);
