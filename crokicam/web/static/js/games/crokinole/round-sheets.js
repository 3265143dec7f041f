// A whole round at once: counted by hand, or from a photo.

import { photoButton } from "../../console/photo.js";
import { editing, session } from "../../console/session.js";
import { openSheet, recording } from "../../console/sheet.js";
import { button, group, help, labelled, named, stepper } from "../../console/widgets.js";
import { h } from "../../dom.js";
import { SIDES, roundNumber } from "../../story.js";
import { lookOf, shotsEach } from "./view.js";

const VALUES = [20, 15, 10, 5];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** How many discs of each value a side has. Of a round known only by its totals, the fewest that give them. */
function countsOf({ match, play }, id, team) {
  const round = match.rounds.find((each) => each.id === id);
  const twenties = round?.twenties[team] ?? 0;
  let rest = (round?.points[team] ?? 0) - 20 * twenties;
  const discs = id === play.round ? play.discs.filter((disc) => disc.team === team) : [];
  const isKnown = sum(discs.map(({ points }) => points)) === rest;
  const inRings = VALUES.slice(1).map((value) => {
    const count = isKnown ? discs.filter(({ points }) => points === value).length : Math.floor(rest / value);
    rest -= count * value;
    return count;
  });
  return [twenties, ...inRings];
}

const openRoundId = ({ play }) => (play.open ? play.round : undefined);

/** With no `id`, the round in play. */
export function openRound(id = openRoundId(session.state)) {
  const counts = SIDES.map((team) => countsOf(session.state, id, team));
  openSheet(({ match }) => {
    const points = counts.map((side) => sum(side.map((count, index) => count * VALUES[index])));
    const counter = (team, index) => {
      const most = counts[team][index] + shotsEach(match.rules) - sum(counts[team]);
      return stepper(
        `${VALUES[index]}s for ${match.names[team]}`,
        counts[team][index],
        editing((count) => (counts[team][index] = count)),
        most,
      );
    };
    const isStored = match.rounds.some((round) => round.id === id);
    const totals = {
      type: "totals",
      round: isStored ? id : undefined,
      points,
      twenties: counts.map(([twenties]) => twenties),
    };
    return {
      title: `Round ${roundNumber(match, id)}: count the discs`,
      body: [
        h(
          ".counts",
          {},
          h("span"),
          SIDES.map((team) => h("span.with-chip", {}, named(lookOf(match, team), match.names[team]))),
          VALUES.map((value, index) => [h("b", {}, `${value}s`), SIDES.map((team) => counter(team, index))]),
          h("span"),
          points.map((total) => h("output.sum", {}, total)),
        ),
        button("Save the round", recording(totals), { kind: "primary" }),
      ],
    };
  });
}

export function openPhoto() {
  const twenties = SIDES.map((team) => countsOf(session.state, openRoundId(session.state), team)[0]);
  const upload = photoButton(() => ({ twenties_0: twenties[0], twenties_1: twenties[1] }));
  openSheet(({ match }) => {
    const counter = (team) =>
      labelled(
        named(lookOf(match, team), match.names[team]),
        stepper(
          `20s for ${match.names[team]}`,
          twenties[team],
          editing((count) => (twenties[team] = count)),
          shotsEach(match.rules),
        ),
      );
    return {
      title: "Score the round from a photo",
      body: [
        group("20s already lifted out", SIDES.map(counter)),
        help("Hold the phone over the board with the whole outer line in view, before anyone moves a disc."),
        upload(),
      ],
    };
  });
}
