// Sending a phone's photo of a finished round.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { change, editing } from "./session.js";
import { closeSheet } from "./sheet.js";

/** Gives a function that draws the button. `facts()` is what a photo cannot show. */
export function photoButton(facts) {
  let isSending = false;
  const setSending = editing((value) => (isSending = value));

  async function send({ target }) {
    const [file] = target.files;
    if (!file) return;
    setSending(true);
    const isScored = await change("POST", "/match/photo", file, facts());
    target.value = "";
    setSending(false);
    if (isScored) closeSheet();
  }

  const input = () => h("input.unseen", { type: "file", accept: "image/*", disabled: isSending, onchange: send });
  return () =>
    h("label.button.primary", {}, icon("camera"), isSending ? "Scoring…" : "Take or choose the photo", input());
}
