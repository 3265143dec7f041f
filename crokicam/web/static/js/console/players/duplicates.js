// Names that may be one person's.

import { recall, remember } from "../../memory.js";
import { Button } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { attempt } from "../requests.js";
import { Sheet } from "../sheet.js";

const SHOWN = 3;

/** Two who were said to be two people are not offered again on this phone. */
export function Duplicates({ pairs, players, onChange }) {
  const { openSheet, closeSheet } = useMatch();
  const [apart, setApart] = useState(() => recall("two-people") ?? []);
  const offered = pairs.filter((ids) => !apart.includes(ids.join()));
  if (!offered.length) return null;

  function line(ids) {
    const both = ids.map((id) => players.find((player) => player.id === id));
    const title = both.map(({ name }) => name).join(" and ");
    async function keep(kept) {
      const gone = both.find((player) => player !== kept);
      if (!(await attempt("POST", `/players/${gone.id}/merge`, { into: kept.id }))) return;
      closeSheet();
      onChange();
    }
    function keepApart() {
      setApart(remember("two-people", [...apart, ids.join()]));
      closeSheet();
    }
    const sheet = html`
      <${Sheet} title=${title}>
        <${Help}>If they are one person, all their results go under the name that you keep. You can undo it.<//>
        ${[...both].reverse().map((player) => html`<${Button} kind="item" icon="people" onClick=${() => keep(player)}>Merge as ${player.name}<//>`)}
        <${Button} kind="item" icon="close" onClick=${keepApart}>They are two people<//>
      <//>`;
    return html`
      <li key=${ids.join()}>
        <button type="button" class="line" onClick=${() => openSheet(sheet)}>
          <span class="what"><b>${title}</b></span><span class="action">Check</span>
        </button>
      </li>`;
  }
  return html`<${Card} title="One person?"><ul class="lines">${offered.slice(0, SHOWN).map(line)}</ul><//>`;
}
