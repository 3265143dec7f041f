import { viewOf } from "../../games/views.js";
import { Diagram } from "../../parts/diagram.js";
import { html } from "../../ui.js";
import { useBoardTaps } from "../corrections/board-taps.js";
import { useMatch } from "../match-scope.js";
import { hasCamera } from "../state.js";

/** The diagram, unless it would have nothing to show and nothing to tap. */
export function Board() {
  const { state } = useMatch();
  const taps = useBoardTaps();
  const isOfUse = hasCamera(state) || taps.onEmpty || viewOf(state.match).pieces(state).length > 0;
  return isOfUse && html`<${Diagram} state=${state} ...${taps} />`;
}
