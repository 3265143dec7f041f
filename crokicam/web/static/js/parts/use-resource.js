import { request } from "../api.js";
import { useEffect, useState } from "../ui.js";

const PENDING_MS = 300;

/** The board says that an answer is `pending` while it is still working through its matches. */
const whilePending = (value, error) => !error && value?.pending && PENDING_MS;

/**
 * GETs `path` under /api/v1, and again whenever it or `revision` changes. A null path fetches nothing.
 * Gives {value, error, reload, answers}, where `answers` counts those that have come.
 * The last value stays until the next arrives, so a screen does not flicker.
 * After each answer, `againInMs(value, error)` may give a time after which to ask again.
 */
export function useResource(path, revision = null, againInMs = whilePending) {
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
  const reload = () => setReloads((count) => count + 1);
  useEffect(() => {
    const waitMs = againInMs(answer.value, answer.error);
    const timer = waitMs && setTimeout(reload, waitMs);
    return () => clearTimeout(timer);
  }, [answer.answers]);
  return { ...answer, reload };
}

/** Calls `action` over and over, for as long as the caller is drawn. */
export function useEvery(ms, action) {
  useEffect(() => {
    const timer = setInterval(action, ms);
    return () => clearInterval(timer);
  }, []);
}
