// Joining this board to a club night or tournament.

import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useEffect, useState } from "../../ui.js";
import { attempt } from "../requests.js";

const REFRESH_MS = 2000;
const AWAY = "The hall cannot be reached. Play on: the result is sent when it is back.";

export function HallScreen() {
  const link = useResource("/hall");
  useEffect(() => {
    const timer = setInterval(link.reload, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  if (!link.value) return html`<${Waiting} resource=${link} />`;
  const { number, is_connected: isConnected, playing, fault } = link.value;
  const send = async (method, body) => (await attempt(method, "/hall", body)) && link.reload();
  if (number === null) return html`<${Join} fault=${fault} join=${(code) => send("PUT", { code })} />`;
  return html`
    <${Card} title=${`This is board ${number} of a hall`}>
      <p class=${isConnected ? "good" : "bad"}>${isConnected ? (playing ?? "Connected. There is no game here just now.") : AWAY}</p>
      <${Help}>${fault}<//>
      <${Button} kind="danger" onClick=${() => send("DELETE")}>Leave the hall<//>
    <//>`;
}

function Join({ fault, join }) {
  const [code, setCode] = useState("");
  return html`
    <${Card} title="Join a hall">
      <${Help}>
        At a club night or tournament, this board can get its players from the organiser, and report by itself.
        The code is on the organiser's page, under Menu and then Boards. A match in play here will be left unfinished.
      <//>
      <${Form} onSubmit=${() => join(code)}>
        <${Field} label="Code" required maxlength="30" autocapitalize="characters" autocomplete="off" value="" onInput=${setCode} />
        <${Submit}>Join<//>
      <//>
      <${Help}>${fault}<//>
    <//>`;
}
