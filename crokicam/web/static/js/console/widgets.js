// The console's controls.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { chip } from "../looks.js";

/** `kind` is "primary", "danger", "plain" or "tool". `look` puts a side's disc before the label. */
export const button = (label, onclick, { kind, icon: name, look, ...attributes } = {}) =>
  h(
    "button",
    { type: "button", class: kind, onclick, ...attributes },
    name && icon(name),
    look && chip(look),
    h(look ? "span.name" : "span", {}, label),
  );

export const linkButton = (label, href, { kind, icon: name, ...attributes } = {}) =>
  h("a.button", { class: kind, href, ...attributes }, name && icon(name), h("span", {}, label));

export const row = (...buttons) => h(".buttons", {}, buttons);
export const card = (title, ...content) => h("section.card", {}, title && h("h2", {}, title), content);
export const help = (text) => text && h("p.help", {}, text);
export const group = (label, ...content) =>
  h(".group", { role: "group", "aria-label": label }, h("h3", {}, label), content);

/** One of a few: options are {value, label, look?}. */
export const choice = (options, chosen, onChoose) =>
  h(
    ".buttons.choice",
    {},
    options.map(({ value, label, look }) =>
      button(label, () => onChoose(value), { look, "aria-pressed": value === chosen }),
    ),
  );

export const stepper = (label, value, onChange, most) =>
  h(
    ".stepper",
    { role: "group", "aria-label": label },
    h(
      "button",
      { type: "button", "aria-label": "Fewer", disabled: value <= 0, onclick: () => onChange(value - 1) },
      icon("minus"),
    ),
    h("output", { class: !value && "quiet" }, value),
    h(
      "button",
      { type: "button", "aria-label": "More", disabled: value >= most, onclick: () => onChange(value + 1) },
      icon("plus"),
    ),
  );

export const labelled = (label, control) => h(".labelled", {}, h("span.with-chip", {}, label), control);
export const named = (look, name) => [chip(look), h("span.name", {}, name)];

export const toggle = (label, note, isOn, onChange) =>
  h(
    "button.toggle",
    { type: "button", role: "switch", "aria-checked": isOn, onclick: () => onChange(!isOn) },
    h("span", {}, label, note && h("small", {}, note)),
    h("i", {}, isOn && icon("check")),
  );

export const field = (label, value, attributes) =>
  h("label.field", {}, h("span", {}, label), h("input", { value, ...attributes }));

/** `onChange` hears only of finished numbers within the limits. */
export function numberField(label, value, onChange, limits) {
  const onchange = ({ target }) => target.reportValidity() && onChange(target.valueAsNumber);
  return field(label, value, { type: "number", inputmode: "decimal", required: true, onchange, ...limits });
}

/** A form whose fields the browser checks before `onSubmit`. */
export function form(onSubmit, ...content) {
  function onsubmit(event) {
    event.preventDefault();
    onSubmit();
  }
  return h("form", { onsubmit }, content);
}

export const submit = (label) => h("button.primary.wide", { type: "submit" }, label);

const missing = new Set();

/** A picture that takes no room if the board has none to give. */
export function picture(src, alt, attributes) {
  function onerror() {
    missing.add(src);
    this.remove();
  }
  return !missing.has(src) && h("img", { src, alt, "data-key": src, onerror, ...attributes });
}

/** What to show until a `load` has its value. */
export const waitingFor = (loading) => h("p.empty", {}, loading.error || "Loading…");
