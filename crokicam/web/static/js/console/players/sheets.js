// Adding, renaming, merging and deleting a player, and claiming a match.

import { Button } from "../../parts/buttons.js";
import { Field, Form, Submit } from "../../parts/fields.js";
import { Empty, Help, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { dotted } from "../../parts/words.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { NamesForm } from "../new-match/name-fields.js";
import { attempt } from "../requests.js";
import { goTo } from "../route.js";
import { ConfirmSheet, Sheet } from "../sheet.js";
import { toast } from "../toast.js";
import { Avatar } from "./parts.js";
import { LONGEST_NAME } from "./picker.js";

function NameSheet({ title, name = "", help, onSave, onDone }) {
  const { closeSheet } = useMatch();
  const [text, setText] = useState(name);
  async function save() {
    if (!(await onSave({ name: text }))) return;
    closeSheet();
    onDone();
  }
  return html`
    <${Sheet} title=${title}>
      <${Form} onSubmit=${save}>
        <${Field} label="Name" value=${name} required maxlength=${LONGEST_NAME} autocomplete="off" autocapitalize="words"
          autofocus onInput=${setText} />
        <${Help}>${help}<//>
        <${Submit}>Save<//>
      <//>
    <//>`;
}

export const AddSheet = ({ onDone }) =>
  html`<${NameSheet} title="Add a player" onSave=${(body) => attempt("POST", "/players", body)} onDone=${onDone} />`;

export function EditSheet({ player, onDone }) {
  const { openSheet } = useMatch();
  const path = `/players/${player.id}`;
  const rename = html`
    <${NameSheet} title="Rename" name=${player.name} help="The name changes in all of their matches."
      onSave=${(body) => attempt("PATCH", path, body)} onDone=${onDone} />`;
  const remove = html`
    <${ConfirmSheet} title="Delete ${player.name}?" action="Delete"
      onConfirm=${async () => (await attempt("DELETE", path)) && leaveFor("players")}>
      Their page and practice results go. Their matches stay, without their name. You can undo this under Players.
    <//>`;
  return html`
    <${Sheet} title=${player.name}>
      <div class="items">
        <${Button} kind="item" icon="pencil" onClick=${() => openSheet(rename)}>Rename<//>
        <${Button} kind="item" icon="people" onClick=${() => openSheet(html`<${MergeSheet} player=${player} />`)}>
          Merge with another player
        <//>
        <${Button} kind="item danger" icon="bin" onClick=${() => openSheet(remove)}>Delete<//>
      </div>
    <//>`;
}

function leaveFor(route) {
  goTo(route);
  return true;
}

function MergeSheet({ player }) {
  const { openSheet } = useMatch();
  const list = useResource("/players");
  const others = list.value?.players.filter(({ id }) => id !== player.id);
  const merge = (kept) => attempt("POST", `/players/${player.id}/merge`, { into: kept.id });
  const confirm = (kept) => html`
    <${ConfirmSheet} title="Are ${player.name} and ${kept.name} one person?" action="Merge"
      onConfirm=${async () => (await merge(kept)) && leaveFor(`players/${kept.id}`)}>
      All of ${player.name}'s matches and practice become ${kept.name}'s. You can undo this under Players.
    <//>`;
  const line = (other) => html`
    <li>
      <button type="button" class="line" onClick=${() => openSheet(confirm(other))}>
        <${Avatar} player=${other} /><span class="what"><b class="name">${other.name}</b></span>
      </button>
    </li>`;
  return html`
    <${Sheet} title="Merge with">
      <${Help}>For one person under two names. The name that you choose is the one that stays.<//>
      ${others ? html`<ul class="lines">${others.map(line)}</ul>` : html`<${Waiting} resource=${list} />`}
      ${others?.length === 0 && html`<${Empty}>There is no other player.<//>`}
    <//>`;
}

export function ClaimSheet({ id, onDone }) {
  const { closeSheet } = useMatch();
  const stored = useResource(`/matches/${id}`);
  const match = stored.value;
  if (!match) return html`<${Sheet} title="Who played?"><${Waiting} resource=${stored} /><//>`;

  async function save(event) {
    if (!(await attempt("POST", `/matches/${id}/events`, event))) return;
    closeSheet();
    toast("Saved");
    onDone();
  }

  const labelOf = (team) =>
    dotted(match.names[team], match.winner === team && "won", team === match.rounds[0]?.starter && "shot first");
  return html`
    <${Sheet} title="Who played?">
      <${NamesForm} match=${match} playerCount=${match.rules.players} labelOf=${labelOf} onSave=${save} />
    <//>`;
}
