const FAULTS = {
  starting: "Starting",
  absent: "Not found",
  busy: "Busy",
  frozen: "Frozen",
  lost: "Lost",
  ended: "Ended",
  failed: "Failed",
};
const ACTIVITIES = { no_board: "No board", hands: "Hands", shot: "Shot" };

/** How the camera is doing, in a word or two. */
export function cameraWords({ state, activity }) {
  if (state === "none") return { isWell: true, short: "No camera" };
  if (state !== "running") return { isWell: false, short: FAULTS[state] };
  return { isWell: activity !== "no_board", short: ACTIVITIES[activity] ?? "Watching" };
}
