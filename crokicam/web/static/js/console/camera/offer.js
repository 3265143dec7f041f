import { LinkButton } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { hasCamera, isInControl } from "../state.js";

/** The way to a camera, for a board that has none. */
export const CameraOffer = ({ state }) =>
  isInControl(state) &&
  !hasCamera(state) &&
  html`<${LinkButton} kind="plain" icon="video" href="#camera">Referee with a camera<//>`;
