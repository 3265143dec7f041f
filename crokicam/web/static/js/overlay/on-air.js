// Follows the board some seconds behind, so that the score keeps step with a video that arrives late.

import { request } from "../api.js";
import { follow } from "../feed.js";
import { useEffect, useState } from "../ui.js";

// A restart takes less. After this the score is probably wrong, and no score is better than that.
const STALE_MS = 60000;

/** The items of a numbered list that `state` has and `previous` had not. On connecting, none is news. */
export function newIn(list, state, previous) {
  const known = previous ? (previous[list].at(-1)?.serial ?? 0) : Infinity;
  return state[list].filter(({ serial }) => serial > known);
}

/**
 * Gives {live, aired, isStale}: the state now, and as it was `delayIn(state)` seconds ago.
 * `onAir(state, previous)` hears of each state as it goes on air.
 */
export function useOnAir(delayIn, onAir) {
  const [live, setLive] = useState(null);
  const [aired, setAired] = useState(null);
  const [isStale, setStale] = useState(false);

  useEffect(() => {
    let hasCaughtUp = false;
    let staleTimer = null;
    let delayS = 0;
    let received = 0;
    let latestAired = 0;

    function air(state, previous) {
      setAired(state);
      onAir(state, previous);
    }
    function airLive(state, previous, number) {
      // When the delay is shortened, states that were waiting are overtaken.
      if (number < latestAired) return;
      latestAired = number;
      hasCaughtUp = true;
      air(state, previous);
    }
    // A page that has just loaded is not left blank: it begins with the score that its video has reached.
    async function airThePast(now) {
      const past = await request("GET", `/overlay/recent?seconds=${delayS}`).catch(() => [{ state: now }]);
      past.forEach(({ state, age_s: ageS }, index) => {
        const show = () => hasCaughtUp || air(state, past[index - 1]?.state ?? null);
        if (index === 0) show();
        else if (state.version <= now.version) setTimeout(show, 1000 * (delayS - ageS));
      });
    }

    follow({
      onSnapshot(state, previous) {
        clearTimeout(staleTimer);
        staleTimer = null;
        setStale(false);
        setLive(state);
        delayS = delayIn(state);
        received += 1;
        if (!delayS) return airLive(state, previous, received);
        if (received === 1) airThePast(state);
        setTimeout(airLive, 1000 * delayS, state, previous, received);
      },
      onLost() {
        staleTimer ??= setTimeout(setStale, STALE_MS + 1000 * delayS, true);
      },
    });
    // Tells the local file that frames this page to stop reloading it.
    parent.postMessage("crokicam-overlay-loaded", "*");
  }, []);

  return { live, aired, isStale };
}
