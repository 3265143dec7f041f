// The screens that have no tab of their own.

import { Icon } from "../parts/icon.js";
import { Card } from "../parts/layout.js";
import { html } from "../ui.js";
import { StopButton } from "./app/stopping.js";

const line = ({ name, label, note, icon }) => html`
  <li>
    <a class="line" href="#${name}">
      <span class="emblem"><${Icon} name=${icon} /></span>
      <span class="what"><b>${label}</b><small>${note}</small></span>
      <${Icon} name="next" />
    </a>
  </li>`;

export const Menu = ({ screens }) => html`
  <${Card} title="Menu"><ul class="lines">${screens.map(line)}</ul><//>
  <${StopButton} />`;
