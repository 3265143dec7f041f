// A shot's call, in the server's one wording.

import { classes, html } from "../ui.js";
import { Chip } from "./looks.js";

export const lastCall = ({ calls, play }) => play.last && calls[play.last.id];

export const callText = ({ headline, detail }) => `${headline}, ${detail}`;

/** "cheer" or "foul" for a call that stands out. */
export const moodOf = ({ kind }) => kind !== "plain" && kind;

export const CallLine = ({ call }) => html`
  <p class=${classes("with-chip said", moodOf(call))}>
    <${Chip} look=${call.look} /><span><b>${call.headline}</b>, ${call.detail}</span>
  </p>`;
