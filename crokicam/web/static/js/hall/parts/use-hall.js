import { useLiveState } from "../../parts/use-live-state.js";
import { useResource } from "../../parts/use-resource.js";

/**
 * Follows the whole hall. Gives {state, tournament, lost}. `state` holds the clock and the cameras' live scores,
 * and its `revision` is null until an event has begun.
 */
export function useHall() {
  const { state, lost } = useLiveState();
  // Asking again once the connection is back mends a request that was lost with it.
  const { value } = useResource(state?.revision && !lost ? "/tournament" : null, state?.revision);
  return { state, tournament: state?.revision ? value : null, lost };
}

export const currentStage = (tournament) => tournament.stages.at(-1);

export function currentSitting(tournament) {
  const stage = currentStage(tournament);
  return stage.sittings[stage.current];
}

/** It has been played, or is still to be. */
export const isContested = ({ status }) => status !== "forfeited" && status !== "struck_out";

export const scoreText = (pair) => pair.join("–");

/** Words a result of this fixture: its points, its tally, and any shoot-out's winner. */
export const resultText = ({ points, twenties, shoot_out: winner }, { names, tally_label: label }) =>
  [scoreText(points), twenties && `${label} ${scoreText(twenties)}`, winner !== null && `shoot-out to ${names[winner]}`]
    .filter(Boolean)
    .join(", ");

/** What to send for the organiser to make this the result. */
export const entryOf = ({ forfeit, points, twenties, shoot_out }) =>
  forfeit.includes(true) ? { kind: "forfeit", absent: forfeit } : { kind: "card", points, twenties, shoot_out };
