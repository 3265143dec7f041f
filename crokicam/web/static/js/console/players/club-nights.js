// How a player has done at the hall's events.

import { Card } from "../../parts/layout.js";
import { dotted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { Facts, IS_HALL, LinkLine } from "./parts.js";
import { dayOf } from "./words.js";

export function ClubNights({ club, tallyLabel }) {
  const facts = [
    ["Nights", club.nights],
    ["Games", club.games],
    ["Points", club.points],
    ...(club.tally === null ? [] : [[tallyLabel, club.tally]]),
  ];
  const averages = [
    club.points_a_game !== null && `Points a game: ${club.points_a_game.toFixed(1)}`,
    club.tally_a_game !== null && `${tallyLabel} a game: ${club.tally_a_game.toFixed(1)}`,
    club.nights_won > 0 && `Nights won: ${club.nights_won}`,
  ];
  const line = ({ id, name, day, place, entrants, points, tally, is_over: isOver }) => html`
    <${LinkLine} href=${IS_HALL && `#past/${id}`} title=${name}
      note=${dotted(dayOf(day), `${points} points`, tally !== null && `${tallyLabel}: ${tally}`)}>
      ${place && html`<span class="rating"><b>${place}</b><small>of ${entrants}${!isOver && " so far"}</small></span>`}
    <//>`;
  return html`
    <${Card} title="Club nights" kind="club-nights">
      <${Facts} facts=${facts} />
      <p class="help">${averages.filter(Boolean).join(" · ")}</p>
      <ol class="lines">${club.latest.map(line)}</ol>
    <//>`;
}
