// A whole board at once: its result, a photo of it, and who plays white.

import { PhotoButton } from "../../console/corrections/photo-button.js";
import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { sideOptions } from "../../console/state.js";
import { Choice } from "../../parts/buttons.js";
import { Form, NumberField, Submit } from "../../parts/fields.js";
import { Group, Help } from "../../parts/layout.js";
import { capitalised, roundNumber, SIDES } from "../../story.js";
import { html, useState } from "../../ui.js";
import { LOOKS } from "./view.js";

const MOST_POINTS = 40;
const COLOURS = ["white", "black"].map((value) => ({ value, label: capitalised(value), look: LOOKS[value] }));

/** With no `id`, the board in play. */
export function RoundSheet({ id }) {
  const { state, apply } = useMatch();
  const { match, play } = state;
  const [board] = useState(match.rounds.find((each) => each.id === (id ?? (play.open && play.round))));
  const [winner, setWinner] = useState(board?.points[1] ? 1 : 0);
  const [points, setPoints] = useState(board?.points[winner] ?? 0);
  const save = () =>
    apply({ type: "totals", round: board?.id, points: SIDES.map((team) => (team === winner ? Number(points) : 0)) });
  return html`
    <${Sheet} title="Board ${roundNumber(match, board?.id)}">
      <${Form} onSubmit=${save}>
        <${Group} label="Won by"><${Choice} options=${sideOptions(state)} value=${winner} onChange=${setWinner} /><//>
        <${NumberField} label="Points, with the queen's" value=${points} min="0" max=${MOST_POINTS}
          onInput=${setPoints} onChange=${setPoints} />
        <${Submit}>Save the board<//>
      <//>
    <//>`;
}

export function ColoursSheet() {
  const { state, apply } = useMatch();
  const { play } = state;
  return html`
    <${Sheet} title="Who plays white on this board?">
      <${Choice} options=${sideOptions(state)} value=${play.colours.indexOf("white")}
        onChange=${(white) => apply({ type: "sides", white, round: play.round })} />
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
