// The board at the moment under review: its picture with the ruling drawn on, its clip, or the diagram.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { Diagram } from "../../parts/diagram.js";
import { html, useLayoutEffect, useState } from "../../ui.js";
import { useBoardTaps } from "../corrections/board-taps.js";
import { MarkedPicture } from "../corrections/marked-picture.js";
import { useMatch } from "../match-scope.js";
import { toast } from "../toast.js";
import { useKeys } from "../use-keys.js";
import { momentQuery } from "./moments.js";

const SLOW_SPEED = 0.25;

export function Stage() {
  const { state, path } = useMatch();
  const { picture, moment } = state;
  const taps = useBoardTaps();
  const [prefersDiagram, setPrefersDiagram] = useState(false);
  const [speed, setSpeed] = useState(0); // of the clip, while it plays
  // At once: an effect that waited for the next paint would stop a clip that a quick key had just started.
  useLayoutEffect(() => setSpeed(0), [moment.round, moment.shot]);

  const hasClip = picture?.kind === "video";
  function play(wanted) {
    setPrefersDiagram(false);
    setSpeed(speed === wanted ? 0 : wanted);
  }
  useKeys(hasClip ? { p: () => play(1), s: () => play(SLOW_SPEED) } : {});

  const file = (name) => address(`${path}/moment/${name}`, { ...momentQuery(moment), kind: picture?.kind });
  const marked = html`
    <${MarkedPicture} state=${state} picture=${picture} source=${file("picture.jpg")} ...${taps}>
      ${speed > 0 && html`<${Clip} key=${speed} source=${file("clip.mp4")} speed=${speed} onEnd=${() => setSpeed(0)} />`}
    <//>`;
  const playButton = (label, wanted, icon, key) => html`
    <${Button} icon=${speed === wanted ? "pause" : icon} aria-keyshortcuts=${key} onClick=${() => play(wanted)}>
      ${speed === wanted ? "Stop" : label}
    <//>`;
  const switchView = html`
    <${Button} icon=${prefersDiagram ? "photo" : "board"} onClick=${() => setPrefersDiagram(!prefersDiagram)}>
      ${prefersDiagram ? "Picture" : "Diagram"}
    <//>`;
  return html`
    <div class="board">${picture && !prefersDiagram ? marked : html`<${Diagram} state=${state} ...${taps} />`}</div>
    <div class="buttons views">
      ${hasClip && [playButton("Play", 1, "play", "P"), playButton("Slowly", SLOW_SPEED, "film", "S")]}
      ${picture && switchView}
    </div>`;
}

/** It is cut from the video when first asked for, which can take a few seconds. */
function Clip({ source, speed, onEnd }) {
  const [isStarted, setStarted] = useState(false);
  function failed() {
    toast("The clip of this shot could not be played.", "bad");
    onEnd();
  }
  return html`
    <video src=${source} defaultPlaybackRate=${speed} playbackRate=${speed} autoplay muted playsinline
      aria-label="The shot" class=${isStarted ? null : "loading"}
      onPlaying=${() => setStarted(true)} onEnded=${onEnd} onError=${failed} onClick=${onEnd} />`;
}
