// The ways to a screen, in the console and on the organiser's page: the tabs, and a menu of the rest.

import { Icon } from "../parts/icon.js";
import { Card } from "../parts/layout.js";
import { html } from "../ui.js";
import { LinkLine } from "./players/parts.js";

/** `lit` is the name of the tab to pick out. */
export function Tabs({ tabs, lit }) {
  const tab = ({ name, label, icon }) => html`
    <a href="#${name}" aria-current=${name === lit ? "page" : null}><${Icon} name=${icon} /><span>${label}</span></a>`;
  return html`<nav aria-label="Screens">${tabs.map(tab)}</nav>`;
}

/** Lists the screens that have a `note`. */
export function Menu({ screens }) {
  const line = ({ name, label, note, icon }) => html`
    <${LinkLine} href="#${name}" title=${label} note=${note}
      lead=${html`<span class="emblem"><${Icon} name=${icon} /></span>`} />`;
  return html`<${Card} title="Menu"><ul class="lines">${screens.filter(({ note }) => note).map(line)}</ul><//>`;
}
