// Past matches: the list, and one match with its pictures and exports.

import { address } from "../api.js";
import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { SIDES, finalScore, isOver, result, roundNumber } from "../story.js";
import { roundsTable } from "./score-card.js";
import { editing, load } from "./session.js";
import { button, card, help, linkButton, named, picture, waitingFor } from "./widgets.js";

const PAGE = 20;
const when = ({ started }) => new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const particulars = (match) => [viewOf(match).title, match.board, when(match)].filter(Boolean).join(" · ");
const isHidden = (state, match) => state.settings.hide_table && !isOver(match);

export const historyScreen = (id) => (id ? oneMatch(id) : allMatches());

function allMatches() {
  const pages = [];
  const loadNext = () => pages.push(load(`/matches?limit=${PAGE}&offset=${PAGE * pages.length}`));
  loadNext();
  return (state) => {
    const matches = pages.flatMap(({ value }) => value ?? []);
    const last = pages.at(-1);
    return card(
      "Matches",
      h(
        "ol.lines",
        {},
        matches.map((match) => summary(match, isHidden(state, match))),
      ),
      !last.value && waitingFor(last),
      last.value && !matches.length && h("p.empty", {}, "No matches yet. Each one is kept here from its first shot."),
      last.value?.length === PAGE && button("Show older", editing(loadNext)),
    );
  };
}

function summary(match, hidden) {
  const side = (team) =>
    h(
      "span.with-chip",
      { class: match.winner === team && "winner" },
      named(viewOf(match).lookOf(match, team), match.names[team]),
      match.winner === team && icon("cup"),
      h("b", {}, hidden ? "–" : finalScore(match)[team]),
    );
  const status = { playing: " · unfinished", abandoned: " · abandoned" }[match.status];
  const lines = h("span.what", {}, SIDES.map(side), h("small", {}, particulars(match), status));
  return h("li", {}, h("a.line", { href: `#matches/${match.id}` }, lines, icon("next")));
}

function oneMatch(id) {
  const path = `/matches/${encodeURIComponent(id)}`;
  const loading = load(path);
  return (state) => {
    const match = loading.value;
    const back = linkButton("All matches", "#matches", { icon: "back", kind: "plain" });
    if (!match) return [back, waitingFor(loading)];
    if (isHidden(state, match)) return [back, h("p.empty", {}, "The score is hidden until this match is over.")];
    const view = viewOf(match);
    const pictures = match.rounds.map((round, index) => {
      const caption = `${view.roundWord} ${roundNumber(match, round.id)}: ${round.points.join("–")}`;
      const source = address(`${path}/rounds/${index}/picture.jpg`);
      const image = round.picture && state.role !== "public" && picture(source, caption, { loading: "lazy" });
      return image && h("a", { href: source, target: "_blank" }, image, h("small", {}, caption));
    });
    const file = ([format, label]) =>
      linkButton(label, address(`${path}/export`, { format }), { icon: "download", kind: "item", download: true });
    return [
      back,
      card(
        isOver(match) ? result(match) : `Unfinished, ${match.score.join("–")}`,
        help(particulars(match)),
        roundsTable(match),
      ),
      pictures.some(Boolean) && card("Final positions", h(".gallery", {}, pictures)),
      card("Export", h(".items", {}, Object.entries(view.EXPORTS).map(file))),
    ];
  };
}
