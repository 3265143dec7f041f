// Picking part of a longer video.

import { Button } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Help } from "../../parts/layout.js";
import { clock } from "../../story.js";
import { html, useEffect, useRef, useState } from "../../ui.js";

const CLOCK_PATTERN = String.raw`\s*\d{1,6}(:[0-5]?\d){0,2}(\.\d+)?\s*`;

/** Seconds from "95", "1:35" or "1:01:35", or null from nothing. */
export const secondsOf = (text) =>
  text.trim() ? text.split(":").reduce((total, part) => 60 * total + Number(part), 0) : null;

/** `part` is {start, end} as typed. `file` is missing if another page sent the video. */
export function Trim({ file, part, onChange }) {
  const player = useRef(null);
  const source = useObjectUrl(file);
  const [isPlayable, setPlayable] = useState(true); // a browser may not play what the board can read
  const hasPreview = source && isPlayable;

  const edge = (key, label, placeholder) => html`
    <div class="edge">
      <${Field} label=${label} value=${part[key]} placeholder=${placeholder} pattern=${CLOCK_PATTERN}
        title="Minutes and seconds, such as 1:35" autocomplete="off"
        onInput=${(text) => onChange({ ...part, [key]: text })} />
      ${
        hasPreview &&
        html`
          <${Button} onClick=${() => onChange({ ...part, [key]: clock(player.current.currentTime) })}>
            ${label} here
          <//>`
      }
    </div>`;
  return html`
    ${
      hasPreview &&
      html`
        <video class="film" ref=${player} src=${source} controls muted playsinline preload="metadata"
          onError=${() => setPlayable(false)} />`
    }
    <div class="fields">${edge("start", "Start", "0:00")}${edge("end", "End", "The end")}</div>
    <${Help}>There is no need to cut off warm-ups or breaks. The board finds the matches by itself.<//>`;
}

function useObjectUrl(file) {
  const [url, setUrl] = useState(null);
  useEffect(() => {
    if (!file) return;
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return url;
}
