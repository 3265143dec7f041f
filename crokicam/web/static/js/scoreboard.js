// One side's card, on the console and the table display.

import { h } from "./dom.js";
import { viewOf } from "./games/views.js";
import { icon } from "./icons.js";
import { chip, paint, pips } from "./looks.js";
import { isOver, isSecret } from "./story.js";

export const badge = ({ icon: name, text }) => h("span.badge", {}, icon(name), h("span", {}, text));

export function sideCard(state, team) {
  const { match, play } = state;
  const view = viewOf(match);
  const look = view.currentLook(state, team);
  const { figures, left, badges } = view.standing(state, team);
  const isPlaying = !isOver(match);
  const isUp = isPlaying && play.turn?.team === team;
  const games = match.rules.best_of > 1 && { label: "Games", value: match.games_won[team] };
  const shooter = match.rules.players === 4 && play.turn?.player;
  const secret = isSecret(state);
  return h(
    "section.side",
    { class: (isUp || match.winner === team) && "up", style: paint(look), "data-team": team },
    h("h2", {}, chip(look), h("span.name", {}, play.names[team])),
    h(
      ".tally",
      {},
      h(
        "p.score",
        { "aria-label": secret ? "Score hidden" : `Score ${match.score[team]}` },
        secret ? "–" : match.score[team],
      ),
      !secret &&
        h(
          "dl",
          {},
          [...figures, games].map((each) => each && h("div", {}, h("dt", {}, each.label), h("dd", {}, each.value))),
        ),
    ),
    !secret && isPlaying && pips(look, left),
    h(
      ".badges",
      {},
      isUp && h("span.badge.turn", {}, icon("play"), h("span.name", {}, shooter || "To shoot")),
      match.winner === team && h("span.badge.turn", {}, icon("cup"), h("span", {}, "Winner")),
      !secret && isPlaying && badges.map(badge),
    ),
  );
}
