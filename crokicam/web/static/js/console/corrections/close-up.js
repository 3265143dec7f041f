import { address } from "../../api.js";
import { Picture } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { Dialog } from "../dialog.js";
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

/** What a question is about, as it was then: its place, or else the whole board. A tap enlarges it. */
export function QuestionPicture({ question }) {
  const { state, isLive } = useMatch();
  const [isEnlarged, setEnlarged] = useState(false);
  const { mm, shot, kind } = question;
  if (state.role === "public" || kind === "colours" || (!mm && shot == null)) return null;
  const path = `/matches/${state.match.id}/moment`;
  const source = mm
    ? address(`${path}/close-up.jpg`, { ...momentQuery(question), x_mm: mm[0], y_mm: mm[1] })
    : address(`${path}/picture.jpg`, momentQuery(question));
  const alt = mm ? "That place, enlarged" : "The board after that shot";
  // A call is published before its picture is kept.
  return html`
    <button type="button" class="thumbnail" onClick=${() => setEnlarged(true)}>
      <${Picture} src=${source} mayCome=${isLive} alt=${alt} />
    </button>
    ${isEnlarged && html`<${Dialog} title=${alt} onClose=${() => setEnlarged(false)}><img class="film" src=${source} alt="" /><//>`}`;
}
