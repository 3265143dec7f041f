import { Icon } from "../../parts/icon.js";
import { classes, html } from "../../ui.js";
import { scoreText } from "../parts/use-hall.js";

const REMARKS = { forfeited: "Forfeit", struck_out: "Struck out", disputed: "Reports differ", called: "No result yet" };

/** A line for each game. With `onPick`, each is a button. */
export const GameList = ({ fixtures, onPick, saysWhen }) => html`
  <ul class="lines games">
    ${fixtures.map((fixture) => {
      const { id, names, result, status, board, label, sitting } = fixture;
      const twenties = result?.twenties && `20s ${scoreText(result.twenties)}`;
      const details = [saysWhen && sitting, `Board ${board}`, label !== sitting && label, REMARKS[status] ?? twenties];
      const Line = onPick ? "button" : "div";
      return html`
        <li key=${id}>
          <${Line} class=${classes("line", status)} onClick=${onPick && (() => onPick(fixture))}>
            <span class="what"><b>${names.join(" v ")}</b><small>${details.filter(Boolean).join(" · ")}</small></span>
            <span class="result">${result && status !== "struck_out" && scoreText(result.points)}</span>
            ${onPick && html`<${Icon} name="next" />`}
          <//>
        </li>`;
    })}
  </ul>`;
