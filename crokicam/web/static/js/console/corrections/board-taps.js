import { controlsOf } from "../../games/controls.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { isInControl } from "../state.js";

/** The handlers {onPiece, onEmpty} for a drawing of the board, if this game and this phone can correct by tapping. */
export function useBoardTaps() {
  const { state, openSheet } = useMatch();
  const { PieceSheet, AddPieceSheet, isInPlay } = controlsOf(state.match);
  if (!PieceSheet || !isInControl(state)) return {};
  return {
    onPiece: ({ id }) => openSheet(html`<${PieceSheet} id=${id} />`),
    onEmpty: (mm) => isInPlay(mm) && openSheet(html`<${AddPieceSheet} mm=${mm} />`),
  };
}
