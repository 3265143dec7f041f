// The choices that correction sheets are made of.

import { Button, Choice, Row } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { sideOptions } from "../state.js";

/** A fact that one tap corrects. A tap on what is already so changes nothing, and closes the sheet. */
export function Fact({ label, options, value, onChange }) {
  const { closeSheet } = useMatch();
  const choose = (chosen) => (chosen === value ? closeSheet() : onChange(chosen));
  return html`<${Group} label=${label}><${Choice} options=${options} value=${value} onChange=${choose} /><//>`;
}

/** A button for each side. */
export function SideButtons({ label, onSide }) {
  const { state } = useMatch();
  const button = (side) => html`<${Button} look=${side.look} onClick=${() => onSide(side.value)}>${side.label}<//>`;
  return html`<${Group} label=${label}><${Row}>${sideOptions(state).map(button)}<//><//>`;
}
