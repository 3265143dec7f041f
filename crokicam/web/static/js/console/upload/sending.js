// Sends a video to the board in pieces. The sending outlives the screen that began it.

import { request } from "../../api.js";
import { keepAwake } from "../../camera/device.js";
import { pause } from "../../ui.js";

const RETRY_MS = 2000;

/** By the upload's id: {file, problem}. The board knows how far each has got. */
export const sendings = new Map();

const warnOfLeaving = (event) => event.preventDefault();

/**
 * Resolves to the upload once the board has agreed to take it, or rejects with why it will not.
 * Several files are the chapters of one recording, which cameras name in order.
 */
export async function beginSending(chosen, pieceBytes) {
  const files = [...chosen].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
  const empty = files.find(({ size }) => size === 0);
  if (empty) throw new Error(`${empty.name} is empty.`);
  const [first, ...chapters] = files.map(({ name, size }) => ({ name, size_bytes: size }));
  const upload = await request("POST", "/uploads", { ...first, chapters });
  const sending = { file: files.length === 1 ? files[0] : new Blob(files), problem: "", isRunning: true };
  sendings.set(upload.id, sending);
  addEventListener("beforeunload", warnOfLeaving);
  // A phone that falls asleep stops sending. Browsers offer the lock only over HTTPS.
  const awake = keepAwake();
  sendPieces(upload.id, sending, pieceBytes).finally(() => {
    awake.then((lock) => lock?.release());
    sending.isRunning = false;
    if (![...sendings.values()].some(({ isRunning }) => isRunning)) removeEventListener("beforeunload", warnOfLeaving);
  });
  return upload;
}

async function sendPieces(id, sending, pieceBytes) {
  let offset = 0;
  while (offset < sending.file.size && sendings.has(id)) {
    try {
      const piece = sending.file.slice(offset, offset + pieceBytes);
      offset = (await request("PUT", `/uploads/${id}/piece?offset=${offset}`, piece)).received_bytes;
      sending.problem = "";
    } catch (error) {
      const isUnreachable = error.kind === "unreachable";
      sending.problem = isUnreachable ? "Waiting for the Wi-Fi. The upload will carry on." : error.message;
      if (!isUnreachable) return;
      await pause(RETRY_MS);
    }
  }
}

export function stopSending(id) {
  sendings.delete(id);
}
