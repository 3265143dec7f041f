import { Button } from "../../parts/buttons.js";
import { Icon } from "../../parts/icon.js";
import { classes, html } from "../../ui.js";
import { scoreText } from "../parts/use-hall.js";

const REMARKS = { forfeited: "Forfeit", struck_out: "Struck out", disputed: "Reports differ" };

function remarksOn({ status, result, unsent, rounds, score, names, tally_label: label }, turned) {
  const tallyOf = ({ twenties }) => twenties && `${label} ${scoreText(turned(twenties))}`;
  if (status in REMARKS) return [REMARKS[status]];
  if (unsent) return ["Saved, not sent", tallyOf(unsent)];
  if (!result) return [status === "called" && (rounds.length ? `${scoreText(turned(score))} so far` : "No result yet")];
  const shootOut = result.shoot_out !== null && `${names[result.shoot_out]} won the shoot-out`;
  return [tallyOf(result), shootOut];
}

/**
 * A line for each game. With `onPick`, each is a button, and with `onAccept`, so is a score that was never sent.
 * The entrant who is `own` is put first, with their score.
 */
export const GameList = ({ fixtures, own, onPick, onAccept, saysWhen }) => html`
  <ul class="lines games">
    ${fixtures.map((fixture) => {
      const { id, names, sides, result, unsent, status, board, label, sitting } = fixture;
      const turned = (pair) => (sides[1].includes(own) ? [pair[1], pair[0]] : pair);
      const details = [
        saysWhen && sitting,
        `Board ${board}`,
        label !== sitting && label,
        ...remarksOn(fixture, turned),
      ];
      const isOffered = onAccept && unsent;
      const shown = status !== "struck_out" && !isOffered && (result ?? unsent);
      const Line = onPick ? "button" : "div";
      return html`
        <li key=${id}>
          <${Line} class=${classes("line", status)} onClick=${onPick && (() => onPick(fixture))}>
            <span class="what"><b>${turned(names).join(" v ")}</b><small>${details.filter(Boolean).join(" · ")}</small></span>
            <span class="result">${shown && scoreText(turned(shown.points))}</span>
            ${onPick && !isOffered && html`<${Icon} name="next" />`}
          <//>
          ${isOffered && html`<${Button} kind="primary" onClick=${() => onAccept(fixture)}>Accept ${scoreText(unsent.points)}<//>`}
        </li>`;
    })}
  </ul>`;
