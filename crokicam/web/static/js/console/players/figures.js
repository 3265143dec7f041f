// A player's figures, each with what it rests on, its trend, and what is usual.

import { Icon } from "../../parts/icon.js";
import { Help } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { capitalised } from "../../story.js";
import { classes, html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { Sheet } from "../sheet.js";
import { Chart } from "./chart.js";
import { Facts, Sparkline } from "./parts.js";
import { basisOf, written } from "./words.js";

export function Figures({ figures }) {
  const known = figures.filter(({ value }) => value !== null);
  const averages = known.filter(({ kind }) => kind === "rate" || kind === "mean");
  const feats = known.filter((figure) => !averages.includes(figure));
  const unknown = figures.filter(({ value }) => value === null).map(({ label }) => label);
  return html`
    <div class="measures">
      ${averages.map((figure) => html`<${Tile} figure=${figure} isHeadline=${figure === figures[0]} />`)}
    </div>
    ${feats.length > 0 && html`<div class="card"><${Facts} facts=${feats.map((each) => [each.label, written(each, each.value)])} /></div>`}
    ${unknown.length > 0 && html`<p class="help aside">Nothing to go on yet: ${unknown.join(" · ")}. Most need the camera to see the shots.</p>`}`;
}

/** A published figure if there is one, or else how the others here do. */
const benchmarksOf = ({ usual, others }) =>
  [usual, others !== null && { label: "Others here", value: others }].filter(Boolean);

function Tile({ figure, isHeadline }) {
  const { openSheet } = useMatch();
  const benchmarks = benchmarksOf(figure);
  const beside = isHeadline ? benchmarks : benchmarks.slice(0, 1);
  return html`
    <button type="button" class=${classes("measure", isHeadline && "headline")}
      onClick=${() => openSheet(html`<${FigureSheet} figure=${figure} />`)}>
      <span class="label">${figure.label}</span>
      <span class="reading">
        <b>${written(figure, figure.value)}${figure.unit && html`<small> ${figure.unit}</small>`}</b>
        <${Sparkline} values=${figure.series.map(([, value]) => value)} />
      </span>
      <small>${basisOf(figure)}</small>
      ${isHeadline && html`<${Meter} value=${figure.value} mark=${benchmarks[0]?.value} />`}
      <span class="foot">
        <small>${beside.map(({ label, value }) => `${label} ${written(figure, value)}`).join(" · ")}</small>
        <${Trend} figure=${figure} />
      </span>
    </button>`;
}

const Meter = ({ value, mark }) => html`
  <span class="meter" aria-hidden="true">
    <i style=${{ width: `${100 * value}%` }} />${mark !== undefined && html`<u style=${{ left: `${100 * mark}%` }} />`}
  </span>`;

function Trend({ figure }) {
  const { trend, recent, lower_is_better } = figure;
  if (!trend) return null;
  const mood = trend === "steady" ? "quiet" : (trend === "down") === lower_is_better ? "good" : "bad";
  const words = trend === "steady" ? "Steady" : `${capitalised(trend)} to ${written(figure, recent)} lately`;
  return html`<span class="trend ${mood}"><${Icon} name=${trend} />${words}</span>`;
}

function FigureSheet({ figure }) {
  const benchmarks = benchmarksOf(figure);
  const facts = [
    { label: "All matches", value: figure.value },
    ...(figure.trend ? [{ label: "Lately", value: figure.recent }] : []),
    ...benchmarks,
  ].map(({ label, value }) => [label, written(figure, value)]);
  const hasChart = figure.series.length > 1;
  const dashed = benchmarks[0] ? `, with ${benchmarks[0].label.toLowerCase()} dashed` : "";
  return html`
    <${Sheet} title=${figure.unit ? `${figure.label}, ${figure.unit}` : figure.label}>
      <${Facts} facts=${facts} />
      ${
        hasChart &&
        html`
          <${Chart} points=${figure.series} mark=${benchmarks[0]?.value ?? null} heightPx=${190}
            writeY=${(value) => written(figure, value)} label="${figure.label}, from the first match to the latest" />`
      }
      <${Help}>
        ${[
          `It rests on ${counted(figure.count, figure.basis)}.`,
          hasChart && `The line runs from the first match to the latest${dashed}.`,
          !figure.trend && "That is too few to show a trend.",
          figure.usual?.note,
        ]
          .filter(Boolean)
          .join(" ")}
      <//>
    <//>`;
}
