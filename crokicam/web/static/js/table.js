// The table display: the match on a TV, with nothing to press.

import { viewOf } from "./games/views.js";
import { CallLine, lastCall } from "./parts/call.js";
import { ChoreList } from "./parts/chores.js";
import { Diagram, placedPieces } from "./parts/diagram.js";
import { Icon } from "./parts/icon.js";
import { SideCard } from "./parts/side-card.js";
import { useLiveState } from "./parts/use-live-state.js";
import { isOver, isSecret, result, roundResult, roundsOfThisGame, shownRound } from "./story.js";
import { classes, html, render, useEffect } from "./ui.js";

// More would not fit under a side's card.
const ROUNDS_SHOWN = 6;

function Table() {
  const { state, lost } = useLiveState();
  useEffect(() => {
    document.title = `${state?.board || "crokicam"} · table`;
  }, [state?.board]);
  const trouble = lost || (state && troubleIn(state));
  return html`
    ${state && html`<${Match} state=${state} />`}
    ${trouble && html`<p class="trouble" role="alert"><${Icon} name="warning" />${trouble}</p>`}`;
}

const troubleIn = ({ notice, camera }) => notice || (["none", "running"].includes(camera.state) ? "" : camera.message);

function Match({ state }) {
  const { sides, stage, goal, is_under_way: isUnderWay } = state.scoreboard;
  const hasBoard = state.camera.state !== "none" || placedPieces(state).length > 0;
  return html`
    <main class=${classes(sides.some(({ lines }) => lines.length > 1) && "long-names", !hasBoard && "no-board", !isUnderWay && "between-rounds")}>
      <header><h1 class="name">${state.board}</h1><p class="quiet">${goal}</p><p>${stage}</p></header>
      <${Column} state=${state} team=${0} />
      ${hasBoard && html`<div class="board"><${Diagram} state=${state} /></div>`}
      <${Column} state=${state} team=${1} />
      <footer role="status"><${Call} state=${state} /></footer>
    </main>`;
}

function Column({ state, team }) {
  const past = isSecret(state) ? [] : roundsOfThisGame(state.match).filter(({ complete }) => complete);
  const cell = ({ number, awarded }) =>
    html`<li class=${awarded[team] > awarded[1 - team] ? "won" : null}><small>${number}</small>${awarded[team]}</li>`;
  return html`
    <div class="column">
      <${SideCard} state=${state} team=${team} />
      <ol class="past">${past.slice(-ROUNDS_SHOWN).map(cell)}</ol>
    </div>`;
}

const Headline = ({ icon, detail, children }) => html`
  <p class="headline">
    ${icon && html`<${Icon} name=${icon} />`}<span>${children}</span>${detail && html`<b>${detail}</b>`}
  </p>`;

function Call({ state }) {
  const { match, scoreboard } = state;
  if (state.paused) return html`<${Headline} icon="pause">Paused<//>`;
  if (scoreboard.under_review) return html`<${Headline} icon="question">Under review: settle it on the console<//>`;
  if (isOver(match)) return html`<${Headline}>${result(match)}<//>`;
  if (scoreboard.is_round_over && match.status !== "practice") {
    if (isSecret(state)) return html`<${Headline}>${viewOf(match).roundWord} over<//>`;
    const { headline, count, detail } = roundResult(match, shownRound(state));
    return html`<${Headline} detail=${detail}>${headline}${count && `, ${count}`}<//>`;
  }
  const call = lastCall(state);
  return [call && html`<${CallLine} call=${call} />`, html`<${ChoreList} state=${state} />`];
}

render(html`<${Table} />`, document.body);
