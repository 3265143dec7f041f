// The state that the console shows, and the one way to change it.

import { request } from "../api.js";
import { toast } from "./toast.js";

export const session = {
  state: null,
  lost: "", // why the board cannot be reached
  // While a sheet is open, the state that it was opened on. Two phones that open the same sheet and make the same
  // choice then send the same request, and the server applies it once.
  pinned: null,
  redraw: () => {},
};

export const versionOf = ({ match, play }) => `${match.id}:${play.version}`;
export const isInControl = (state) => state.role === "control";
export const hasCamera = (state) => state.camera.state !== "none";

/** Resolves to whether it worked. A refusal is shown; the new state arrives over the WebSocket. */
export async function change(method, path, body, parameters = {}) {
  const query = new URLSearchParams({ ...parameters, seen: session.pinned ?? versionOf(session.state) });
  try {
    const state = await request(method, method === "POST" ? `${path}?${query}` : path, body);
    session.pinned &&= versionOf(state);
    return true;
  } catch (error) {
    toast(error.message, "bad");
    return false;
  }
}

export const record = (event) => change("POST", "/match/events", event);

/** Starts fetching `path`, and redraws once its `value` or `error` is there. */
export function load(path) {
  const loading = { value: null, error: "" };
  request("GET", path)
    .then(
      (value) => (loading.value = value),
      (error) => (loading.error = error.message),
    )
    .then(() => session.redraw());
  return loading;
}

/** A handler that runs `edit` and then redraws, for what is typed or chosen but not yet sent. */
export const editing = (edit) => (value) => {
  edit(value);
  session.redraw();
};
