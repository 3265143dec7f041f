import { follow } from "../feed.js";
import { useEffect, useState } from "../ui.js";

/**
 * Follows the board for as long as the page is open, so a page calls it once, at its root.
 * Gives {state, lost}: `state` is null until the first snapshot, and `lost` says why the board cannot be reached.
 * `listeners` are passed on to `follow`.
 */
export function useLiveState(listeners = {}) {
  const [live, setLive] = useState({ state: null, lost: "" });
  useEffect(() => {
    follow({
      ...listeners,
      onSnapshot(state, previous) {
        setLive({ state, lost: "" });
        listeners.onSnapshot?.(state, previous);
      },
      onLost: (lost) => setLive(({ state }) => ({ state, lost })),
    });
  }, []);
  return live;
}
