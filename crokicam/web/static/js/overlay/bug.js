// The score bug: a row for each side.

import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { chip, paint, pips } from "../looks.js";
import { badge } from "../scoreboard.js";
import { SIDES, isOver, isUnderReview, stage } from "../story.js";

export function bug(state) {
  const { match } = state;
  const view = viewOf(match);
  const games = (team) => (match.rules.best_of > 1 ? [{ label: "Games", value: match.games_won[team] }] : []);
  const standings = SIDES.map((team) => {
    const standing = view.standing(state, team);
    return { ...standing, figures: [...games(team), ...standing.figures.reverse()] };
  });
  return h(
    ".bug",
    {},
    h(
      ".row.heading",
      {},
      h(
        "span.title",
        {},
        state.board && h("span.name", {}, state.board),
        h("b", {}, state.paused ? "Paused" : stage(state)),
      ),
      standings[0].figures.map(({ label }) => h("span.figure", {}, label)),
      h("span.total", {}, "Score"),
    ),
    SIDES.map((team) => row(state, team, view.currentLook(state, team), standings[team])),
    isUnderReview(state) && h(".review", {}, icon("question"), "Under review"),
  );
}

function row({ match, play }, team, look, { figures, left, badges }) {
  const isPlaying = !isOver(match);
  const isUp = isPlaying && play.turn?.team === team;
  return h(
    ".row",
    { style: paint(look), "data-team": team },
    chip(look),
    h(
      ".who",
      {},
      h("p", {}, h("span.name", {}, play.names[team]), isUp && icon("play"), match.winner === team && icon("cup")),
      isPlaying && h("p", {}, pips(look, left), badges.map(badge)),
    ),
    figures.map(({ value }) => h("span.figure", {}, value)),
    h("span.total", {}, match.score[team]),
  );
}
