// The first screen, which asks one thing, and the step after it for photos and videos.

import { LinkButton } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { goTo } from "../route.js";
import { Option, Options } from "./option.js";
import { useApp } from "./use-app.js";

const WAYS = [
  { way: "camera", icon: "video", label: "Referee with a camera", note: "It calls each shot and keeps the score" },
  { way: "photo", icon: "photo", label: "Score a photo or video", note: "Of a finished round, or of a whole match" },
  { way: "hand", icon: "pencil", label: "Keep score by hand", note: "No camera needed" },
];
const NEXT_SCREEN = { camera: "camera/change", photo: "pictures", hand: "play" };

export function StartScreen() {
  const { change } = useApp();
  function choose(way) {
    // Back returns here, though the address with no screen in it now means Play.
    history.replaceState(history.state, "", "#start");
    return change({ way }).then((app) => app && goTo(NEXT_SCREEN[way]));
  }
  return html`
    <p class="logo"><img src="/static/icon.svg" alt="" />crokicam</p>
    <${Options} title="How do you want to score?">
      ${WAYS.map(({ way, ...words }) => html`<${Option} ...${words} onChoose=${() => choose(way)} />`)}
    <//>
    <${LinkButton} kind="plain" href="#menu">More<//>`;
}

export const PicturesScreen = () => html`
  <${Options} title="What do you have?">
    <${Option} icon="photo" label="A photo" note="Take one of the board at the end of each round"
      onChoose=${() => goTo("play")} />
    <${Option} icon="video" label="A video" note="Every shot in it is called" onChoose=${() => goTo("upload")} />
  <//>`;
