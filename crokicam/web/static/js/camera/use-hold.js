import { useEffect, useMemo, useState } from "../ui.js";
import { cameraOf, canHold, hold, letGo } from "./holding.js";

// A camera's focus and exposure settle within this of its being aimed.
const SETTLE_MS = 2500;

/**
 * Holds the camera's settings once it has seen the board for a moment, and lets them go when it loses the board.
 * That takes some seconds of filming, so during play it waits to be asked.
 * Gives null for a camera that can hold nothing, or {held, isWorking, set(isWanted)}; `held` is null while nothing is.
 */
export function useHold(filmer, state, seesBoard) {
  const track = filmer?.track;
  const camera = useMemo(() => track && cameraOf(track, filmer.video), [track]);
  const [held, setHeld] = useState(null);
  const [isWorking, setWorking] = useState(false);
  const [isDeclined, setDeclined] = useState(false);
  const isOffered = Boolean(camera) && canHold(camera);

  async function begin() {
    setWorking(true);
    setHeld(await filmer.whileFocusing(() => hold(camera)));
    setWorking(false);
  }

  function end() {
    letGo(camera);
    setHeld(null);
  }

  function set(isWanted) {
    setDeclined(!isWanted);
    if (!isWorking) (isWanted ? begin : end)();
  }

  const isInPlay = state?.match.status === "playing" && state.match.rounds.length > 0 && !state.paused;
  const isQuiet = seesBoard && state.camera.activity === "at_rest" && !isInPlay && !state.practice;
  const isDue = isOffered && isQuiet && !held && !isWorking && !isDeclined;
  useEffect(() => {
    if (!isDue) return;
    const timer = setTimeout(begin, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [isDue]);

  const hasLostBoard = state?.camera.activity === "no_board";
  useEffect(() => {
    if (held && hasLostBoard) end();
  }, [hasLostBoard]);
  useEffect(() => setHeld(null), [track]);

  return isOffered ? { held, isWorking, set } : null;
}
