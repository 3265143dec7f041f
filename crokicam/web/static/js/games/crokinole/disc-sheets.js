// A tap on the diagram: change the disc there, or add one that the camera missed.

import { address } from "../../api.js";
import { hasCamera } from "../../console/session.js";
import { openSheet, recording } from "../../console/sheet.js";
import { sideButtons, sideOptions } from "../../console/shot-sheet.js";
import { button, choice, group, help, picture, row } from "../../console/widgets.js";
import { h } from "../../dom.js";
import { OUTER_LINE_MM } from "./view.js";

const VALUES = [20, 15, 10, 5, 0].map((value) => ({ value, label: value || "Out" }));

export const onPiece = ({ id }) =>
  openSheet((state) => {
    const { play } = state;
    const disc = [...play.discs, ...play.to_remove].find((each) => each.id === id);
    if (!disc) return null;
    const correct = (changes) => recording({ type: "correct_disc", disc: id, ...changes });
    const where = { x_mm: disc.mm[0], y_mm: disc.mm[1], shot: state.last_shot?.serial ?? 0 };
    const margin = disc.margin_mm != null && `${disc.margin_mm.toFixed(1)} mm from scoring differently.`;
    return {
      title: `Disc of ${play.names[disc.team]}`,
      body: [
        h(".close-up", {}, hasCamera(state) && picture(address("/camera/close-up.jpg", where), "The disc, enlarged"), help(disc.reason ?? margin)),
        group("Worth", choice(VALUES, disc.points ?? 0, (points) => correct({ points })())),
        group("Belongs to", choice(sideOptions(state), disc.team, (team) => correct({ team })())),
        row(button("Not a disc", correct({ remove: true }), { kind: "danger" })),
      ],
    };
  });

export function onEmpty(mm) {
  if (Math.hypot(...mm) > OUTER_LINE_MM) return;
  openSheet((state) => ({
    title: "Add a disc here",
    body: group("It belongs to", sideButtons(state, (team) => recording({ type: "add_disc", team, mm, round: state.play.round }))),
  }));
}
