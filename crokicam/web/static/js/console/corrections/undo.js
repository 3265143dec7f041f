import { Button } from "../../parts/buttons.js";
import { html } from "../../ui.js";
import { useMatch } from "../match-scope.js";
import { toast } from "../toast.js";

/** {undo, redo}, each null while there is nothing for it to do. */
export function useUndo() {
  const { state, record } = useMatch();
  // Naming the event keeps two phones from taking back two. A redo is the undo of an undo.
  const step = (target, done) =>
    target &&
    (async () => {
      if (await record({ type: "undo", event: target.event })) toast(`${done} ${target.what}`);
    });
  return { undo: step(state.play.undo, "Took back"), redo: step(state.play.redo, "Brought back") };
}

/** Redo keeps its place, so that a second tap on Undo cannot land on another button. */
export function UndoButtons() {
  const { undo, redo } = useUndo();
  return html`
    <${Button} kind="tool" icon="undo" disabled=${!undo} onClick=${undo}>Undo<//>
    <${Button} kind="tool" icon="redo" disabled=${!redo} onClick=${redo}>Redo<//>`;
}
