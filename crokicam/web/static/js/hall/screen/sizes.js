// The largest type at which the names fit. All sizes are in rems, of which a wide screen is 48 across and 27 down.

import { dotted } from "../../parts/words.js";
import { inPages } from "./pages.js";

export const ROOM = { across: 46, down: 17.2, gap: 1.2 };
// Smaller type cannot be read across a room. It is 32 pixels of 1080.
export const LEGIBLE = 0.8;
const LARGEST = 1.6;
const LETTER_EM = 0.5;
// A longer name is shrunk by itself, so that it does not shrink all the others.
const MOST_LETTERS = 36;
const LEAST_SHRUNK = 0.75;
// Around the names of a tile, a tie or a row of standings: the board's number, the score and the padding.
const TILE_EM = { across: 5.4, down: 3.9 };
const TIE_EM = { across: 3.8, down: 3.4 };
const ROW_EM = { rank: 2.4, column: 2.6 };
const BRACKET_HEADINGS = 2.6;
const TIES_ON_A_PAGE = 4;

/** Room for nearly all of the names. The few that are longer are shrunk, to no less than `LEAST_SHRUNK`. */
function widthEm(names) {
  const lengths = names.map((name) => name?.length ?? 0).sort((one, other) => other - one);
  const letters = Math.max(8, lengths[Math.floor(lengths.length / 8)] ?? 0, LEAST_SHRUNK * (lengths[0] ?? 0));
  return LETTER_EM * Math.min(MOST_LETTERS, letters);
}
const pairingWidthEm = (pairings) => widthEm(pairings.flatMap(({ names }) => names));

/** The fewest pages of tiles that are legible, in the grid with the largest type: {pages, columns, rows, size}. */
export function tilePages(games, width) {
  const across = pairingWidthEm(games) + TILE_EM.across;
  const fitAcross = Math.max(1, Math.floor(width / across / LEGIBLE));
  const pages = inPages(games, fitAcross * Math.floor(ROOM.down / TILE_EM.down / LEGIBLE));
  const grids = [1, 2, 3, 4, 5].map((columns) => {
    const rows = Math.max(1, Math.ceil(pages[0].length / columns));
    return { columns, rows, size: Math.min(LARGEST, ROOM.down / rows / TILE_EM.down, width / columns / across) };
  });
  return { pages, ...grids.reduce((best, grid) => (grid.size > best.size ? grid : best)) };
}

/** The size at which a table of standings is as wide as `width`. */
export function standingsSize(stage, width) {
  const names = stage.groups.flatMap(({ standings }) => standings.map(({ name }) => name));
  return width / (widthEm(names) + ROW_EM.rank + ROW_EM.column * (1 + stage.columns.length));
}

/** A bracket from the round in play onwards, cut into parts of a few ties: each is {title, rounds, size}. */
export function bracketPages({ name, bracket }, width) {
  const undecided = bracket.findIndex(({ ties }) =>
    ties.some(({ winner, names }) => winner === null && names[0] !== ""),
  );
  const quarterFinals = Math.max(0, bracket.length - 3);
  const from = undecided < 0 ? quarterFinals : Math.min(undecided, quarterFinals);
  const count = Math.max(1, bracket[from].ties.length / TIES_ON_A_PAGE);
  const across = pairingWidthEm(bracket[from].ties) + TIE_EM.across;
  const shown = Math.max(2, Math.min(3, Math.floor(width / across / LEGIBLE)));
  const start = Math.max(from, Math.min(undecided < 0 ? bracket.length : undecided, bracket.length - shown));
  return Array.from({ length: count }, (_, part) => {
    const rounds = bracket.slice(start, start + shown).map((round) => ({
      ...round,
      ties: inPages(round.ties, round.ties.length / count)[part],
    }));
    const down = (ROOM.down - BRACKET_HEADINGS) / rounds[0].ties.length / TIE_EM.down;
    const place = count === 2 ? ["Top half", "Bottom half"][part] : count > 2 && `Part ${part + 1} of ${count}`;
    const size = Math.min(LARGEST, down, width / rounds.length / across);
    return { title: dotted(name, place), rounds, size };
  });
}
