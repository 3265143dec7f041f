// Putting another match on the board while one is being played.

import { isSecret } from "../../story.js";
import { html } from "../../ui.js";
import { ConfirmSheet } from "../sheet.js";
import { standing } from "./words.js";

export const isInterrupting = ({ match }) => match.status === "playing" && match.rounds.length > 0;

export function LeaveMatchSheet({ live, action, onConfirm }) {
  const { names } = live.match;
  return html`
    <${ConfirmSheet} title="Leave the match in play?" action=${action} onConfirm=${onConfirm}>
      ${names.join(" v ")} is not finished${isSecret(live) ? "" : `, at ${standing(live.match)}`}. It is kept under Matches,
      where you can carry on with it.
    <//>`;
}
