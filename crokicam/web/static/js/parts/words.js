// Ways of writing things that any page may need.

export const counted = (count, word) => {
  const ending = count === 1 ? "" : word.endsWith("ch") ? "es" : "s";
  return `${count.toLocaleString()} ${word}${ending}`;
};

export const percent = (share) => `${Math.round(100 * share)}%`;

/** Joins what there is to say with dots, leaving out what is false or empty. */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
