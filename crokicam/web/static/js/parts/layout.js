// What screens are laid out with. They are styled by css/console.css and css/controls.css.

import { classes, html, useState } from "../ui.js";

export const Card = ({ title, kind, children }) =>
  html`<section class=${classes("card", kind)}>${title && html`<h2>${title}</h2>`}${children}</section>`;

export const Group = ({ label, children }) =>
  html`<div class="group" role="group" aria-label=${label}><h3>${label}</h3>${children}</div>`;

export const Help = ({ children }) => children && html`<p class="help">${children}</p>`;

/** A control at the right of its label. */
export const Labelled = ({ label, children }) => html`<div class="labelled">${label}${children}</div>`;

export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

/** What to show until a `useResource` has its value. */
export const Waiting = ({ resource }) => html`<${Empty}>${resource.error || "Loading…"}<//>`;

/** A picture that takes no room if the board has none to give. It is then asked for again when `revision` changes. */
export function Picture({ src, revision, ...attributes }) {
  const [missing, setMissing] = useState(null);
  const wanted = `${src} ${revision}`;
  return (
    missing !== wanted && html`<img key=${missing} src=${src} onError=${() => setMissing(wanted)} ...${attributes} />`
  );
}
