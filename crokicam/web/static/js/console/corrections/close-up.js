import { address } from "../../api.js";
import { Picture } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { momentQuery } from "../review/moments.js";
import { hasCamera } from "../state.js";

/** A place on the board, enlarged, if anything shows it. `moment` says when, for a stored match. */
export function CloseUp({ mm, moment }) {
  const { state, path, isLive } = useMatch();
  const isPictured = hasCamera(state) || state.pictures.length > 0 || state.video?.is_at_hand;
  if (!mm || !isPictured || state.role === "public") return null;
  const place = { x_mm: mm[0], y_mm: mm[1] };
  // `of` changes with the picture, so that the browser fetches it again.
  const source = isLive
    ? address("/camera/close-up.jpg", { ...place, of: `${state.play.round}.${state.last_shot?.serial ?? 0}` })
    : address(`${path}/moment/close-up.jpg`, { ...place, ...momentQuery(moment) });
  return html`<${Picture} src=${source} alt="That place, enlarged" />`;
}
