// With no camera to learn the discs' colours, the players choose them.

import { h } from "../dom.js";
import { controlsOf } from "../games/controls.js";
import { icon } from "../icons.js";
import { paint } from "../looks.js";
import { capitalised } from "../story.js";
import { record } from "./session.js";

export const coloursOf = (match) => match.teams.map(({ colour, rgb }) => rgb && { name: colour, rgb });

export async function recordColours(colours) {
  if (colours.some(Boolean)) await record({ type: "colours", colours });
}

/** Nothing for a game whose colours are fixed. */
export function swatches(match, chosen, onChoose) {
  const swatch = (colour) => {
    const isChosen = colour.name === chosen?.name;
    const attributes = {
      type: "button",
      style: paint(colour),
      "aria-pressed": isChosen,
      onclick: () => onChoose(colour),
    };
    return h(
      "button",
      { ...attributes, "aria-label": capitalised(colour.name), title: colour.name },
      isChosen && icon("check"),
    );
  };
  const { DISC_COLOURS } = controlsOf(match);
  return DISC_COLOURS && h(".swatches", { role: "group", "aria-label": "Disc colour" }, DISC_COLOURS.map(swatch));
}
