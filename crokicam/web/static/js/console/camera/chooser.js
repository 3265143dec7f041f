// Choosing what films the board.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Help, Picture } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { Option, Options } from "../app/option.js";
import { useApp } from "../app/use-app.js";
import { useMatch } from "../match-scope.js";
import { goTo } from "../route.js";
import { Sheet } from "../sheet.js";

export function CameraChooser() {
  const { app, chooseSource } = useApp();
  const { openSheet } = useMatch();
  const attached = useResource("/camera/sources");
  const choose = async (source, next = "camera") => (await chooseSource(source)) && goTo(next);
  const ownCamera = ({ source, name }) => html`
    <${Option} key=${source} icon="video" label=${name} note=${source === app.source ? "In use" : "On this computer"}
      picture=${html`<${Picture} src=${address("/camera/sources/picture.jpg", { source, look: attached.answers })} alt="" />`}
      onChoose=${() => choose(source)} />`;
  const phoneNote = app.lets_phones_in ? "Scan a code with it" : "Lets phones on this Wi-Fi in";
  // This computer's cameras come last, as they take a moment to find and must not move what is being tapped.
  return html`
    <${Options} title="What will film the board?">
      <${Option} icon="camera" label="A phone" note=${phoneNote} onChoose=${() => choose("phone")} />
      <${Option} icon="screen" label="A network camera" note="By its stream's address"
        onChoose=${() => openSheet(html`<${StreamSheet} choose=${choose} />`)} />
      <${Option} icon="play" label="Watch the sample" note="See a recorded round refereed"
        onChoose=${() => choose("sample", "play")} />
      ${attached.value?.map(ownCamera)}
    <//>
    <div class="looking">
      <${Help}>${attached.error || lookingWords(attached.value)}<//>
      ${attached.answers > 0 && html`<${Button} kind="plain" onClick=${attached.reload}>Look again<//>`}
    </div>
    ${app.source !== "none" && html`<${Button} onClick=${() => choose("none", "play")}>Switch the camera off<//>`}`;
}

function lookingWords(cameras) {
  if (!cameras) return "Looking for this computer's cameras…";
  return cameras.length === 0 ? "No camera is plugged into this computer." : "Is a camera missing?";
}

function StreamSheet({ choose }) {
  const { closeSheet } = useMatch();
  const [source, setSource] = useState("");
  async function use() {
    if ((await choose(source)) !== null) closeSheet();
  }
  return html`
    <${Sheet} title="A network camera">
      <${Form} onSubmit=${use}>
        <${Field} label="Its stream's address" required inputmode="url" autocapitalize="off" autocomplete="off"
          spellcheck=${false} placeholder="rtsp://user:password@192.168.1.30/stream" value="" onInput=${setSource} />
        <${Help}>The camera's manual or app gives it. Its password stays on this computer, and is never shown.<//>
        <${Submit}>Use this camera<//>
      <//>
    <//>`;
}
