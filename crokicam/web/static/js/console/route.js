// Which screen is showing is in the address, as #name or #name/argument, so Back and reloading work.

import { useLayoutEffect, useRef, useState } from "../ui.js";

function readRoute() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  return { name, argument: rest.join("/") };
}

export function useRoute() {
  const [route, setRoute] = useState(readRoute);
  // At once: an effect that waited for the first paint would miss a change made before it.
  useLayoutEffect(() => {
    function changed() {
      setRoute(readRoute());
      scrollTo(0, 0);
    }
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  return route;
}

export function goTo(route) {
  location.hash = route;
}

// A sheet adds an entry to the history, at the same address, for Back to take. A sheet that is closed in any other way
// leaves its entry behind, since removing it could not be timed against the next link. Back then passes over it.
const closers = new Set();
let sheetAddress = history.state?.isSheet ? location.href : null;

addEventListener("popstate", () => {
  const hasLeftSheet = sheetAddress === location.href && !history.state?.isSheet;
  sheetAddress = history.state?.isSheet ? location.href : null;
  if (hasLeftSheet && closers.size === 0) history.back();
  for (const closer of closers) closer.current();
});

/** Calls `onClose` when Back is pressed while this component is drawn, in place of leaving the screen. */
export function useBackToClose(onClose) {
  const closer = useRef(null);
  closer.current = onClose;
  useLayoutEffect(() => {
    if (!history.state?.isSheet) history.pushState({ isSheet: true }, "");
    sheetAddress = location.href;
    closers.add(closer);
    return () => closers.delete(closer);
  }, []);
}
