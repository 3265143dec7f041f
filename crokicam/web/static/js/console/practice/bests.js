import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { Sparkline } from "../players/parts.js";

/** "14 of 20", or "23 strokes". */
export const setScore = (drill, score) => (drill.size ? `${score} of ${drill.size}` : counted(score, "stroke"));

/** A drill's name over the player's bests in it, or over its `help` if they have none. */
export function BestsLine({ bests: { drill, sets, best, best_streak, scores } }) {
  const record = [`Best ${setScore(drill, best ?? 0)}`, `streak ${best_streak}`, counted(sets, "set")].join(" · ");
  return html`
    <span class="what"><b>${drill.title}</b><small>${sets > 0 ? record : drill.help}</small></span>
    <${Sparkline} values=${scores} />`;
}
