import { unseenLook } from "../../parts/looks.js";

export const title = "Carrom";
export const roundWord = "Board";
export const shotWord = "Stroke";
export const howPlayStarts = "both sides have played in turn from the opening rosette";
export const handlesHelp = "Drag the four handles to the corners of the playing surface.";
export const EXPORTS = { csv: "Spreadsheet (CSV)", json: "Everything (JSON)" };

export const LOOKS = {
  white: { rgb: [250, 244, 228], name: "white" },
  black: { rgb: [34, 30, 30], name: "black", notched: true },
  queen: { rgb: [200, 36, 36], name: "queen" },
  striker: { rgb: [84, 150, 214], name: "striker" },
};
export const COINS_EACH = 9;
const LETTERS = { queen: "Q", striker: "S" };
const COIN_MM = 16;
const STRIKER_MM = 20.5;

// Colours change from board to board, so outside a board a side has none.
export const lookOf = (_, team) => unseenLook(team);
export const currentLook = ({ play }, team) => LOOKS[play.colours[team]] ?? unseenLook(team);

// Turned to match the camera, a square would have to shrink.
export const turnDegrees = () => 0;

export const pieces = ({ play }) =>
  play.coins.map((coin) => ({
    ...coin,
    look: LOOKS[coin.kind],
    radius: coin.kind === "striker" ? STRIKER_MM : COIN_MM,
    text: LETTERS[coin.kind],
    label: pieceName(coin.kind),
  }));

export const pieceName = (kind) => (kind in LETTERS ? `the ${kind}` : `a ${kind} coin`);

export const chores = ({ play }) =>
  play.to_return.map((kind) => ({
    look: LOOKS[kind],
    action: "Put back",
    reason: `${pieceName(kind)}, in the centre`,
  }));

export const noteAfterRound = ({ play }) => play.change_ends && "Change ends.";

// A board has no count but the points that it gives.
export const roundCount = () => "";

export const roundCell = (board, team) => ({
  figure: board.complete ? board.points[team] : "–",
  note: board.colours[team] ?? "",
});
