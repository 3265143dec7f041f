import { address } from "../api.js";
import { hasCamera } from "./session.js";
import { picture } from "./widgets.js";

/** A place on the board, enlarged from the camera's picture or a round's photo, if there is one. */
export function closeUp(state, mm) {
  const isPictured = hasCamera(state) || state.pictures.length > 0;
  if (!mm || !isPictured || state.role === "public") return null;
  // `of` changes with the picture, so that the browser fetches it again.
  const of = `${state.play.round}.${state.last_shot?.serial ?? 0}`;
  return picture(address("/camera/close-up.jpg", { x_mm: mm[0], y_mm: mm[1], of }), "That place, enlarged");
}
