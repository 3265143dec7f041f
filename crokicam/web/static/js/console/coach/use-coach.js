import { useResource } from "../../parts/use-resource.js";
import { useEffect } from "../../ui.js";

const AGAIN_MS = 1000;

/** As `useResource`, and asks again for as long as the coach is at work. */
export function useCoach(path, revision) {
  const resource = useResource(path, revision);
  useEffect(() => {
    if (!resource.value?.pending && resource.value?.status !== "working") return;
    const timer = setTimeout(resource.reload, AGAIN_MS);
    return () => clearTimeout(timer);
  }, [resource.answers]);
  return resource;
}

/** Gives the coach's answer for the match as it is now, with `reload`. One from before a correction is held back. */
export function useMatchCoach(path, { match, play }) {
  const { value, reload } = useCoach(`${path}/coach`, `${play.version}:${match.status}`);
  if (!value) return { status: "none", reload };
  const isStale = value.status === "ready" && value.version !== play.version;
  return { ...value, ...(isStale && { status: "working", analysis: null }), reload };
}

export const coachedShot = ({ analysis }, id) => analysis?.shots.find(({ shot }) => shot === id);

export const percent = (chance) => `${Math.round(100 * chance)}%`;
