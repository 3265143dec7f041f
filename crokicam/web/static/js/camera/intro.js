// What the page shows before it films.

import { Button, LinkButton } from "../parts/buttons.js";
import { html } from "../ui.js";

const Intro = ({ title, children }) => html`<main class="intro"><h1>${title}</h1>${children}</main>`;

export const CannotFilm = ({ reason }) =>
  html`<${Intro} title="This phone cannot film"><p class="problem" role="alert">${reason}</p><//>`;

/** Shown over plain HTTP, as nothing of ours can be shown once the browser's warning is up. */
export function WarningAhead({ httpsPort }) {
  const secure = new URL(location.href);
  secure.protocol = "https:";
  secure.port = httpsPort;
  return html`
    <${Intro} title="One warning comes next">
      <p>Your browser will say that the connection is not private. Go on by pressing these:</p>
      <img src="/static/certificate-warning.svg"
        alt="On an iPhone, Show Details and then visit this website. On Android, Advanced and then Proceed." />
      <p class="quiet">
        It warns because the board's computer made its own certificate. The video is encrypted, and goes only to that
        computer.
      </p>
      <${LinkButton} kind="primary wide" href=${secure.href}>Continue<//>
    <//>`;
}

/** `error` is why filming last stopped, if the user did not ask for that. */
export function Ready({ error, onStart }) {
  const isSecond = error?.kind === "other_phone";
  return html`
    <${Intro} title="Use this phone as the camera">
      <ol>
        <li>Prop it on a shelf or a tripod, as nearly above the board as you can. Not on the table, which shakes.</li>
        <li>Aim the rear camera so that it sees the whole board.</li>
        <li>Plug it in, and switch on Do Not Disturb.</li>
      </ol>
      ${error && html`<p class="problem" role="alert">${error.message}</p>`}
      <${Button} kind="primary wide" icon="camera" onClick=${() => onStart(isSecond)}>
        ${isSecond ? "Use this phone instead" : "Start"}
      <//>
    <//>`;
}
