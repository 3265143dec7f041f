import { PhotoButton } from "../../console/corrections/photo-button.js";
import { useMatch } from "../../console/match-scope.js";
import { Sheet } from "../../console/sheet.js";
import { Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { TwentiesCounters } from "./twenties.js";
import { shotsEach } from "./view.js";

export function PhotoSheet() {
  const { state } = useMatch();
  const [twenties, setTwenties] = useState(state.play.open ? state.play.twenties : [0, 0]);
  return html`
    <${Sheet} title="Score the round from a photo">
      <${TwentiesCounters} label="20s already lifted out" twenties=${twenties} most=${shotsEach(state.match.rules)}
        onChange=${setTwenties} />
      <${Help}>Hold the phone over the board with the whole outer line in view, before anyone moves a disc.<//>
      <${PhotoButton} facts=${{ twenties_0: twenties[0], twenties_1: twenties[1] }} />
    <//>`;
}
