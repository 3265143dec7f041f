// How far an upload has got.

import { Icon } from "../../parts/icon.js";
import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { withoutCommands } from "../wording.js";
import { sendings } from "./sending.js";

export function fileSize(bytes) {
  if (bytes < 1e9) return `${Math.ceil(bytes / 1e6)} MB`;
  return `${Number((bytes / 1e9).toFixed(1))} GB`;
}

function timeLeft(seconds) {
  if (seconds == null) return "";
  const minutes = Math.round(seconds / 60);
  return minutes < 2 ? ", about a minute left" : `, about ${minutes} minutes left`;
}

/** {words, share, isTrouble}. `share` is undefined where there is no bar, and null for one of unknown length. */
export function progressOf(upload) {
  const { stage, received_bytes: received, size_bytes: size, shots } = upload;
  const sending = sendings.get(upload.id);
  if (stage === "receiving") {
    const sent = `${fileSize(received)} of ${fileSize(size)}`;
    if (sending?.problem) return { words: sending.problem, share: received / size, isTrouble: true };
    const words = sending
      ? `Uploading, ${sent}. Keep this page open.`
      : `${sent} came from a page that may have closed.`;
    return { words, share: received / size };
  }
  if (stage === "received") return { words: "Uploaded. Choose the rules, then have it scored." };
  if (stage === "waiting") return { words: "Waiting for another video to be scored", share: null };
  if (stage === "failed") return { words: withoutCommands(upload.error), isTrouble: true };
  const seen = `${counted(shots, "shot")} so far`;
  return {
    words: `Scoring, ${seen}${timeLeft(upload.seconds_left)}. You can close this page.`,
    share: upload.share_done,
  };
}

export function Progress({ upload }) {
  const { words, share, isTrouble } = progressOf(upload);
  // A new key, as a bar that once had a value cannot go back to having none.
  const bar = share === null ? html`<progress key="unknown" />` : html`<progress key="known" value=${share} />`;
  return html`
    <span class="what">
      <b class="name">${[upload, ...upload.chapters].map(({ name }) => name).join(", ")}</b>
      ${share !== undefined && bar}
      <small class=${isTrouble ? "bad" : null}>${words}</small>
    </span>`;
}

/** The uploads that are not yet matches, each a link to its screen. */
export function UploadLines({ uploads }) {
  const line = (upload) => html`
    <li key=${upload.id}>
      <a class="line" href="#upload/${upload.id}">
        <span class="emblem"><${Icon} name="video" /></span><${Progress} upload=${upload} /><${Icon} name="next" />
      </a>
    </li>`;
  const unscored = uploads.filter(({ stage }) => stage !== "done");
  return unscored.length > 0 && html`<ul class="lines">${unscored.map(line)}</ul>`;
}
