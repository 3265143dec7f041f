import { svg } from "../../dom.js";
import { unseenLook } from "../../parts/looks.js";

export { EmptyBoard } from "./board.js";

export const title = "Carrom";
export const roundWord = "Board";
export const shotWord = "Stroke";
export const howPlayStarts = "both sides have played in turn from the opening rosette";
export const handlesHelp = "Drag the four handles to the corners of the playing surface.";
export const reachMm = 396;
export const EXPORTS = { csv: "Spreadsheet (CSV)", json: "Everything (JSON)" };

export const LOOKS = {
  white: { rgb: [250, 244, 228], name: "white" },
  black: { rgb: [34, 30, 30], name: "black", notched: true },
  queen: { rgb: [200, 36, 36], name: "queen" },
  striker: { rgb: [84, 150, 214], name: "striker" },
};
export const COINS_EACH = 9;
const FOULS = {
  striker_pocketed: "Striker pocketed",
  opponent_coin: "Opponent's coin",
  off_board: "Off the board",
  last_coin: "Last coin before the queen",
  other: "Called by a player",
};
const LETTERS = { queen: "Q", striker: "S" };
const HALF_MM = 370;
const POCKET_MM = 24;
const COIN_MM = 16;
const STRIKER_MM = 20.5;

// Colours change from board to board, so outside a board a side has none.
export const lookOf = (_, team) => unseenLook(team);
export const currentLook = ({ play }, team) => LOOKS[play.colours[team]] ?? unseenLook(team);

// Turned to match the camera, a square would have to shrink.
export const turnDegrees = () => 0;

export function emptyBoard() {
  const square = (kind, half, rx) => svg(`rect.${kind}`, { x: -half, y: -half, width: 2 * half, height: 2 * half, rx });
  const side = (degrees) =>
    svg(
      "g",
      { transform: `rotate(${degrees})` },
      svg("path.line", { d: "M-219 270H219M-219 238H219M120 120 300 300" }),
      [-219, 219].map((cx) => svg("circle.red-print", { cx, cy: 254, r: COIN_MM })),
      svg("circle.sunk", { cx: HALF_MM - POCKET_MM, cy: HALF_MM - POCKET_MM, r: POCKET_MM }),
    );
  return [
    square("rail", reachMm, 34),
    square("surface", HALF_MM, POCKET_MM),
    svg("circle.inlay", { r: 85 }),
    svg("circle.line", { r: 85 }),
    svg("circle.red-print", { r: COIN_MM }),
    [0, 90, 180, 270].map(side),
  ];
}

export const pieces = ({ play }) =>
  play.coins.map((coin) => ({
    ...coin,
    look: LOOKS[coin.kind],
    radius: coin.kind === "striker" ? STRIKER_MM : COIN_MM,
    text: LETTERS[coin.kind],
    label: pieceName(coin.kind),
  }));

export const pieceName = (kind) => (kind in LETTERS ? `the ${kind}` : `a ${kind} coin`);

export function standing({ play }, team) {
  const count = play.left[play.colours[team]] ?? COINS_EACH;
  const { state, team: holder } = play.queen;
  return {
    figures: [
      { label: "Coins", value: count },
      { label: "Dues", value: play.dues[team] },
    ],
    left: { count, total: COINS_EACH, label: "coins left" },
    badges:
      state !== "up" && holder === team ? [{ icon: "crown", text: state === "covered" ? "Queen" : "Cover her" }] : [],
  };
}

export const chores = ({ play }) =>
  play.to_return.map((kind) => ({
    look: LOOKS[kind],
    action: "Put back",
    reason: `${pieceName(kind)}, in the centre`,
  }));

export function highlights(stroke) {
  if (stroke.foul) return [{ kind: "foul", team: stroke.team, headline: "Foul", detail: FOULS[stroke.foul] }];
  const hasQueen = stroke.pocketed.includes("queen") && !stroke.returned.includes("queen");
  return hasQueen ? [{ kind: "cheer", team: stroke.team, headline: "Queen!" }] : [];
}

export const roundCell = (board, team) => ({ figure: board.points[team], note: board.colours[team] ?? "" });
