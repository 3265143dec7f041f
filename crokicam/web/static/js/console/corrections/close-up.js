import { address } from "../../api.js";
import { Picture } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { hasCamera } from "../state.js";

/** A place on the board, enlarged from the camera's picture or a round's photo, if there is one. */
export function CloseUp({ mm }) {
  const { state } = useMatch();
  const isPictured = hasCamera(state) || state.pictures.length > 0;
  if (!mm || !isPictured || state.role === "public") return null;
  // `of` changes with the picture, so that the browser fetches it again.
  const of = `${state.play.round}.${state.last_shot?.serial ?? 0}`;
  const source = address("/camera/close-up.jpg", { x_mm: mm[0], y_mm: mm[1], of });
  return html`<${Picture} src=${source} alt="That place, enlarged" />`;
}
