import { h } from "../dom.js";
import { field } from "./widgets.js";

const LONGEST_NAME = 60;

/** A field for each of a side's players, which writes into `players[team]`. */
export function nameFields(players, team, playerCount) {
  const nameField = (_, place) =>
    field(place ? "Partner" : "Name", players[team][place] ?? "", {
      oninput: ({ target }) => (players[team][place] = target.value),
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      autocapitalize: "words",
      placeholder: "Optional",
    });
  return h(".fields", {}, Array.from({ length: playerCount / 2 }, nameField));
}

export const namesToSend = (players, playerCount) =>
  players.map((names) =>
    names
      .slice(0, playerCount / 2)
      .map((name) => name.trim())
      .filter(Boolean),
  );
