// How figures are written.

export const counted = (count, word) => {
  const ending = count === 1 ? "" : word.endsWith("ch") ? "es" : "s";
  return `${count.toLocaleString()} ${word}${ending}`;
};

/** A value of that figure, without its unit. */
export function written({ kind }, value) {
  if (value === null) return "–";
  if (kind === "rate") return `${Math.round(100 * value)}%`;
  return kind === "mean" ? value.toFixed(1) : value.toLocaleString();
}

/** "12 of 20 open shots" */
export function basisOf({ kind, total, count, basis }) {
  return `${kind === "rate" ? `${total.toLocaleString()} of` : "in"} ${counted(count, basis)}`;
}

export const results = ({ won, lost, drawn }) =>
  [`${won} won`, `${lost} lost`, drawn && `${drawn} drawn`].filter(Boolean).join(" · ");

/** `moment` is a time, or a day with no time, which is the same day in every time zone. */
export const dayOf = (moment) =>
  new Date(moment.includes("T") ? moment : `${moment}T12:00`).toLocaleDateString([], { dateStyle: "medium" });

/** Equal for names that are one player's. */
export const nameKey = (name) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
