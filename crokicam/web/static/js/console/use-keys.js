import { useLayoutEffect } from "../ui.js";

/** `actions` are by the key's name, in lower case. They rest while a sheet is open or a field is typed in. */
export function useKeys(actions) {
  useLayoutEffect(() => {
    function onKeyDown(event) {
      const action = actions[event.key.toLowerCase()];
      const isTaken = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, video");
      if (!action || isTaken || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      // A key that is held down may run through the shots, but must not answer questions unseen.
      if (!event.repeat || event.key.startsWith("Arrow")) action();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
