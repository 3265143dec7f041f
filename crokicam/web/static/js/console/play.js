// The screen that stays open during a match.

import { diagram } from "../diagram.js";
import { h } from "../dom.js";
import { controlsOf } from "../games/controls.js";
import { viewOf } from "../games/views.js";
import { sideCard } from "../scoreboard.js";
import { SIDES, isOver, isSecret, shownRound } from "../story.js";
import { callCard } from "./calls.js";
import { openMatchMenu } from "./match-menu.js";
import { openReplay } from "./replay.js";
import { roundsTable, shotList } from "./score-card.js";
import { change, hasCamera, isInControl } from "./session.js";
import { openShot } from "./shot-sheet.js";
import { toast } from "./toast.js";
import { button, card, help, row } from "./widgets.js";

export const playScreen = () => (state) => {
  const mayChange = isInControl(state);
  const isByHand = state.camera.state !== "running";
  return [
    h(
      ".fold",
      {},
      h(
        ".sides",
        {},
        SIDES.map((team) => sideCard(state, team)),
      ),
      h(".calls", { "aria-live": "polite" }, callCard(state)),
      h(".quick", {}, mayChange && !isOver(state.match) && controlsOf(state.match).quickButtons(state, isByHand)),
      h(".board", {}, board(state)),
      h(".tools", {}, mayChange && tools(state)),
    ),
    h(".record", {}, mayChange && secondThoughts(state), !isSecret(state) && scoreCard(state)),
  ];
};

function board(state) {
  const view = viewOf(state.match);
  const { onPiece, onEmpty } = isInControl(state) ? controlsOf(state.match) : {};
  const isOfUse = hasCamera(state) || onEmpty || view.pieces(state).length > 0;
  return isOfUse && diagram(view, state, { onPiece, onEmpty });
}

function tools(state) {
  const { play, paused } = state;
  const tool = (label, name, onclick, disabled) => button(label, onclick, { kind: "tool", icon: name, disabled });
  const undo = async () => (await change("POST", "/match/undo", { event: play.undo.event })) && toast("Undone");
  const pause = () => change("PUT", "/match/paused", { paused: !paused });
  return [
    tool("Undo", "undo", undo, !play.undo),
    tool("Fix call", "pencil", () => openShot(play.last?.id)),
    hasCamera(state) && tool("Replay", "film", openReplay, !state.last_shot?.replay),
    hasCamera(state) && tool(paused ? "Resume" : "Pause", paused ? "play" : "pause", pause, isOver(state.match)),
    tool("More", "more", openMatchMenu),
  ];
}

function secondThoughts({ match }) {
  if (match.status === "practice" || !match.rounds.length) return null;
  const round = viewOf(match).roundWord.toLowerCase();
  const doing = (path, done) => async () => (await change("POST", path)) && toast(done);
  return row(
    button("That was practice", doing("/match/practice", "Off the record. Undo brings it back.")),
    button(`Replay this ${round}`, doing("/match/replay-round", "Struck out. Undo brings it back.")),
  );
}

function scoreCard(state) {
  const { match } = state;
  const view = viewOf(match);
  const round = shownRound(state);
  const mayChange = isInControl(state);
  const warnings = [...new Set(match.warnings.map(({ message }) => message))];
  return [
    match.rounds.length > 0 && card("Score card", roundsTable(match, mayChange && controlsOf(match).openRound)),
    round?.shots.length > 0 &&
      card(`This ${view.roundWord.toLowerCase()}`, shotList(match, round, mayChange && openShot)),
    warnings.length > 0 && card("Worth knowing", warnings.map(help)),
  ];
}
