// A match round by round, and a round shot by shot.

import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { SIDES, roundNumber } from "../story.js";
import { named } from "./widgets.js";

const FLAGS = {
  out_of_turn: "out of turn",
  overruled: "the players ruled otherwise",
  corrected: "corrected",
  impossible: "the count does not add up",
};

/** With `onRound(id)`, each round has a button to change its totals. */
export function roundsTable(match, onRound) {
  const view = viewOf(match);
  const hasGames = match.rounds.some(({ game }) => game > 1);

  function cell(round, team) {
    const { figure, note } = view.roundCell(round, team);
    const award = round.complete && round.awarded[team] > 0 && h("b.award", {}, `+${round.awarded[team]}`);
    return h("td", {}, h("span.figure", {}, figure ?? ""), award, note && h("small", {}, note));
  }

  function line(round) {
    const number = `${hasGames ? `${round.game}.` : ""}${roundNumber(match, round.id)}`;
    const label = `Change ${view.roundWord.toLowerCase()} ${number}`;
    return h(
      "tr",
      { class: !round.complete && "quiet" },
      h("th", { scope: "row" }, number),
      SIDES.map((team) => cell(round, team)),
      onRound &&
        h("td", {}, h("button.plain", { "aria-label": label, onclick: () => onRound(round.id) }, icon("pencil"))),
    );
  }

  const side = (team) =>
    h("th", { scope: "col" }, h("span.with-chip", {}, named(view.lookOf(match, team), match.names[team])));
  return h(
    "table.rounds",
    {},
    h(
      "thead",
      {},
      h("tr", {}, h("th", { scope: "col", "aria-label": view.roundWord }, "#"), SIDES.map(side), onRound && h("td")),
    ),
    h("tbody", {}, match.rounds.map(line)),
  );
}

/** Latest first. With `onShot(id)`, each can be corrected. */
export function shotList(match, round, onShot) {
  const line = (shot, index) => {
    const flags = shot.flags.map((flag) => FLAGS[flag]).filter(Boolean);
    const content = [
      h("span.count", {}, index + 1),
      h(
        "span.what",
        {},
        h("b.name", {}, match.names[shot.team]),
        h("small", { class: shot.foul && "bad" }, shot.reason, flags.length > 0 && ` (${flags.join(", ")})`),
      ),
    ];
    return h(
      "li",
      {},
      onShot ? h("button.line", { onclick: () => onShot(shot.id) }, content, icon("next")) : h(".line", {}, content),
    );
  };
  return h("ol.lines", {}, round.shots.map(line).reverse());
}
