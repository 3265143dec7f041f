// What a camera cannot measure for itself.

import { Field, Form, Submit } from "../../parts/fields.js";
import { Help } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";
import { attempt } from "../requests.js";
import { toast } from "../toast.js";

const MM_PER_CM = 10;
const MEASURES = [
  { name: "camera_height_mm", label: "From the playing surface up to the lens, in cm", min: 20, max: 600 },
  { name: "board_size_mm", label: "Across the playing area, in cm", min: 20, max: 150 },
];

export function Measures() {
  const stored = useResource("/camera/measures").value;
  const [typed, setTyped] = useState({});
  if (!stored) return null;

  async function save() {
    if (await attempt("PUT", "/camera/measures", { ...stored, ...typed })) toast("Looking for the board again");
  }

  const field = ({ name, ...attributes }) => html`
    <${Field} type="number" inputmode="decimal" step="any" ...${attributes}
      value=${stored[name] ? stored[name] / MM_PER_CM : ""}
      onInput=${(text) => setTyped({ ...typed, [name]: text ? Number(text) * MM_PER_CM : null })} />`;
  return html`
    <${Form} onSubmit=${save}>
      ${MEASURES.map(field)}
      <${Help}>
        Both may stay empty. The height sharpens close calls. Give the size only for a board that is not regulation:
        across its outer line, or its surface if it has no such line.
      <//>
      <${Submit}>Use these measures<//>
    <//>`;
}
