// The hall's overlay: ?table=3 follows a board, and otherwise it shows the standings. It runs in Chromium 103.

import { Branding } from "../overlay/bug.js";
import { readOptions } from "../overlay/options.js";
import { Overlay, useBanners } from "../overlay/overlay.js";
import { useLiveState } from "../parts/use-live-state.js";
import { html, render, useState } from "../ui.js";
import { Standings } from "./parts/standings.js";
import { useHall } from "./parts/use-hall.js";
import { standingsPages, usePage } from "./screen/pages.js";

const MOST_ROWS = 13;
const ROW_EM = 1.9;

// The hall has no picture of the discs to draw.
const options = { ...readOptions(location.search), board: false };
const table = Number(new URLSearchParams(location.search).get("table"));

function BoardOverlay() {
  const [shown, onAir] = useBanners(options);
  const [aired, setAired] = useState(null);
  function air(state, previous) {
    setAired(state);
    // Each game numbers its banners afresh.
    const isSameGame = previous?.scoreboard && previous.heading.sitting === state.heading?.sitting;
    if (state.scoreboard) onAir(state, isSameGame ? previous : null);
  }
  const onSnapshot = (state, previous) => setTimeout(air, 1000 * options.delayS, state, previous);
  useLiveState({ parameters: { overlay: table }, onSnapshot });
  if (!aired?.scoreboard) return null;
  const { event, stage, sitting } = aired.heading;
  const branding = {
    event: options.event ?? event,
    stage: options.stage ?? (sitting.startsWith("Rotation") ? stage : sitting),
  };
  return html`
    <div class=${aired.scoreboard.sides[0].pieces ? null : "no-camera"}>
      <${Overlay} state=${aired} options=${options} branding=${branding} shown=${shown} />
    </div>`;
}

function StandingsOverlay() {
  const { tournament } = useHall();
  const stage = tournament?.stages.findLast(({ kind }) => kind !== "knockout");
  return stage && html`<${Table} stage=${stage} event=${options.event ?? tournament.settings.name} />`;
}

function Table({ stage, event }) {
  const { pages, rows } = standingsPages(stage, MOST_ROWS);
  const [page] = usePage(pages);
  return html`
    <main data-position=${options.position} style=${{ "--size": options.size, "--bug-height": ROW_EM * rows, "--has-board": 0 }}>
      <div class="stack">
        <div class="bug">
          <${Branding} event=${event} stage=${options.stage ?? stage.name} />
          ${page.map((each) => html`<${Standings} columns=${stage.columns} ...${each} />`)}
        </div>
      </div>
    </main>`;
}

render(html`<${table ? BoardOverlay : StandingsOverlay} />`, document.body);
