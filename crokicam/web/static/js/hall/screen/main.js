// The big screen. ?show=boards or ?show=standings gives one half the whole screen, for a room with two.

import { address } from "../../api.js";
import { Icon } from "../../parts/icon.js";
import { classes, html, render } from "../../ui.js";
import { Clock, useTimeLeft } from "../parts/clock.js";
import { FixtureTile } from "../parts/fixture.js";
import { Bracket, Standings } from "../parts/standings.js";
import { currentSitting, currentStage, isContested, useHall } from "../parts/use-hall.js";
import { inPages, standingsPages, usePage } from "./pages.js";
import { bracketPages, LEGIBLE, ROOM, standingsSize, tilePages } from "./sizes.js";

const SHOW = new URLSearchParams(location.search).get("show");
// Of the width that is left between the margins and the gap, the shares that the boards may take.
const BETWEEN = ROOM.across - ROOM.gap;
const SHARES = [0.36, 0.44, 0.52, 0.6];
const MOST_STANDING_ROWS = 14;
// As many as two lines of the footer hold.
const MOST_RESTING_LETTERS = 120;

function Screen() {
  const { state, tournament, lost } = useHall();
  if (!tournament)
    return html`<p class="waiting">${lost || (state?.revision === null && "The draw will appear here.")}</p>`;
  const stage = currentStage(tournament);
  const sitting = currentSitting(tournament);
  const { is_over: isOver, champion } = tournament;
  return html`
    <header>
      <div>
        <h1 class="name">${tournament.settings.name} · ${stage.name}</h1>
        <h2 class="name">${isOver ? "Final results" : sitting.title}</h2>
      </div>
      <${Clock} clock=${state.clock} />
    </header>
    <${Panels} stage=${stage} games=${sitting.fixtures.filter(isContested)} champion=${champion} cameras=${state.cameras} />
    <${Footer} clock=${state.clock} resting=${isOver ? [] : sitting.resting} lost=${lost} />`;
}

/** The boards beside the standings or bracket. Where the names are too long for that, they take turns. */
function Panels({ stage, games, champion, cameras }) {
  function left(width) {
    if (champion) return { size: LEGIBLE, pages: [html`<${Champion} name=${champion} width=${width} />`] };
    const { pages, ...grid } = tilePages(games, width);
    return {
      ...grid,
      pages: pages.map((page) => html`<${Boards} games=${page} ...${{ ...grid, stage, cameras, width }} />`),
    };
  }
  const right = (width) => (stage.kind === "knockout" ? bracketPanel : tablesPanel)(stage, width);
  const sideBySide = SHARES.map((share) => [left(share * BETWEEN), right((1 - share) * BETWEEN)])
    .filter((panels) => panels.every(({ size }) => size >= LEGIBLE))
    .sort((one, other) => one[0].pages.length - other[0].pages.length || smallest(other) - smallest(one))[0];
  const inTurn = [SHOW !== "standings" && left(ROOM.across), SHOW !== "boards" && right(ROOM.across)].filter(Boolean);
  const panels = inTurn.length > 1 && sideBySide ? sideBySide : [{ pages: inTurn.flatMap(({ pages }) => pages) }];
  return html`<main>${panels.map(({ pages }) => html`<${Turning} pages=${pages} />`)}</main>`;
}

const smallest = (panels) => Math.min(...panels.map(({ size }) => size));

function Turning({ pages }) {
  const [page, dots] = usePage(pages);
  return html`<section style=${{ "--width": page.props.width }}>${page}${dots}</section>`;
}

const Champion = ({ name }) => html`<div class="champion"><${Icon} name="cup" /><p>Champion</p><b>${name}</b></div>`;

const Boards = ({ games, columns, rows, size, stage, cameras }) => html`
  <div class="tiles" style=${{ "--columns": columns, "--rows": rows, "--size": size }}>
    ${games.map((fixture) => html`<${FixtureTile} key=${fixture.id} fixture=${fixture} scoring=${stage.scoring} camera=${cameras[fixture.board]} />`)}
  </div>`;

function tablesPanel(stage, width) {
  const { pages, rows } = standingsPages(stage, MOST_STANDING_ROWS);
  const half = (width - ROOM.gap) / 2;
  const count = width === ROOM.across && pages.length > 1 && standingsSize(stage, half) >= LEGIBLE ? 2 : 1;
  const size = standingsSize(stage, count > 1 ? half : width);
  return {
    size,
    pages: inPages(pages, count).map((columns) => html`<${Tables} ...${{ stage, columns, rows, size, width }} />`),
  };
}

const Tables = ({ stage, columns, rows, size }) => html`
  <div class="tables" style=${{ "--rows": rows, "--size": size }}>
    ${columns.map((tables) => html`<div>${tables.map((table) => html`<${Standings} columns=${stage.columns} ...${table} />`)}</div>`)}
  </div>`;

function bracketPanel(stage, width) {
  const parts = stage.groups.flatMap((group) => bracketPages(group, width));
  return { size: smallest(parts), pages: parts.map((part) => html`<${BracketPart} ...${part} width=${width} />`) };
}

const BracketPart = ({ title, rounds, size }) => html`
  <div class="brackets" style=${{ "--size": size }}>${title && html`<h3>${title}</h3>`}<${Bracket} rounds=${rounds} /></div>`;

function Footer({ clock, resting, lost }) {
  const isTimeUp = useTimeLeft(clock) === 0;
  const names = resting.join(", ").length > MOST_RESTING_LETTERS ? `${resting.length} entrants` : resting.join(", ");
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
