// The chance of each round after each shot. Above the middle line the first side is likelier to win it.

import { viewOf } from "../../games/views.js";
import { Named } from "../../parts/looks.js";
import { percent } from "../../parts/words.js";
import { html } from "../../ui.js";
import { roundTitle } from "../score-card.js";
import { coachedShot } from "./use-coach.js";

const WIDTH = 300;
const HEIGHT = 64;
const MARGIN = 9;

const firstSides = (shot, chance) => (shot.team === 0 ? chance : 1 - chance);
const yOf = (chance) => MARGIN + (1 - chance) * (HEIGHT - 2 * MARGIN);

export function ChanceChart({ state, coach, onMoment }) {
  const { match } = state;
  const rounds = match.rounds.filter(({ shots }) => shots.some(({ id }) => coachedShot(coach, id)));
  const side = (team, where) => html`
    <span><${Named} look=${viewOf(match).currentLook(state, team)} name=${match.names[team]} /> ${where}</span>`;
  return html`
    <p class="chance-key">${side(0, "above")}${side(1, "below")}</p>
    ${rounds.map((round) => html`<${RoundChart} key=${round.id} ...${{ state, coach, round, onMoment }} />`)}`;
}

function RoundChart({ state, coach, round, onMoment }) {
  const view = viewOf(state.match);
  const title = roundTitle(state.match, round.id);
  const step = (WIDTH - 2 * MARGIN) / Math.max(...state.match.rounds.map(({ shots }) => shots.length));
  // A shot whose board is not known leaves a gap.
  const moves = round.shots.flatMap(({ id }, index) => {
    const shot = coachedShot(coach, id);
    if (!shot) return [];
    const [before, after] = [shot.before, shot.after].map((chance) => firstSides(shot, chance));
    return [{ id, after, x0: MARGIN + index * step, y0: yOf(before), x: MARGIN + (index + 1) * step, y: yOf(after) }];
  });
  const middle = yOf(0.5);
  const area = moves.map(({ x0, y0, x, y }) => `M${x0} ${middle}V${y0}L${x} ${y}V${middle}z`).join("");
  const half = (team) => html`
    <svg y=${team * middle} height=${middle} width=${WIDTH} viewBox="0 ${team * middle} ${WIDTH} ${middle}">
      <path class="area" d=${area} fill="rgb(${view.currentLook(state, team).rgb.join(",")})" />
    </svg>`;
  const marker = ({ id, x, y }) => {
    const number = coach.analysis.turning_points.indexOf(id) + 1;
    return [
      id === state.moment.shot && html`<path class="now" d="M${x} 0V${HEIGHT}" />`,
      number > 0 &&
        html`<g class="turning" transform="translate(${x} ${y})"><circle r="8" /><text>${number}</text></g>`,
    ];
  };

  function tap({ currentTarget, clientX }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ x }) => Math.abs(x - (WIDTH * (clientX - left)) / width);
    const [nearest] = [...moves].sort((a, b) => distance(a) - distance(b));
    onMoment({ round: round.id, shot: nearest.id });
  }

  const label = `${title}, ${state.match.names[0]}’s chance: ${moves.map(({ after }) => percent(after)).join(", ")}`;
  return html`
    <figure class="chance-chart">
      <figcaption>${title}</figcaption>
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label} onClick=${tap}>
        <path class="middle" d="M0 ${middle}H${WIDTH}" />
        ${half(0)}${half(1)}
        <path class="course" d=${moves.map(({ x0, y0, x, y }) => `M${x0} ${y0}L${x} ${y}`).join("")} />
        ${moves.map(marker)}
      </svg>
    </figure>`;
}
