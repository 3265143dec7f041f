// What screens are laid out with. They are styled by css/console.css and css/controls.css.

import { classes, html, useEffect, useRef, useState } from "../ui.js";
import { Icon } from "./icon.js";

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 10000;

export const Card = ({ title, kind, children }) =>
  html`<section class=${classes("card", kind)}>${title && html`<h2>${title}</h2>`}${children}</section>`;

export const Group = ({ label, children }) =>
  html`<div class="group" role="group" aria-label=${label}><h3>${label}</h3>${children}</div>`;

export const Help = ({ children }) => children && html`<p class="help">${children}</p>`;

/** A control at the right of its label. */
export const Labelled = ({ label, children }) => html`<div class="labelled">${label}${children}</div>`;

/** A line that stands out. With no `text` it is left out. */
export const Alert = ({ text, icon = "warning", kind = icon, role }) =>
  text && html`<p class="alert ${kind}" role=${role}><${Icon} name=${icon} /><span>${text}</span></p>`;

/** An item in a list of what is right, or wrong. With no `text` it is left out. */
export const Finding = ({ text, isGood }) =>
  text &&
  html`<li class=${isGood ? "good" : "bad"}><${Icon} name=${isGood ? "check" : "warning"} /><span>${text}</span></li>`;

export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

/** What to show until a `useResource` has its value. */
export const Waiting = ({ resource }) => html`<${Empty}>${resource.error || "Loading…"}<//>`;

/** A picture that takes no room if the board has none to give. One that `mayCome` is asked for again, ever less often. */
export function Picture({ src, mayCome, ...attributes }) {
  const [missing, setMissing] = useState(null);
  const waitMs = useRef(FIRST_WAIT_MS);
  useEffect(() => {
    if (!mayCome || missing === null) return;
    const timer = setTimeout(setMissing, waitMs.current, null);
    waitMs.current = Math.min(2 * waitMs.current, LONGEST_WAIT_MS);
    return () => clearTimeout(timer);
  }, [missing]);
  const [loaded, setLoaded] = useState(null);
  // Until it is known to be there, a picture that may not be would make its neighbours jump at each try.
  const isHidden = mayCome && loaded !== src;
  return (
    missing !== src &&
    html`<img src=${src} hidden=${isHidden} onLoad=${() => setLoaded(src)} onError=${() => setMissing(src)} ...${attributes} />`
  );
}
