// Which screen is showing is in the address, as #name or #name/argument, so Back and reloading work.

import { useLayoutEffect, useState } from "../ui.js";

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
