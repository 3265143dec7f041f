import { Button } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { toast } from "../toast.js";

export function UndoButtons() {
  const { state, post } = useMatch();
  const { undo } = state.play;
  const takeBack = async () => (await post("/undo", { event: undo.event })) && toast("Undone");
  return html`<${Button} kind="tool" icon="undo" disabled=${!undo} onClick=${takeBack}>Undo<//>`;
}
