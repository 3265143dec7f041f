// Who is playing: ticked off the list of players, with newcomers typed, pasted or loaded.

import { nameKey } from "../../console/players/words.js";
import { Button, FileButton, Row } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Help } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { ListPreview } from "./list-preview.js";
import { useAnswer } from "./use-answer.js";

// Fewer names are quicker to scroll through than to search.
const SEARCH_FROM = 24;

/** `ticked` is names in the order that they were ticked. In doubles, each two in turn are a pair. */
export const NOBODY = { ticked: [], typed: "" };

const inGroups = (names, size) => names.flatMap((_, at) => (at % size ? [] : [names.slice(at, at + size)]));

/** Gives {entrants, fault, isOld} for a field, and what `FieldPicker` needs besides. */
export function useField({ ticked, typed }, inPairs) {
  const read = useAnswer(typed.trim() && `/names/preview?in_pairs=${inPairs}`, typed, new Blob([typed]));
  const { doubt, fault, entrants: found = [], lines = [] } = read.value ?? {};
  const picked = inGroups(ticked, inPairs ? 2 : 1);
  const keys = new Set(picked.map((players) => nameKey(players.join())));
  const more = doubt ? [] : found.filter((players) => !keys.has(nameKey(players.join())));
  const single = inPairs && ticked.length % 2 === 1 && `Tick ${ticked.at(-1)}'s partner.`;
  return {
    entrants: [...picked, ...more],
    fault: read.error || (doubt && `${doubt} Tap Check the list.`) || fault || single,
    isOld: read.isOld,
    inPairs,
    typedEntrants: more,
    needsChecking: Boolean(doubt) || lines[0]?.cells.length > 1 || lines.length > found.length,
  };
}

/** `field` is from `useField`. Those whose names are `taken` are in the event already. */
export function FieldPicker({ value, field, taken = [], isRanked, lastTime, onChange }) {
  const { inPairs } = field;
  const players = useResource("/players").value?.players ?? [];
  const [list, setList] = useState(null);
  const known = new Set(players.map(({ name }) => nameKey(name)));
  function add(entrants) {
    const ticked = new Set(value.ticked.map(nameKey));
    const fresh = entrants.filter((names) => !names.every((name) => ticked.has(nameKey(name)))).flat();
    onChange({ ticked: [...fresh, ...value.ticked], typed: list instanceof File ? value.typed : "" });
    setList(null);
  }
  const newcomers = field.typedEntrants.flat().filter((name) => !known.has(nameKey(name)));
  const left = new Set(taken.map(nameKey));
  const listed = players.map(({ name }) => name).filter((name) => !left.has(nameKey(name)));
  return html`
    <label class="field">
      <span>${listed.length ? "Newcomers:" : "Type or paste"} one ${inPairs ? "pair" : "name"} on each line</span>
      <textarea rows=${listed.length ? 2 : 4} placeholder=${inPairs ? "Ann & Bob\nCy & Di" : "Ann\nBob"} autocapitalize="words"
        spellcheck=${false} value=${value.typed} onInput=${({ target }) => onChange({ ...value, typed: target.value })} />
    </label>
    ${newcomers.length > 0 && (field.needsChecking || known.size > 0) && html`<${Help}>New to the list: ${newcomers.join(", ")}<//>`}
    <${Row}>
      ${field.needsChecking && html`<${Button} kind="primary" onClick=${() => setList(new Blob([value.typed]))}>Check the list<//>`}
      <${FileButton} icon="upload" accept=".csv,.tsv,.txt,text/*" onFile=${setList}>CSV file<//>
      ${lastTime?.length > 0 && !value.ticked.length && html`<${Button} onClick=${() => onChange({ ...value, ticked: lastTime })}>As last time<//>`}
    <//>
    <${Ticks} names=${[...value.ticked.filter((name) => !known.has(nameKey(name))), ...listed]} known=${known}
      ticked=${value.ticked} size=${inPairs ? 2 : 1} isRanked=${isRanked} onChange=${(ticked) => onChange({ ...value, ticked })} />
    ${list && html`<${ListPreview} list=${list} inPairs=${inPairs} onAdd=${add} close=${() => setList(null)} />`}`;
}

function Ticks({ names, known, ticked, size, isRanked, onChange }) {
  const [sought, setSought] = useState("");
  if (!names.length) return null;
  const places = new Map(ticked.map((name, at) => [nameKey(name), Math.floor(at / size)]));
  function tick(name) {
    const place = places.get(nameKey(name));
    const isTicked = place !== undefined;
    const toggle = () =>
      onChange(isTicked ? ticked.filter((_, at) => Math.floor(at / size) !== place) : [...ticked, name]);
    const mark = isTicked && (size > 1 || isRanked ? place + 1 : "✓");
    return html`
      <button key=${name} type="button" role="checkbox" aria-checked=${isTicked} aria-label=${name} onClick=${toggle}>
        <i>${mark}</i><bdi>${name}</bdi>${!known.has(nameKey(name)) && html`<small>new</small>`}
      </button>`;
  }
  return html`
    <${Help}>${size > 1 ? "Tick a player, and then their partner." : "Tick who is here."}<//>
    ${names.length >= SEARCH_FROM && html`<${Field} label="Find a player" type="search" value="" onInput=${setSought} />`}
    <div class="ticks">${names.filter((name) => nameKey(name).includes(nameKey(sought))).map(tick)}</div>`;
}
