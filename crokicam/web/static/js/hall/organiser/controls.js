// Fields that only the organiser's page needs.

import { attempt } from "../../console/requests.js";
import { FileButton } from "../../parts/buttons.js";
import { html } from "../../ui.js";

/** Options are {value, label}. */
export const Select = ({ label, options, value, onChange }) => html`
  <label class="field">
    <span>${label}</span>
    <select onChange=${({ target }) => onChange(options[target.selectedIndex].value)}>
      ${options.map((option) => html`<option selected=${option.value === value}>${option.label}</option>`)}
    </select>
  </label>`;

/** Names read from a file are added to the box, where they can be checked. */
export function NamesBox({ label, value, inPairs, rows, onInput }) {
  async function read(file) {
    const names = await attempt("POST", `/names?in_pairs=${inPairs}`, file);
    if (names) onInput([value.trim(), ...names].filter(Boolean).join("\n"));
  }
  const example = inPairs ? "Ann & Bob\nCy & Di" : "Ann\nBob\nCy";
  return html`
    <label class="field">
      <span>${label}</span>
      <textarea rows=${rows} placeholder=${example} autocapitalize="words" spellcheck=${false} value=${value}
        onInput=${({ target }) => onInput(target.value)} />
    </label>
    <${FileButton} icon="upload" accept=".csv,.tsv,.txt,text/*" onFile=${read}>Read a CSV file<//>`;
}
