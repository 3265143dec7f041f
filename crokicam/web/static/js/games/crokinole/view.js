import { unseenLook } from "../../parts/looks.js";

export const title = "Crokinole";
export const roundWord = "Round";
export const shotWord = "Shot";
export const hasCoach = true;
export const howPlayStarts = "both sides have shot in turn on an empty board";
export const handlesHelp = "Drag the four handles to where the quadrant lines meet the outer line.";
export const EXPORTS = { csv: "Spreadsheet (CSV)", json: "Everything (JSON)", cmn: "Crokinole Match Notation" };

// A little over life size, so that a disc's value can be read on a phone.
const DISC_MM = 20;

export function lookOf(match, team) {
  const { colour, rgb } = match.teams[team];
  return rgb ? { rgb, name: colour, notched: team === 1 } : unseenLook(team);
}

export const currentLook = (state, team) => lookOf(state.match, team);

/** Clockwise, so that the diagram lies as the board does in the camera's picture. */
export function turnDegrees({ fit }) {
  if (!fit) return 0;
  // The first and third handles are the ends of the diagonal that the drawing has rising to the right.
  const [first, , third] = fit.handles_px;
  return Math.round(45 + (Math.atan2(first[1] - third[1], first[0] - third[0]) * 180) / Math.PI);
}

export function pieces({ match, play, moment }) {
  const asked = new Set(match.questions.filter(({ round }) => round === play.round).map(({ disc }) => disc));
  const piece = (disc, text, worth, halo) => ({
    ...disc,
    look: lookOf(match, disc.team),
    radius: DISC_MM,
    text,
    halo,
    label: `${play.names[disc.team]}: ${worth}`,
  });
  // Live, the 20s and the dead discs are lifted off at once. A photo or a shot under review still shows them.
  const isListed = ({ id }) => play.to_remove.some((disc) => disc.id === id);
  const others = moment || !play.last ? play.other_discs.filter((disc) => !isListed(disc)) : [];
  const scoring = (disc) => piece(disc, `${disc.points}`, `${disc.points} points`, asked.has(disc.id) && "doubt");
  return [
    ...others.map(scoring),
    ...play.to_remove.map((disc) => piece(disc, "×", "take off", "out")),
    ...play.discs.map(scoring),
  ];
}

export const shotsEach = (rules) => (rules.players === 2 ? rules.discs_singles : 2 * rules.discs_doubles);

/** What the caller says of a shot that is made in a drill. */
export const drillCheer = (target) => (target ? "Out!" : "Twenty!");

/** What the players must do to the board before the next shot. */
export const chores = ({ match, play }) =>
  play.to_remove.map(({ team, reason }) => ({ look: lookOf(match, team), action: "Take off", reason }));

/** A finished round's count, the first figure for `team`. */
export const roundCount = ({ points, points_known: isKnown }, team) =>
  isKnown ? `${points[team]}–${points[1 - team]}` : "";

export const roundCell = (round, team) => ({
  figure: round.points_known ? round.points[team] : "–",
  award: round.awarded[team],
  note: round.twenties[team] ? `${round.twenties[team]} × 20` : "",
});
