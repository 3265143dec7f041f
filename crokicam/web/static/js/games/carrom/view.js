import { PIECE_KINDS } from "../../from-server.js";
import { unseenLook } from "../../parts/looks.js";

export const title = "Carrom";
export const roundWord = "Board";
export const shotWord = "Stroke";
export const howPlayStarts = "both sides have played in turn from the opening rosette";
export const handlesHelp = "Drag the four handles to the corners of the playing surface.";
export const EXPORTS = { csv: "Spreadsheet (CSV)", json: "Everything (JSON)" };

const KINDS = PIECE_KINDS.carrom;
export const LOOKS = Object.fromEntries(Object.entries(KINDS).map(([kind, { look }]) => [kind, look]));
export const COINS_EACH = 9;

// Colours change from board to board, so outside a board a side has none.
export const lookOf = (_, team) => unseenLook(team);
export const currentLook = ({ play }, team) => LOOKS[play.colours[team]] ?? unseenLook(team);

// Turned to match the camera, a square would have to shrink.
export const turnDegrees = () => 0;

export const pieces = ({ play }) =>
  play.coins.map((coin) => ({
    ...coin,
    look: LOOKS[coin.kind],
    radius: KINDS[coin.kind].radius_mm,
    text: KINDS[coin.kind].text,
    label: pieceName(coin.kind),
  }));

const pieceName = (kind) => (KINDS[kind].text ? `the ${kind}` : `a ${kind} coin`);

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
