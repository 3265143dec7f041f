import { h } from "./dom.js";
import { viewOf } from "./games/views.js";
import { chip } from "./looks.js";

/** What to take off the board or put back, and why. Chores with the same reason share a line. */
export function choreList(state) {
  const lines = new Map();
  for (const { look, action, reason } of viewOf(state.match).chores(state)) {
    if (!lines.has(reason)) lines.set(reason, { action, reason, looks: [] });
    lines.get(reason).looks.push(look);
  }
  const line = ({ action, reason, looks }) => h("li", {}, h("b", {}, action), looks.map(chip), h("span", {}, reason));
  return lines.size > 0 && h("ul.chores", {}, [...lines.values()].map(line));
}
