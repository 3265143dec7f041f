// The one thing that players need to know now: a question, the result, or the last ruling and what to take off.

import { address } from "../api.js";
import { choreList } from "../chores.js";
import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { chip } from "../looks.js";
import { isOver, isSecret, result, roundResult, shownRound } from "../story.js";
import { keepColours } from "./colours.js";
import { change, hasCamera, isInControl, record } from "./session.js";
import { openSheet } from "./sheet.js";
import { button, help, linkButton, picture, row } from "./widgets.js";

const call = (kind, ...content) => h("section.call", { class: kind, "data-key": kind }, content);
const headline = (name, text, aside) => h("h2", {}, icon(name), h("span", {}, text), aside && h("b", {}, aside));

export function callCard(state) {
  const { match, play } = state;
  if (match.status === "practice") return warmUp(state);
  const fresh = match.questions.filter(({ round }) => round === play.round);
  const older = match.questions.length - Math.min(fresh.length, 1);
  return [
    state.paused && call("paused", headline("pause", "Paused: nothing that the camera sees counts")),
    fresh.length > 0 && question(state, fresh.at(-1)),
    older > 0 && button(`${older} more to settle`, openQuestions, { icon: "question", kind: "plain" }),
    isOver(match) ? ending(state) : ruling(state, fresh.length > 0),
  ];
}

function warmUp(state) {
  const startsItself = hasCamera(state) && state.settings.auto_start;
  const start = () => keepColours(state, () => change("POST", "/match", {}));
  return call(
    "warm-up",
    h(
      "div",
      {},
      h("h2", {}, hasCamera(state) ? "Warming up" : "Ready to play"),
      help(startsItself ? `The match starts once ${viewOf(state.match).howPlayStarts}.` : "Nothing counts until the match starts."),
    ),
    isInControl(state) && button("Start", start, { kind: "primary", icon: "play" }),
  );
}

function question(state, { id, text, choices, applied, mm, margin_mm: marginMm, round }) {
  const answer = (option) =>
    button(option.label, () => record({ type: "answer", question: id, choice: option.id }), {
      kind: option.id === applied ? "primary" : null,
      icon: option.id === applied ? "check" : null,
      disabled: !isInControl(state),
    });
  // The board keeps only the latest position at full size.
  const isPictured = mm && state.role !== "public" && round === state.play.round;
  const where = isPictured && { x_mm: mm[0], y_mm: mm[1], shot: state.last_shot?.serial ?? 0 };
  return h(
    "section.call.question",
    { "data-key": id },
    where && picture(address("/camera/close-up.jpg", where), "The place in question, enlarged"),
    h(
      "div",
      {},
      headline("question", marginMm == null ? "Your call" : "Close call"),
      h("p", {}, text),
      marginMm != null && h("p.margin", {}, h("b", {}, `${marginMm.toFixed(1)} mm`), " margin"),
    ),
    row(choices.map(answer)),
  );
}

const openQuestions = () =>
  openSheet((state) => state.match.questions.length > 0 && { title: "To settle", body: state.match.questions.map((each) => question(state, each)) });

function ending(state) {
  const again = (swap) => () => keepColours(state, () => change("POST", "/match/rematch", { swap_sides: swap }), swap);
  return call(
    "result",
    headline("cup", result(state.match)),
    isInControl(state) &&
      row(button("Rematch", again(false), { kind: "primary" }), button("Swap sides", again(true)), linkButton("New players", "#new")),
  );
}

function ruling(state, isUnderQuestion) {
  const { match, play } = state;
  const view = viewOf(match);
  const round = shownRound(state);
  if (round?.complete) {
    const { headline: words, detail } = roundResult(match, round);
    return call("round", isSecret(state) ? headline("check", `${view.roundWord} over`) : headline("check", words, detail));
  }
  const chores = choreList(state);
  if (isUnderQuestion) return chores && call("ruling", chores);
  if (!play.last) return call("ruling", h("p.quiet", {}, play.turn && `${play.turn.player ?? play.names[play.turn.team]} to start.`));
  const [highlight] = view.highlights(play.last);
  const last = h("p.with-chip", {}, chip(view.currentLook(state, play.last.team)), h("span", {}, play.last.reason));
  return call(`ruling ${highlight?.kind ?? ""}`, last, chores);
}
