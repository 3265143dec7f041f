import { useResource } from "../../parts/use-resource.js";

const AGAIN_MS = 1000;

/** As `useResource`, and asks again for as long as the coach is at work. */
export const useCoach = (path, revision) =>
  useResource(path, revision, (value) => (value?.pending || value?.status === "working") && AGAIN_MS);

/** Gives the coach's answer for the match as it is now, with `reload`. One from before a correction is held back. */
export function useMatchCoach(path, { match, play }) {
  const { value, reload } = useCoach(`${path}/coach`, `${play.version}:${match.status}`);
  if (!value) return { status: "none", reload };
  const isStale = value.status === "ready" && value.version !== play.version;
  return { ...value, ...(isStale && { status: "working", analysis: null }), reload };
}

export const coachedShot = ({ analysis }, id) => analysis?.shots.find(({ shot }) => shot === id);
