// Things to type in. They are styled by css/controls.css.

import { html, useLayoutEffect, useState } from "../ui.js";

/** `onInput` hears of each keystroke and `onChange` of the finished text. Both get the text itself. */
export function Field({ label, value, onInput, onChange, ...attributes }) {
  // Each snapshot from the board draws the page again, and must not wipe out what is being typed.
  const [text, setText] = useState(value);
  useLayoutEffect(() => setText(value), [value]);

  function typed({ target }) {
    setText(target.value);
    onInput?.(target.value);
  }
  return html`
    <label class="field">
      <span>${label}</span>
      <input value=${text} onInput=${typed} onChange=${({ target }) => onChange?.(target.value, target)}
        ...${attributes} />
    </label>`;
}

/** `onChange` hears only of finished numbers within `min`, `max` and `step`. */
export function NumberField({ onChange, ...attributes }) {
  const finished = (_, input) => onChange && input.reportValidity() && onChange(input.valueAsNumber);
  // Typing replaces the number that is there.
  const selectAll = ({ target }) => target.select();
  return html`
    <${Field} type="number" inputmode="decimal" required onChange=${finished} onClick=${selectAll} ...${attributes} />`;
}

/** A form whose fields the browser checks before `onSubmit`. */
export function Form({ onSubmit, children, ...attributes }) {
  function submit(event) {
    event.preventDefault();
    onSubmit();
  }
  // The browser cannot point at a bad field that is folded away, and would refuse the form without a word.
  const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");
  return html`<form onSubmit=${submit} onInvalidCapture=${unfold} ...${attributes}>${children}</form>`;
}

export const Submit = ({ children, ...attributes }) =>
  html`<button type="submit" class="primary wide" ...${attributes}>${children}</button>`;
