// The match that the components inside show and correct: the one on the board, or a stored one under review.

import { createContext, html, useContext, useEffect, useRef, useState } from "../ui.js";
import { attempt } from "./requests.js";
import { toast } from "./toast.js";

const Scope = createContext(null);

/** Changes whenever the match does. */
export const versionOf = ({ match, play }) => `${match.id}:${play.version}`;

/**
 * Gives:
 *   state, isLive
 *   post(route, body, parameters)   changes the match; resolves to the answer, or to null once a refusal is shown
 *   record(event)                   the same, for an event
 *   apply(event)                    records, and closes the sheet if that worked
 *   openSheet(element), closeSheet()
 */
export const useMatch = () => useContext(Scope);

/** `path` is where the match's routes are. `onChange` hears of each change that worked. */
export function MatchScope({ state, path, isLive = false, onChange, children }) {
  const [sheet, setSheet] = useState(null);
  // While a sheet is open, the version that it was opened on. Two phones that open the same sheet and make the same
  // choice then send the same request, and the server applies it once.
  const pinned = useRef(null);

  function openSheet(element) {
    pinned.current = versionOf(state);
    setSheet(element);
  }

  function closeSheet() {
    pinned.current = null;
    setSheet(null);
  }

  async function post(route, body, parameters = {}) {
    const query = new URLSearchParams({ ...parameters, seen: pinned.current ?? versionOf(state) });
    const answer = await attempt("POST", `${path}${route}?${query}`, body);
    if (!answer) return null;
    pinned.current &&= versionOf(answer);
    onChange?.(answer);
    return answer;
  }

  const record = (event) => post("/events", event);

  async function apply(event) {
    const before = pinned.current ?? versionOf(state);
    const answer = await record(event);
    if (!answer) return;
    if (versionOf(answer) === before) toast("That changes nothing");
    closeSheet();
  }

  useEffect(() => {
    addEventListener("hashchange", closeSheet);
    return () => {
      removeEventListener("hashchange", closeSheet);
      closeSheet();
    };
  }, [state.match.id]);

  const scope = { state, path, isLive, post, record, apply, openSheet, closeSheet };
  return html`<${Scope.Provider} value=${scope}>${children}${sheet}<//>`;
}
