// A whole board at once: its result, a photo of it, and who plays white.

import { PhotoButton } from "../../console/corrections/photo-button.js";
import { useMatch } from "../../console/match-scope.js";
import { roundLabel } from "../../console/score-card.js";
import { Sheet } from "../../console/sheet.js";
import { sideOptions } from "../../console/state.js";
import { Choice } from "../../parts/buttons.js";
import { Form, NumberField, Submit } from "../../parts/fields.js";
import { Group, Help } from "../../parts/layout.js";
import { capitalised, isOver, SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { COINS_EACH, LOOKS } from "./view.js";

const COLOURS = ["white", "black"].map((value) => ({ value, label: capitalised(value), look: LOOKS[value] }));

/** With no `id`, the board in play. `game` names a game that a correction has left unfinished. */
export function RoundSheet({ id, game }) {
  const { state, apply } = useMatch();
  const { match, play } = state;
  const [board] = useState(match.rounds.find((each) => !game && each.id === (id ?? (play.open && play.round))));
  const [winner, setWinner] = useState(board?.winner ?? null);
  const [points, setPoints] = useState(board?.points[winner] || "");
  const save = () =>
    apply({
      type: "totals",
      round: board?.id,
      game,
      points: SIDES.map((team) => (team === winner ? Number(points) : 0)),
    });
  return html`
    <${Sheet} title=${game ? `Another board of game ${game}` : `Board ${roundLabel(match, board?.id)}`}>
      <${Form} onSubmit=${save}>
        <${Group} label="Won by"><${Choice} options=${sideOptions(state)} value=${winner} onChange=${setWinner} /><//>
        <${NumberField} label="Points, with the queen's" value=${points} min="1" inputmode="numeric"
          max=${COINS_EACH + match.rules.queen_bonus} onInput=${setPoints} />
        <${Submit} disabled=${winner === null}>Save the board<//>
      <//>
    <//>`;
}

/** Between boards it is about the next one. In review it is about the board on show. */
export function ColoursSheet() {
  const { state, isLive, apply } = useMatch();
  const { play } = state;
  const isAboutNext = isLive && !play.open && !isOver(state.match);
  return html`
    <${Sheet} title="Who plays white on ${isAboutNext ? "the next" : "this"} board?">
      <${Choice} options=${sideOptions(state).map(({ value, label }) => ({ value, label }))}
        value=${isAboutNext ? null : play.colours.indexOf("white")}
        onChange=${(white) => apply({ type: "sides", white, round: isAboutNext ? undefined : play.round })} />
    <//>`;
}

export function PhotoSheet() {
  const [queen, setQueen] = useState("");
  return html`
    <${Sheet} title="Score the board from a photo">
      <${Group} label="Who covered the queen?"><${Choice} options=${COLOURS} value=${queen} onChange=${setQueen} /><//>
      <${Help}>Hold the phone over the finished board, with all four pockets in view.<//>
      <${PhotoButton} facts=${{ queen }} />
    <//>`;
}
