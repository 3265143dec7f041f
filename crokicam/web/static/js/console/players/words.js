// How figures are written.

import { counted, dotted, percent } from "../../parts/words.js";

/** A value of that figure, without its unit. */
export function written({ kind }, value) {
  if (value === null) return "–";
  if (kind === "rate") return percent(value);
  return kind === "mean" ? value.toFixed(1) : value.toLocaleString();
}

/** "12 of 20 open shots" */
export function basisOf({ kind, total, count, basis }) {
  return `${kind === "rate" ? `${total.toLocaleString()} of` : "in"} ${counted(count, basis)}`;
}

export const results = ({ won, lost, drawn }) => dotted(`${won} won`, `${lost} lost`, drawn && `${drawn} drawn`);

/** `moment` is a time, or a day with no time, which is the same day in every time zone. */
export const dayOf = (moment) =>
  new Date(moment.includes("T") ? moment : `${moment}T12:00`).toLocaleDateString([], { dateStyle: "medium" });

/** Equal for names that are one player's. */
export const nameKey = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
