// Fields that only the organiser's page needs.

import { html } from "../../ui.js";

/** Options are {value, label}. */
export const Select = ({ label, options, value, onChange }) => html`
  <label class="field">
    <span>${label}</span>
    <select onChange=${({ target }) => onChange(options[target.selectedIndex].value)}>
      ${options.map((option) => html`<option selected=${option.value === value}>${option.label}</option>`)}
    </select>
  </label>`;
