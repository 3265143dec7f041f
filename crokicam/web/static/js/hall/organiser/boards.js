// Each board's link for phones, and its code for a camera.

import { attempt } from "../../console/requests.js";
import { IconButton, LinkButton } from "../../parts/buttons.js";
import { Alert, Card, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html } from "../../ui.js";

export function BoardsScreen({ state, tournament }) {
  const links = useResource("/links", `${tournament.settings.boards} ${Object.keys(state.cameras)}`);
  if (!links.value) return html`<${Waiting} resource=${links} />`;
  const { boards, camera_notice: notice } = links.value;
  return html`
    <${Card} title="Boards">
      <${Help}>
        A board needs no camera. To add one, open that board's console, choose Menu and then Club night, and type the code.
        It then gets its players from here, and reports by itself.
      <//>
      <${Alert} icon="lock" text=${notice} />
      <ul class="lines">${boards.map((board) => html`<${Board} ...${board} camera=${state.cameras[board.number]} />`)}</ul>
    <//>`;
}

const remove = (number) =>
  confirm(`Remove the camera from board ${number}? It will need a new code to join again.`) &&
  attempt("DELETE", `/cameras/${number}`);

const Board = ({ number, table, code, camera }) => html`
  <li class="line" data-board=${number}>
    <span class="what">
      <b>Board ${number}</b>
      ${camera && html`<small class=${camera.is_online ? "good" : "bad"}>${camera.is_online ? "Camera connected" : "Camera not connected"}</small>`}
      ${code && !camera?.is_online && html`<code>${code}</code>`}
    </span>
    ${camera && html`<${IconButton} class="danger" icon="bin" label="Remove the camera" onClick=${() => remove(number)} />`}
    <${LinkButton} href=${table} target="_blank">Table page<//>
  </li>`;
