// A short message that shows for a moment over everything else.

import { Icon } from "../parts/icon.js";
import { html, useLayoutEffect, useState } from "../ui.js";
import { withoutCommands } from "./wording.js";

const SHOWN_MS = { good: 2500, bad: 7000 };

// An open sheet lies over the page, so each has its own place for toasts. The newest place shows the message.
const places = [];
let current = null;
let timer = null;

function show(note) {
  current = note;
  for (const place of places) place(place === places.at(-1) ? note : null);
}

/** `mood` is "good" or "bad". */
export function toast(message, mood = "good") {
  clearTimeout(timer);
  timer = setTimeout(show, SHOWN_MS[mood], null);
  show({ message: withoutCommands(message), mood });
}

/** Takes down a refusal that is still on show, so that it is not taken for the answer to the next try. */
export function clearRefusal() {
  if (current?.mood === "bad") show(null);
}

export function Toasts() {
  const [note, setNote] = useState(null);
  useLayoutEffect(() => {
    places.push(setNote);
    show(current);
    return () => {
      places.splice(places.indexOf(setNote), 1);
      show(current);
    };
  }, []);
  const icon = note?.mood === "good" ? "check" : "warning";
  return html`
    <div class="toasts" role="status">
      ${note && html`<p class="toast ${note.mood}"><${Icon} name=${icon} /><span>${note.message}</span></p>`}
    </div>`;
}
