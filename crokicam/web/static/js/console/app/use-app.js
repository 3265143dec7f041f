// What has been chosen inside the app: the way of scoring, the camera, phones and a club night.

import { request } from "../../api.js";
import { useEvery } from "../../parts/use-resource.js";
import { createContext, useContext, useEffect, useRef, useState } from "../../ui.js";
import { attempt } from "../requests.js";
import { isInControl } from "../state.js";

// A computer's address may change while its QR code is on the screen.
const REFRESH_MS = 3000;

export const AppScope = createContext({ app: null });

/**
 * Gives:
 *   app                     the answer of GET /app, or null for a page that is not in control
 *   change(changes), chooseSource(source), endSample()   each resolves to the new `app`, or to null once a refusal is shown
 *   reload()
 */
export const useApp = () => useContext(AppScope);

/** How this board is scored: "camera", "photo", "hand" or null. */
export const useWay = () => useApp().app?.way ?? null;

/** As `useApp`, and kept fresh for as long as the caller is drawn. */
export function useFreshApp() {
  const scope = useApp();
  useEvery(REFRESH_MS, scope.reload);
  return scope;
}

/** The value of `AppScope`, for the console's root. */
export function useAppScope(state, lost) {
  const [app, setApp] = useState(null);
  const asked = useRef(0);

  async function reload() {
    const turn = ++asked.current;
    const answer = await request("GET", "/app").catch(() => null);
    if (answer && turn === asked.current) setApp(answer);
    return answer;
  }

  const mayAsk = Boolean(state) && isInControl(state);
  // Another phone's choice shows as a change of camera or of board.
  useEffect(() => {
    if (mayAsk && !lost) reload();
  }, [mayAsk, lost, state?.camera.name, state?.board]);

  const send = async (...sent) => (await attempt(...sent)) && reload();
  return {
    app: mayAsk ? app : null,
    reload,
    change: (changes) => send("PATCH", "/app", changes),
    chooseSource: (source) => send("PUT", "/camera/source", { source }),
    endSample: () => send("DELETE", "/app/sample"),
  };
}
