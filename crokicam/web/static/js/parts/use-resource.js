import { request } from "../api.js";
import { useEffect, useState } from "../ui.js";

/**
 * GETs `path` under /api/v1, and again whenever it or `revision` changes. A null path fetches nothing.
 * Gives {value, error, reload, answers}, where `answers` counts those that have come.
 * The last value stays until the next arrives, so a screen does not flicker.
 */
export function useResource(path, revision = null) {
  const [answer, setAnswer] = useState({ value: null, error: "", answers: 0 });
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    if (path === null) return;
    let isWanted = true;
    request("GET", path).then(
      (value) => isWanted && setAnswer(({ answers }) => ({ value, error: "", answers: answers + 1 })),
      (error) => isWanted && setAnswer((last) => ({ ...last, error: error.message, answers: last.answers + 1 })),
    );
    return () => {
      isWanted = false;
    };
  }, [path, revision, reloads]);
  return { ...answer, reload: () => setReloads((count) => count + 1) };
}
