// A tap on the diagram: change the disc there, or add one that the camera missed.

import { closeUp } from "../../console/close-up.js";
import { hasCamera } from "../../console/session.js";
import { openSheet, recording } from "../../console/sheet.js";
import { sideButtons, sideOptions } from "../../console/shot-sheet.js";
import { button, choice, group, help, row } from "../../console/widgets.js";
import { h } from "../../dom.js";
import { OUTER_LINE_MM } from "./view.js";

const VALUES = [20, 15, 10, 5, 0].map((value) => ({ value, label: value || "Out" }));

export const onPiece = ({ id }) =>
  openSheet((state) => {
    const { play } = state;
    const disc = [...play.discs, ...play.to_remove].find((each) => each.id === id);
    if (!disc) return null;
    const correct = (changes) => recording({ type: "correct_disc", disc: id, ...changes });
    const margin = disc.margin_mm != null && `${disc.margin_mm.toFixed(1)} mm from scoring differently.`;
    return {
      title: `${play.names[disc.team]}’s disc`,
      body: [
        h(".close-up", {}, closeUp(state, disc.mm), help(disc.reason ?? margin)),
        group(
          "Worth",
          choice(VALUES, disc.points ?? 0, (points) => correct({ points })()),
        ),
        group(
          "Belongs to",
          choice(sideOptions(state), disc.team, (team) => correct({ team })()),
        ),
        row(button("Not a disc", correct({ remove: true }), { kind: "danger" })),
      ],
    };
  });

export function onEmpty(mm) {
  if (Math.hypot(...mm) > OUTER_LINE_MM) return;
  openSheet((state) => {
    const { play } = state;
    const adding = (label, round) =>
      group(
        label,
        sideButtons(state, (team) => recording({ type: "add_disc", team, mm, round })),
      );
    return {
      title: "Add a disc here",
      body: [
        adding(play.open ? "It belongs to" : "Missed in the round just played, for", play.round),
        !play.open && play.turn && !hasCamera(state) && adding("The first of the next round, for", play.next_round),
      ],
    };
  });
}

/** For those who cannot point at the diagram. */
function openAddByValue() {
  openSheet((state) => {
    const adding = (points) => (team) => recording({ type: "add_disc", team, points, round: state.play.round });
    const body = [15, 10, 5].map((points) => group(`Worth ${points}, for`, sideButtons(state, adding(points))));
    return { title: "Add a missed disc", body };
  });
}

export const MENU = [{ label: "Add a missed disc", icon: "plus", open: openAddByValue }];
