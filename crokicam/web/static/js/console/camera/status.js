const FAULTS = {
  starting: "Starting",
  absent: "Not found",
  busy: "Busy",
  frozen: "Frozen",
  lost: "Lost",
  ended: "Ended",
  failed: "Failed",
};
const PHONE_FAULTS = { ...FAULTS, absent: "No phone", frozen: "Stopped", lost: "No Wi-Fi" };
const ACTIVITIES = { no_board: "No board", hands: "Hands", shot: "Shot" };

/** How the camera is doing, in a word or two. */
export function cameraWords({ state, activity, is_phone: isPhone }) {
  if (state === "none") return { isWell: true, short: "No camera" };
  if (state === "ended") return { isWell: true, short: FAULTS.ended };
  if (state !== "running") return { isWell: false, short: (isPhone ? PHONE_FAULTS : FAULTS)[state] };
  return { isWell: activity !== "no_board", short: ACTIVITIES[activity] ?? "Watching" };
}

/** What players should hear of without opening the Camera screen. */
export const cameraAlerts = ({ camera, advice }) => [
  !cameraWords(camera).isWell && camera.message,
  camera.is_late && camera.shed,
  ...advice.filter(({ kind }) => kind === "phone").map(({ message }) => message),
];
