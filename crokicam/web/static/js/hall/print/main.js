// What goes on paper: #tables, #schedule, #cards or #blank.

import { address, rememberToken } from "../../api.js";
import { useRoute } from "../../console/route.js";
import { useResource } from "../../parts/use-resource.js";
import { html, render } from "../../ui.js";
import { currentStage, isContested } from "../parts/use-hall.js";

const BLANK_CARDS = 4;
const BLANK_LINES = 12;

const numbers = (count) => Array.from({ length: count }, (_, at) => at + 1);

const TableSigns = ({ tournament: { settings } }) =>
  numbers(settings.boards).map(
    (board) => html`
      <section class="sign">
        <h2>Board ${board}</h2>
        <img src=${address(`/links/table-${board}.svg`)} alt="This needs the organiser's link." />
        <p>Scan to see who plays here, and to send your result.</p>
      </section>`,
  );

function Schedule({ tournament }) {
  const stage = currentStage(tournament);
  return html`
    <h1>${tournament.settings.name} · ${stage.name}</h1>
    ${stage.sittings.map(
      ({ title, fixtures, resting }) => html`
        <section class="sitting">
          <h2>${title}</h2>
          <table>
            ${fixtures
              .filter(isContested)
              .map(
                ({ board, names, result }) =>
                  html`<tr><th>Board ${board}</th><td>${names.join(" v ")}</td><td class="box">${result?.points.join("–")}</td></tr>`,
              )}
          </table>
          ${resting.length > 0 && html`<p>Sitting out: ${resting.join(", ")}</p>`}
        </section>`,
    )}`;
}

function EntrantCards({ tournament }) {
  const stage = currentStage(tournament);
  const toDraw = stage.kind === "swiss" ? tournament.settings.stages[tournament.stages.length - 1].rounds : 0;
  const games = stage.sittings.flatMap(({ fixtures }, at) =>
    fixtures.filter(isContested).map((each) => ({ ...each, number: at + 1 })),
  );
  return tournament.entrants
    .filter(
      ({ id, has_withdrawn: hasWithdrawn }) =>
        !hasWithdrawn && (toDraw || games.some(({ sides }) => sides.flat().includes(id))),
    )
    .map(({ id, name }) => {
      function lineOf({ number, board, sides, names }) {
        const team = sides[0].includes(id) ? 0 : 1;
        const partner = tournament.entrants.find((each) => each.id !== id && sides[team].includes(each.id));
        return { number, board, partner: partner?.name, opponent: names[1 - team] };
      }
      const drawn = games.filter(({ sides }) => sides.flat().includes(id)).map(lineOf);
      const later = numbers(toDraw)
        .slice(stage.sittings.length)
        .map((number) => ({ number }));
      return html`<${ScoreCard} tournament=${tournament} name=${name} lines=${[...drawn, ...later]} />`;
    });
}

const BlankCards = ({ tournament }) =>
  numbers(BLANK_CARDS).map(
    () =>
      html`<${ScoreCard} tournament=${tournament} name="Name:" lines=${numbers(BLANK_LINES).map((number) => ({ number }))} />`,
  );

function ScoreCard({ tournament, name, lines }) {
  const { tally_label: tally } = currentStage(tournament).scoring;
  const boxes = tally ? ["Points", tally] : ["For", "Against"];
  const hasPartners = tournament.settings.teams === "changing";
  const empty = boxes.map(() => html`<td class="box" />`);
  return html`
    <section class="score-card">
      <h2>${name}</h2>
      <p>${tournament.settings.name}</p>
      <table>
        <tr>
          <th>Rotation</th><th>Board</th>${hasPartners && html`<th class="partner">Partner</th>`}
          <th class="wide">${hasPartners ? "Opponents" : "Opponent"}</th>${boxes.map((box) => html`<th>${box}</th>`)}
        </tr>
        ${lines.map(
          ({ number, board, partner, opponent }) => html`
            <tr><td>${number}</td><td>${board}</td>${hasPartners && html`<td>${partner}</td>`}<td>${opponent}</td>${empty}</tr>`,
        )}
        <tr><th colspan=${hasPartners ? 4 : 3}>Total</th>${empty}</tr>
      </table>
    </section>`;
}

const SHEETS = {
  tables: { label: "QR codes", Sheet: TableSigns },
  schedule: { label: "Schedule", Sheet: Schedule },
  cards: { label: "Entrants' cards", Sheet: EntrantCards },
  blank: { label: "Blank cards", Sheet: BlankCards },
};

function Page() {
  const { value: tournament, error } = useResource("/tournament");
  const { name } = useRoute();
  const shown = Object.hasOwn(SHEETS, name) ? name : "tables";
  return html`
    <nav>
      ${Object.entries(SHEETS).map(([each, { label }]) => html`<a href="#${each}" aria-current=${each === shown ? "page" : null}>${label}</a>`)}
      <button type="button" onClick=${() => print()}>Print</button>
    </nav>
    <main>${tournament ? html`<${SHEETS[shown].Sheet} tournament=${tournament} />` : error}</main>`;
}

rememberToken().then(() => render(html`<${Page} />`, document.body));
