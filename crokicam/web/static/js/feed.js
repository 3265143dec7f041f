// The WebSocket: a full snapshot on connecting and after every change. It reconnects for as long as the page is open.

import { address, SERVER } from "./api.js";

const RETRY_MS = 1000;
const RETRY_WHEN_FULL_MS = 10000;
// The server speaks at least every 5 s. A pulled plug closes nothing, so silence is the only sign of one.
const SILENCE_MS = 12000;
const RESTARTING = 1012;
const TOO_MANY_VIEWERS = 1013;

/**
 * `onSnapshot(state, previous)`: `previous` is null for the first snapshot of a connection, whose news may be old.
 * `onLost(message)` is called each time that the connection fails.
 * `parameters` go in the address, where a server has more than one state to send.
 */
export function follow({ onSnapshot, onLost = () => {}, parameters = {} }) {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + address("/live", parameters));
  let previous = null;
  let watchdog = setTimeout(retry, SILENCE_MS);

  function retry(closing) {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    if (closing?.code === RESTARTING) return follow({ onSnapshot, onLost, parameters });
    const full = closing?.code === TOO_MANY_VIEWERS;
    onLost(full ? closing.reason : `Reconnecting to the ${SERVER}…`);
    setTimeout(() => follow({ onSnapshot, onLost, parameters }), full ? RETRY_WHEN_FULL_MS : RETRY_MS);
  }

  socket.onclose = retry;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENCE_MS);
    const message = JSON.parse(data);
    if (message.type !== "snapshot") return;
    const state = { ...message.state, role: message.role };
    onSnapshot(state, previous);
    previous = state;
  };
}
