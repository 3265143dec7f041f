import { request } from "../../api.js";
import { useEffect, useState } from "../../ui.js";

const PAUSE_IN_TYPING_MS = 300;

/**
 * POSTs `body` once it has stayed the same for a moment. `key` is a text that changes whenever the body does.
 * Gives {value, error, isOld}. With no `path` there is no answer.
 */
export function useAnswer(path, key, body) {
  const asked = path ? `${path} ${key}` : null;
  const [answer, setAnswer] = useState({ asked: null });
  useEffect(() => {
    if (!asked) return setAnswer({ asked });
    let isWanted = true;
    const ask = () =>
      request("POST", path, body).then(
        (value) => isWanted && setAnswer({ value, asked }),
        (error) => isWanted && setAnswer({ error: error.message, asked }),
      );
    const timer = setTimeout(ask, PAUSE_IN_TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [asked]);
  return { ...answer, isOld: answer.asked !== asked };
}
