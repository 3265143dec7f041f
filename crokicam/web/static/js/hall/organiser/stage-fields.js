// The settings that most evenings leave alone: each stage, and the tie-breaks.

import { Button, IconButton, Toggle } from "../../parts/buttons.js";
import { NumberField } from "../../parts/fields.js";
import { Group } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { Select } from "./controls.js";
import { usualStage } from "./plans.js";

const KINDS = { pools: "Round robin", regroup: "Pools by rank", swiss: "Swiss", knockout: "Knockout" };
const PARTNER_KINDS = { swiss: "Changing partners", knockout: "Knockout" };
const MOST_STAGES = 6;

const optionsOf = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

/** `event` is {teams, count, choices}. The first `drawn` stages have been drawn, and most of each is fixed. */
export function StageFields({ stages, drawn = 0, event, onChange }) {
  const isOpenEnded = stages.length < MOST_STAGES && stages.at(-1).kind !== "knockout";
  const replace = (at) => (stage) => onChange(stages.flatMap((each, index) => (index === at ? (stage ?? []) : each)));
  return html`
    ${stages.map((stage, at) => html`<${Stage} ...${{ stage, event }} earlier=${stages.slice(0, at)} isDrawn=${at < drawn} onChange=${replace(at)} />`)}
    ${isOpenEnded && html`<${Button} icon="plus" onClick=${() => onChange([...stages, usualStage("knockout", stages, event)])}>Add a stage<//>`}`;
}

function Stage({ stage, earlier, isDrawn, event, onChange }) {
  const { kind } = stage;
  const kinds = event.teams === "changing" ? PARTNER_KINDS : KINDS;
  const set = (key) => (value) => onChange({ ...stage, [key]: value });
  const number = (key, label, min, max) =>
    html`<${NumberField} label=${label} min=${min} max=${max} value=${stage[key]} onChange=${set(key)} />`;
  const lengths = event.choices.lengths.filter((each) => kind === "knockout" || !each.is_for_knockouts);
  const title = `Stage ${earlier.length + 1}${isDrawn ? `: ${kinds[kind]}` : ""}`;
  const canChange = !isDrawn;
  const follows = canChange && earlier.length > 0;
  return html`
    <fieldset class="stage-fields" aria-label=${title}>
      <h3>${title}${follows && html`<${IconButton} class="plain" icon="bin" label="Remove this stage" onClick=${() => onChange(null)} />`}</h3>
      ${canChange && html`<${Select} label="Kind" options=${optionsOf(kinds)} value=${kind} onChange=${(chosen) => onChange(usualStage(chosen, earlier, event))} />`}
      ${canChange && html`<${Select} label="Each game" options=${lengths.map(({ id, label }) => ({ value: id, label }))} value=${stage.length} onChange=${set("length")} />`}
      ${canChange && ["pools", "regroup"].includes(kind) && number("pools", "Pools", 1, 26)}
      ${kind === "swiss" && number("rounds", "Rotations", 1, 30)}
      ${follows && number("top", "For the top (0 for all)", 0, 256)}
      ${number("minutes", "Minutes (0 for no limit)", 0, 240)}
      ${follows && kind === "knockout" && earlier.at(-1).pools > 1 && html`<${Toggle} label="Each pool has its own" value=${stage.each_pool} onChange=${set("each_pool")} />`}
    </fieldset>`;
}

export function TieBreaks({ chosen, choices, onChange }) {
  const options = [...optionsOf(choices.criteria), { value: null, label: "Nothing more" }];
  const places = [...chosen, null].slice(0, options.length - 1);
  const put = (at) => (value) => {
    const others = chosen.map((each) => (each === value ? chosen[at] : each));
    onChange([...others.slice(0, at), ...(value ? [value, ...others.slice(at + 1)] : [])].filter(Boolean));
  };
  return html`
    <${Group} label=${`Level on ${choices.ranked_by.toLowerCase()}?`}>
      <div class="stage-fields">
        ${places.map((value, at) => html`<${Select} label=${at ? "Then" : "First"} options=${options} value=${value} onChange=${put(at)} />`)}
      </div>
    <//>`;
}
