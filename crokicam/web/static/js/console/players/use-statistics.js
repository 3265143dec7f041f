import { useResource } from "../../parts/use-resource.js";
import { useEffect } from "../../ui.js";

const AGAIN_MS = 300;

/** As `useResource`, and asks again for as long as the board is still reading its matches. */
export function useStatistics(path, revision) {
  const resource = useResource(path, revision);
  useEffect(() => {
    if (!resource.value?.pending) return;
    const timer = setTimeout(resource.reload, AGAIN_MS);
    return () => clearTimeout(timer);
  }, [resource.value]);
  return resource;
}

/** Changes whenever the match on the board does. */
export const revisionOf = ({ match, play }) => `${match.id}:${play.version}`;
