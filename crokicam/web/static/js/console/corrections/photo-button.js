import { FileButton } from "../../parts/buttons.js";
import { html, useState } from "../../ui.js";
import { useMatch } from "../match-scope.js";

/** Sends a phone's photo of a finished round. `facts` are what a photo cannot show. */
export function PhotoButton({ facts }) {
  const { post, closeSheet } = useMatch();
  const [isSending, setSending] = useState(false);

  async function send(file) {
    setSending(true);
    if (!(await post("/photo", file, facts))) return setSending(false);
    closeSheet();
    scrollTo(0, 0); // to the score, and any question about it
  }

  return html`
    <${FileButton} kind="primary" icon="camera" accept="image/*" disabled=${isSending} onFile=${send}>
      ${isSending ? "Scoring…" : "Take or choose the photo"}
    <//>`;
}
