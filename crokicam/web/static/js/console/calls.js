// The one thing that players need to know now: a question, the result, or the last ruling and what to take off.

import { choreList } from "../chores.js";
import { h } from "../dom.js";
import { viewOf } from "../games/views.js";
import { icon } from "../icons.js";
import { chip } from "../looks.js";
import { isOver, isSecret, result, roundResult, shownRound } from "../story.js";
import { closeUp } from "./close-up.js";
import { coloursOf, recordColours } from "./colours.js";
import { change, hasCamera, isInControl, record } from "./session.js";
import { openSheet } from "./sheet.js";
import { button, help, linkButton, row } from "./widgets.js";

const call = (kind, ...content) => h("section.call", { class: kind, "data-key": kind }, content);
const headline = (name, text, aside) => h("h2", {}, icon(name), h("span", {}, text), aside && h("b", {}, aside));

export function callCard(state) {
  const { match, play } = state;
  const paused = state.paused && call("paused", headline("pause", "Paused: the camera is ignored"));
  if (match.status === "practice") return paused || warmUp(state);
  const fresh = match.questions.filter(({ round }) => round === play.round);
  const older = match.questions.length - Math.min(fresh.length, 1);
  return [
    paused,
    fresh.length > 0 && question(state, fresh.at(-1)),
    older > 0 &&
      button(`${older} earlier ${older > 1 ? "calls" : "call"} to settle`, openQuestions, { icon: "question" }),
    isOver(match) ? ending(state) : ruling(state, fresh.length > 0),
  ];
}

function warmUp(state) {
  const card = (title, note, action) =>
    call("warm-up", h("div", {}, h("h2", {}, title), help(note)), isInControl(state) && action);
  if (!hasCamera(state)) {
    return card(
      "Ready to play",
      "Choose names and rules, or just score.",
      linkButton("Set up", "#new", { kind: "primary" }),
    );
  }
  const note = state.settings.auto_start
    ? `The match starts once ${viewOf(state.match).howPlayStarts}.`
    : "Nothing counts until the match starts.";
  return card(
    "Warming up",
    note,
    button("Start", () => change("POST", "/match", {}), { kind: "primary", icon: "play" }),
  );
}

function question(state, { id, text, choices, applied, mm, margin_mm: marginMm }) {
  const answer = (option) =>
    button(option.label, () => record({ type: "answer", question: id, choice: option.id }), {
      kind: option.id === applied ? "primary" : null,
      icon: option.id === applied ? "check" : null,
      disabled: !isInControl(state),
    });
  return h(
    "section.call.question",
    { "data-key": id },
    closeUp(state, mm),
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
  openSheet(
    (state) =>
      state.match.questions.length > 0 && {
        title: "To settle",
        body: state.match.questions.map((each) => question(state, each)),
      },
  );

async function rematch(state, isSwapped) {
  const colours = coloursOf(state.match);
  if (!(await change("POST", "/match/rematch", { swap_sides: isSwapped }))) return;
  if (!hasCamera(state)) await recordColours(isSwapped ? colours.reverse() : colours);
}

function ending(state) {
  const again = (swap) => () => rematch(state, swap);
  return call(
    "result",
    headline("cup", result(state.match)),
    isInControl(state) &&
      row(
        button("Rematch", again(false), { kind: "primary" }),
        button("Swap sides", again(true)),
        linkButton("New players", "#new"),
      ),
  );
}

function ruling(state, isUnderQuestion) {
  const { match, play } = state;
  const view = viewOf(match);
  const round = shownRound(state);
  if (round?.complete) {
    const { headline: words, detail } = roundResult(match, round);
    return call(
      "round",
      isSecret(state) ? headline("check", `${view.roundWord} over`) : headline("check", words, detail),
    );
  }
  const chores = choreList(state);
  if (isUnderQuestion) return chores && call("ruling", chores);
  if (!play.last)
    return call("ruling", h("p.quiet", {}, play.turn && `${play.turn.player ?? play.names[play.turn.team]} to start.`));
  const [highlight] = view.highlights(play.last);
  const last = h("p.with-chip", {}, chip(view.currentLook(state, play.last.team)), h("span", {}, play.last.reason));
  return call(`ruling ${highlight?.kind ?? ""}`, last, chores);
}
