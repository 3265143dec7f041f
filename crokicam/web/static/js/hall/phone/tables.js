// Every stage's standings or bracket, the latest first.

import { Card, Help } from "../../parts/layout.js";
import { dotted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { Bracket, Standings } from "../parts/standings.js";

/** `extra(stageIndex, group)` may add to a pool's card. */
export const StageTables = ({ stages, own, extra }) =>
  stages
    .map((stage, index) =>
      stage.groups.map(
        (group) => html`
          <${Card} kind=${stage.kind} title=${dotted(stage.name, group.name)}>
            ${group.bracket.length ? html`<${Bracket} rounds=${group.bracket} />` : html`<${Pool} ...${{ stage, group, own }} />`}
            ${extra?.(index, group)}
          <//>`,
      ),
    )
    .reverse();

function Pool({ stage, group, own }) {
  const rows = group.standings;
  const notes = [
    rows.some((row) => row.goes_through) && "Gold places go through, as things stand.",
    rows.some((row) => row.byes && row.games) && "A game sat out counts as the entrant's average game.",
  ];
  return html`
    <${Standings} columns=${stage.columns} rows=${rows} own=${own} />
    <${Help}>${notes.filter(Boolean).join(" ")}<//>`;
}
