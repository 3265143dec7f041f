import { controlsOf } from "../../games/controls.js";
import { viewOf } from "../../games/views.js";
import { Button } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { isInControl } from "../state.js";

/** A button for each earlier game that a correction has left needing another round. */
export function OpenGames() {
  const { state, openSheet } = useMatch();
  const { RoundSheet } = controlsOf(state.match);
  const round = viewOf(state.match).roundWord.toLowerCase();
  const button = (game) => html`
    <${Button} icon="list" onClick=${() => openSheet(html`<${RoundSheet} game=${game} />`)}>
      Game ${game} needs another ${round}
    <//>`;
  return isInControl(state) && state.match.open_games.map(button);
}
