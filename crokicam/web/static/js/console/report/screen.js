// A match report: the result, the sides compared, how the lead moved, and each round.

import { Button, LinkButton } from "../../parts/buttons.js";
import { Empty, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { isHidden } from "../matches/words.js";
import { Lead, Result, Sides } from "./parts.js";
import { PictureSheet } from "./picture-sheet.js";
import { Rounds } from "./rounds.js";

export function ReportScreen({ state, argument: id }) {
  const { openSheet } = useMatch();
  const path = `/matches/${encodeURIComponent(id)}`;
  const revision = state.match.id === id ? state.play.version : null;
  const [stored, figures] = [useResource(path, revision), useResource(`${path}/report`, revision)];
  const [match, report] = [stored.value, figures.value];
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches/${id}">Score card<//>`;
  if (!match || !report) return [back, html`<${Waiting} resource=${match ? figures : stored} />`];
  if (isHidden(state, match)) return [back, html`<${Empty}>The score is hidden until this match is over.<//>`];

  const share = () => openSheet(html`<${PictureSheet} match=${match} report=${report} />`);
  const rounds = match.rounds.filter(({ counted }) => counted);
  return html`
    ${back}
    <${Result} match=${match}><${Button} kind="primary" icon="photo" onClick=${share}>Save as a picture<//><//>
    ${report.sides.length > 0 && html`<${Sides} match=${match} report=${report} />`}
    ${report.scores.length > 1 && html`<${Lead} match=${match} report=${report} />`}
    ${rounds.length > 0 && html`<${Rounds} match=${match} rounds=${rounds} path=${path} revision=${revision} />`}`;
}
