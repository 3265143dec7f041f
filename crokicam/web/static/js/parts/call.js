// A shot's call, in the server's one wording.

import { html } from "../ui.js";
import { Chip } from "./looks.js";

export const lastCall = ({ calls, play }) => play.last && calls[play.last.id];

export const callText = ({ headline, detail }) => `${headline}, ${detail}`;

export const CallLine = ({ call }) => html`
  <p class="with-chip said ${call.kind}">
    <${Chip} look=${call.look} /><span><b>${call.headline}</b>, ${call.detail}</span>
  </p>`;
