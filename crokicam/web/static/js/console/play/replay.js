// The last shot again, slowly.

import { Button, Row } from "../../parts/buttons.js";
import { Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useEffect, useState } from "../../ui.js";
import { Sheet } from "../sheet.js";

const SLOWER_BY = 5;
const HOLD_AT_END_MS = 1200;

export function ReplaySheet() {
  const clip = useResource("/camera/last-shot");
  return html`
    <${Sheet} title="The last shot, slowly">
      ${clip.value?.length ? html`<${Player} frames=${clip.value} />` : html`<${Waiting} resource=${clip} />`}
    <//>`;
}

function Player({ frames }) {
  const [index, setIndex] = useState(0);
  const [isPlaying, setPlaying] = useState(true);
  const { jpeg, time_s: timeS } = frames[index];

  useEffect(() => {
    if (!isPlaying) return;
    const next = frames[index + 1];
    const waitMs = next ? 1000 * SLOWER_BY * (next.time_s - timeS) : HOLD_AT_END_MS;
    const timer = setTimeout(setIndex, waitMs, next ? index + 1 : 0);
    return () => clearTimeout(timer);
  }, [index, isPlaying]);

  function stopAt(frame) {
    setPlaying(false);
    setIndex(Math.min(frames.length - 1, Math.max(0, frame)));
  }

  return html`
    <img class="film" src="data:image/jpeg;base64,${jpeg}" alt="The last shot" decoding="sync" />
    <progress max=${frames.length - 1} value=${index} aria-label="${(timeS - frames[0].time_s).toFixed(2)} s" />
    <${Row}>
      <${Button} icon="back" onClick=${() => stopAt(index - 1)}>Back<//>
      <${Button} kind="primary" icon=${isPlaying ? "pause" : "play"} onClick=${() => setPlaying(!isPlaying)}>
        ${isPlaying ? "Stop" : "Play"}
      <//>
      <${Button} icon="next" onClick=${() => stopAt(index + 1)}>Step<//>
    <//>`;
}
