import { viewOf } from "../games/views.js";
import { html } from "../ui.js";
import { Chip } from "./looks.js";

export const hasChores = (state) => viewOf(state.match).chores(state).length > 0;

/** What to take off the board or put back, and why. Chores with the same reason share a line. */
export function ChoreList({ state }) {
  const lines = new Map();
  for (const { look, action, reason } of viewOf(state.match).chores(state)) {
    if (!lines.has(reason)) lines.set(reason, { action, reason, looks: [] });
    lines.get(reason).looks.push(look);
  }
  const line = ({ action, reason, looks }) =>
    html`<li><b>${action}</b>${looks.map((look) => html`<${Chip} look=${look} />`)}<span>${reason}</span></li>`;
  return lines.size > 0 && html`<ul class="chores">${[...lines.values()].map(line)}</ul>`;
}
