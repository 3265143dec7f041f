// What does not fit on the big screen at a size that reads from across a room is shown a page at a time.

import { useEvery } from "../../parts/use-resource.js";
import { html, useState } from "../../ui.js";

const PAGE_MS = 10000;

/** Gives the page on show, and dots that say which it is. */
export function usePage(pages) {
  const [turns, setTurns] = useState(0);
  useEvery(PAGE_MS, () => setTurns((count) => count + 1));
  const shown = turns % pages.length;
  const dots =
    pages.length > 1 &&
    html`<p class="dots">${pages.map((_, at) => html`<i class=${at === shown ? "lit" : null} />`)}</p>`;
  return [pages[shown], dots];
}

/** As few pages as will do, of about the same length. */
export function inPages(items, most) {
  const count = Math.max(1, Math.ceil(items.length / most));
  const size = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, page) => items.slice(page * size, (page + 1) * size));
}

/** Each page is a list of {title, rows}. Small pools share one, and a heading takes a row. */
export function standingsPages(stage, mostRows) {
  const pages = [];
  const rowsIn = (tables) => tables.reduce((sum, { rows }) => sum + rows.length + 1, 0);
  for (const group of stage.groups) {
    for (const rows of inPages(group.standings, mostRows - 1)) {
      const table = { title: group.name || "Standings", rows };
      if (pages.length && rowsIn([...pages.at(-1), table]) <= mostRows) pages.at(-1).push(table);
      else pages.push([table]);
    }
  }
  return { pages, rows: Math.max(...pages.map(rowsIn)) };
}
