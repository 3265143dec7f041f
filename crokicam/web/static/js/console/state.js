// Small facts about a state that many screens ask for.

import { viewOf } from "../games/views.js";
import { SIDES } from "../story.js";

export const isInControl = (state) => state.role === "control";
export const hasCamera = (state) => state.camera.state !== "none";

/** The two sides, as the options of a `Choice`. */
export const sideOptions = (state) =>
  SIDES.map((team) => ({
    value: team,
    label: state.play.names[team],
    look: viewOf(state.match).currentLook(state, team),
  }));

/** A copy of a list with one item replaced. */
export const replaced = (list, index, item) => list.map((old, place) => (place === index ? item : old));
