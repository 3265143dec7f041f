// Requests to the board. The token stays in the page's address, so a reload or a bookmark keeps working.

import { address } from "../api.js";

// A request that is under way when the Wi-Fi drops would otherwise hang for minutes.
const PATIENCE_MS = 4000;
const SLOWEST_BYTES_PER_MS = 60;

/** `kind` is the board's own word for its refusal, or "unreachable". */
export class Refusal extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

async function send(url, options = {}) {
  const signal = AbortSignal.timeout(Math.round(PATIENCE_MS + (options.body?.size ?? 0) / SLOWEST_BYTES_PER_MS));
  let response, answer;
  try {
    response = await fetch(url, { ...options, signal });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Refusal("unreachable", "The board cannot be reached. Check the Wi-Fi.");
  }
  if (!response.ok) throw new Refusal(answer.error.kind, answer.error.message);
  return answer;
}

export const get = (path) => send(address(path));

/** `keepalive` lets the report out even as the phone locks. */
export const postStatus = (status) =>
  send(address("/phone/status"), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(status),
    keepalive: true,
  });

export const postVideo = (take, body) => send(address("/phone/video", take), { method: "POST", body });
