// A file or a pasted table, by column, with the names that it would give.

import { Dialog } from "../../console/dialog.js";
import { Button } from "../../parts/buttons.js";
import { Alert, Group, Help } from "../../parts/layout.js";
import { classes, html, useState } from "../../ui.js";
import { Select } from "./controls.js";
import { useAnswer } from "./use-answer.js";

const SHOWN_LINES = 4;
const ENCODINGS = [
  { value: "", label: "Unicode or Western" },
  { value: "cp1250", label: "Central European" },
  { value: "mac-roman", label: "Mac" },
  { value: "cp1257", label: "Baltic" },
  { value: "cp1254", label: "Turkish" },
  { value: "cp1251", label: "Cyrillic" },
  { value: "cp1253", label: "Greek" },
  { value: "cp850", label: "MS-DOS" },
  { value: "cp932", label: "Japanese" },
  { value: "gb18030", label: "Chinese" },
];

const hasAccents = (name) => /[^ -~]/.test(name);

/** `list` is a File, or a Blob of pasted text. `onAdd` gets each entrant's players. */
export function ListPreview({ list, inPairs, onAdd, close }) {
  const [chosen, setChosen] = useState({});
  const asked = Object.entries({ in_pairs: String(inPairs), ...chosen }).filter(([, value]) => String(value));
  const { value: preview, error, isOld } = useAnswer(`/names/preview?${new URLSearchParams(asked)}`, "", list);
  const place = { columns: chosen.columns ?? preview?.columns, first_line: chosen.first_line ?? preview?.first_line };
  const choose = (changes) => setChosen({ ...chosen, ...place, ...changes });
  const names = (place.columns?.length && preview?.entrants.map((players) => players.join(" & "))) || [];
  const accented = names.filter(hasAccents);
  const mayBeMisread = list instanceof File && (accented.length > 0 || error || chosen.encoding);
  return html`
    <${Dialog} title="Check the names" onClose=${close}>
      <${Alert} icon="question" text=${preview?.doubt} />
      ${preview && html`<${Columns} lines=${preview.lines} place=${place} choose=${choose} />`}
      ${
        mayBeMisread &&
        html`
          <${Select} label=${`Are the letters right${accented.length ? ` in ${accented.slice(0, 3).join(", ")}` : ""}? If not, try another`}
            options=${ENCODINGS} value=${chosen.encoding ?? ""} onChange=${(encoding) => setChosen({ ...chosen, encoding })} />`
      }
      <${Alert} text=${error ?? preview?.fault} />
      <ol class="name-list">${names.map((name) => html`<li><bdi>${name}</bdi></li>`)}</ol>
      <${Button} kind="primary wide" disabled=${isOld || !names.length || Boolean(preview.fault)}
        onClick=${() => onAdd(preview.entrants)}>Add these ${names.length}<//>
    <//>`;
}

function Columns({ lines, place: { columns, first_line: firstLine }, choose }) {
  if (!lines.length) return html`<${Help}>There is nothing in it.<//>`;
  const toggle = (column) =>
    choose({ columns: columns.includes(column) ? columns.filter((each) => each !== column) : [...columns, column] });
  const heading = (_, at) => html`
    <th>
      <button type="button" aria-label=${`Column ${at + 1}`} aria-pressed=${columns.includes(at + 1)} onClick=${() => toggle(at + 1)}>
        ${columns.includes(at + 1) ? `Name${columns.length > 1 ? ` ${columns.indexOf(at + 1) + 1}` : ""}` : "Use"}
      </button>
    </th>`;
  const from = Math.max(0, lines.findIndex(({ number }) => number >= firstLine) - 1);
  const row = ({ number, cells }) => html`
    <tr>${cells.map((cell, at) => html`<td class=${classes(number >= firstLine && columns.includes(at + 1) && "used")}>${cell}</td>`)}</tr>`;
  const starts = lines.map(({ number, cells }) => ({ value: number, label: cells.filter(Boolean).join(", ") }));
  return html`
    ${
      lines[0].cells.length > 1 &&
      html`
        <${Group} label="Tap the columns of the name, in its order">
          <div class="sheet-columns">
            <table><tr>${lines[0].cells.map(heading)}</tr>${lines.slice(from, from + SHOWN_LINES).map(row)}</table>
          </div>
        <//>`
    }
    <${Select} label="The first entrant" options=${starts} value=${starts.find(({ value }) => value >= firstLine)?.value}
      onChange=${(line) => choose({ first_line: line })} />`;
}
