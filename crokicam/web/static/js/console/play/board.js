// The board on the play screen: the diagram, or the photo that the round was scored from.

import { address } from "../../api.js";
import { IconButton } from "../../parts/buttons.js";
import { Diagram, placedPieces } from "../../parts/diagram.js";
import { useResource } from "../../parts/use-resource.js";
import { shownRound } from "../../story.js";
import { html, useState } from "../../ui.js";
import { useBoardTaps } from "../corrections/board-taps.js";
import { MarkedPicture } from "../corrections/marked-picture.js";
import { useMatch } from "../match-scope.js";
import { hasCamera } from "../state.js";

/** An empty diagram is left out, unless a camera will fill it. */
export const isBoardOfUse = (state) => hasCamera(state) || isFromPhoto(state) || placedPieces(state).length > 0;

function isFromPhoto(state) {
  const round = shownRound(state);
  return state.pictures.includes(state.match.rounds.indexOf(round)) && round.shots.every((shot) => shot.time_s == null);
}

export function Board() {
  const { state } = useMatch();
  const taps = useBoardTaps();
  const photo = useRoundPhoto(state);
  const [prefersDiagram, setPrefersDiagram] = useState(false);
  const diagram = html`<${Diagram} state=${state} ...${taps} />`;
  if (!photo) return diagram;
  return html`
    ${prefersDiagram ? diagram : html`<${MarkedPicture} state=${state} ...${photo} ...${taps} />`}
    <${IconButton} class="switch-view" icon=${prefersDiagram ? "photo" : "board"}
      label=${prefersDiagram ? "Show the photo" : "Show the diagram"}
      onClick=${() => setPrefersDiagram(!prefersDiagram)} />`;
}

/** {picture, source}, if the round on show was scored from a photo and not watched. */
function useRoundPhoto(state) {
  const { match } = state;
  const round = shownRound(state);
  const isPhoto = isFromPhoto(state);
  const path = `/matches/${match.id}/moment`;
  const { value } = useResource(isPhoto ? `${path}?round=${round.id}` : null, round?.picture);
  if (!isPhoto || !value?.picture) return null;
  return { picture: value.picture, source: address(`${path}/picture.jpg`, { round: round.id, of: round.picture }) };
}
