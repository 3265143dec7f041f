// Correcting a shot. The game adds what is its own; who shot, a false or missed shot and a round's end are common.

import { h } from "../dom.js";
import { controlsOf } from "../games/controls.js";
import { viewOf } from "../games/views.js";
import { SIDES, isSecret } from "../story.js";
import { openSheet, recording } from "./sheet.js";
import { button, choice, group, help, row } from "./widgets.js";

/** The options of a `choice` between the two sides. */
export const sideOptions = (state) =>
  SIDES.map((team) => ({
    value: team,
    label: state.play.names[team],
    look: viewOf(state.match).currentLook(state, team),
  }));

export const sideButtons = (state, handlerFor) =>
  row(sideOptions(state).map(({ value, label, look }) => button(label, handlerFor(value), { look })));

/** With no `id`, as before the first shot, it offers only to add one. */
export const openShot = (id) =>
  openSheet((state) => {
    const { match, play } = state;
    const { shotWord, roundWord } = viewOf(match);
    const controls = controlsOf(match);
    const word = shotWord.toLowerCase();
    const round = match.rounds.find(({ shots }) => shots.some((shot) => shot.id === id));
    const shot = round?.shots.find((each) => each.id === id);
    if (id && !shot) return null;
    const isLatest = !shot || shot.id === play.last?.id;
    const correct = (changes) => recording({ type: controls.CORRECTION, shot: id, ...changes });
    const missed = (team) => controls.addShot(isLatest ? { team } : { team, before: id });
    const title = isSecret(state) || !shot ? "Fix a call" : `${shotWord} ${round.shots.indexOf(shot) + 1}`;
    return {
      title,
      body: [
        shot && [
          h("p", {}, shot.reason),
          controls.shotCorrections(state, shot, correct),
          group(
            "Played by",
            choice(sideOptions(state), shot.team, (team) => correct({ team })()),
          ),
        ],
        group(isLatest ? `Add a missed ${word} by` : `Add a missed ${word} before it by`, sideButtons(state, missed)),
        row(
          shot && button(`Not a ${word}`, recording({ type: "remove_shot", shot: id }), { kind: "danger" }),
          isLatest && play.open && round && button(`End the ${roundWord.toLowerCase()}`, controls.endRound),
        ),
        isLatest && help(controls.BOARD_HINT),
      ],
    };
  });
