// Requests to the board. The token stays in the page's address, so a reload or a bookmark keeps working.

import { request } from "../api.js";

// A request that is under way when the Wi-Fi drops would otherwise hang for minutes.
const PATIENCE_MS = 4000;
const SLOWEST_BYTES_PER_MS = 60;

function send(method, path, body, options) {
  const signal = AbortSignal.timeout(Math.round(PATIENCE_MS + (body?.size ?? 0) / SLOWEST_BYTES_PER_MS));
  return request(method, path, body, { ...options, signal });
}

export const get = (path) => send("GET", path);

/** `keepalive` lets the report out even as the phone locks. */
export const postStatus = (status) => send("POST", "/phone/status", status, { keepalive: true });

export const postVideo = (take, body) => send("POST", `/phone/video?${new URLSearchParams(take)}`, body);
