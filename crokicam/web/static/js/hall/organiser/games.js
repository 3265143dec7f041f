// Every game that has been drawn. Any of them can be corrected.

import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { GameList } from "../phone/game-list.js";
import { Select } from "./controls.js";
import { useResultDialog } from "./result-dialog.js";

export function GamesScreen({ tournament }) {
  const [dialog, open] = useResultDialog(tournament);
  const [entrant, setEntrant] = useState(0);
  const entrants = [
    { value: 0, label: "Everyone" },
    ...tournament.entrants.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const named = (stage) => (sitting) => ({ ...sitting, title: `${stage.name} · ${sitting.title}` });
  const called = tournament.stages.flatMap((stage) => stage.sittings.slice(0, stage.current + 1).map(named(stage)));
  const later = tournament.stages.flatMap((stage) => stage.sittings.slice(stage.current + 1).map(named(stage)));
  const own = [...called, ...later]
    .flatMap(({ fixtures }) => fixtures)
    .filter(({ sides }) => sides.flat().includes(entrant));
  const card = ({ title, fixtures }) =>
    html`<${Card} title=${title}><${GameList} fixtures=${fixtures} onPick=${open} /><//>`;
  return html`
    <${Card}>
      <${Select} label="Whose games" options=${entrants} value=${entrant} onChange=${setEntrant} />
      <${Help}>Tap a game to correct it. You see what that changes before it is saved.<//>
      ${entrant > 0 && html`<${GameList} fixtures=${own} own=${entrant} onPick=${open} saysWhen />`}
    <//>
    ${entrant === 0 && called.reverse().map(card)}
    ${entrant === 0 && later.length > 0 && html`<h2 class="divider">Still to come</h2>${later.map(card)}`}
    ${dialog}`;
}
