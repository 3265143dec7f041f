// The table display: the match on a TV, with nothing to press.

import { choreList } from "./chores.js";
import { diagram } from "./diagram.js";
import { h, show } from "./dom.js";
import { follow } from "./feed.js";
import { viewOf } from "./games/views.js";
import { icon } from "./icons.js";
import { sideCard } from "./scoreboard.js";
import {
  SIDES,
  isOver,
  isSecret,
  isUnderReview,
  result,
  roundResult,
  roundsOfThisGame,
  shownRound,
  stage,
} from "./story.js";

// More would not fit under a side's card.
const ROUNDS_SHOWN = 6;
const page = document.querySelector("main");
const trouble = document.querySelector(".trouble");

function call(state) {
  const { match, play } = state;
  const round = shownRound(state);
  if (state.paused) return h("p.headline", {}, icon("pause"), "Paused");
  if (isUnderReview(state)) return h("p.headline", {}, icon("question"), "Under review: settle it on the console");
  if (isOver(match)) return h("p.headline", {}, h("span.name", {}, result(match)));
  if (round?.complete && !isSecret(state) && match.status !== "practice") {
    const { headline, detail } = roundResult(match, round);
    return h("p.headline", {}, h("span.name", {}, headline), h("b", {}, detail));
  }
  return choreList(state) || h("p.quiet", {}, play.last?.reason);
}

function column(state, team) {
  const rounds = roundsOfThisGame(state.match).map((round, index) => ({ ...round, number: index + 1 }));
  const cell = ({ number, awarded }) =>
    h("li", { class: awarded[team] > awarded[1 - team] && "won" }, h("small", {}, number), awarded[team]);
  const past = isSecret(state) ? [] : rounds.filter(({ complete }) => complete).slice(-ROUNDS_SHOWN);
  return h(".column", {}, sideCard(state, team), h("ol.past", {}, past.map(cell)));
}

function warn(message) {
  trouble.hidden = !message;
  show(trouble, icon("warning"), message);
}

follow({
  onSnapshot(state) {
    const [first, second] = SIDES.map((team) => column(state, team));
    document.title = `${state.board || "crokicam"} · table`;
    warn(state.notice || (["none", "running"].includes(state.camera.state) ? "" : state.camera.message));
    show(
      page,
      h("header", {}, h("h1.name", {}, state.board), h("p", {}, stage(state))),
      first,
      h(".board", {}, diagram(viewOf(state.match), state)),
      second,
      h("footer", { role: "status" }, call(state)),
    );
  },
  onLost: warn,
});
