// Things to press. They are styled by css/controls.css.

import { html } from "../ui.js";
import { Icon } from "./icon.js";
import { Chip } from "./looks.js";

/** `kind` is "primary", "danger", "plain", "item", "tool" or "wide". `look` puts a side's disc before the label. */
export const Button = ({ kind, icon, look, children, ...attributes }) => html`
  <button type="button" class=${kind} ...${attributes}>
    ${icon && html`<${Icon} name=${icon} />`}
    ${look && html`<${Chip} look=${look} />`}
    <span class=${look ? "name" : null}>${children}</span>
  </button>`;

export const LinkButton = ({ kind = "", icon, children, ...attributes }) => html`
  <a class="button ${kind}" ...${attributes}>${icon && html`<${Icon} name=${icon} />`}<span>${children}</span></a>`;

export const IconButton = ({ icon, label, ...attributes }) =>
  html`<button type="button" aria-label=${label} ...${attributes}><${Icon} name=${icon} /></button>`;

/** Opens the phone's file chooser, and calls `onFile` with what was chosen: with `multiple`, each file. */
export function FileButton({ kind = "", icon, accept, disabled, multiple, onFile, children }) {
  function onChange({ target }) {
    const files = [...target.files];
    target.value = ""; // so that the same file can be chosen again
    if (files.length > 0) onFile(...files);
  }
  return html`
    <label class="button ${kind}">
      <${Icon} name=${icon} /><span>${children}</span>
      <input class="unseen" type="file" accept=${accept} disabled=${disabled} multiple=${multiple} onChange=${onChange} />
    </label>`;
}

/** Buttons side by side. */
export const Row = ({ children }) => html`<div class="buttons">${children}</div>`;

/** One of a few. Options are {value, label, look?}. */
export const Choice = ({ options, value: chosen, onChange }) => html`
  <div class="buttons choice">
    ${options.map(
      ({ value, label, look }) => html`
        <${Button} look=${look} aria-pressed=${value === chosen} onClick=${() => onChange(value)}>${label}<//>`,
    )}
  </div>`;

export const Stepper = ({ label, value, most, onChange }) => html`
  <div class="stepper" role="group" aria-label=${label}>
    <${IconButton} icon="minus" label="Fewer" disabled=${value <= 0} onClick=${() => onChange(value - 1)} />
    <output class=${value ? null : "quiet"}>${value}</output>
    <${IconButton} icon="plus" label="More" disabled=${value >= most} onClick=${() => onChange(value + 1)} />
  </div>`;

export const Toggle = ({ label, note, value, onChange }) => html`
  <button type="button" class="toggle" role="switch" aria-checked=${value} onClick=${() => onChange(!value)}>
    <span>${label}${note && html`<small>${note}</small>`}</span>
    <i>${value && html`<${Icon} name="check" />`}</i>
  </button>`;
