import { h } from "../dom.js";
import { icon } from "../icons.js";

const SHOWN_MS = { good: 2500, bad: 7000 };

export function toast(message, mood = "good") {
  const note = h("p.toast", { class: mood }, icon(mood === "good" ? "check" : "warning"), h("span", {}, message));
  // An open dialog lies over everything else.
  (document.querySelector("dialog[open] .toasts") ?? document.querySelector("body > .toasts")).replaceChildren(note);
  setTimeout(() => note.remove(), SHOWN_MS[mood]);
}
