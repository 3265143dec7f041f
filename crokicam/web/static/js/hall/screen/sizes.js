// The largest type at which the names fit. All sizes are in rems, of which a wide screen is 48 across and 27 down.

export const ROOM = { across: 46, down: 17.2, gap: 1.2 };
const LARGEST = 1.6;
const LETTER_EM = 0.52;
// A longer name is cut short, so that it does not shrink all the others.
const MOST_LETTERS = 34;
// Around the names of a tile or a tie: the board's number, the score and the padding.
const TILE_EM = { across: 5.4, down: 3.9 };
const TIE_EM = { across: 4.6, down: 3.4 };
const BRACKET_HEADINGS = 1.6;
const LEGIBLE = 0.85;

const nameWidthEm = (pairings) =>
  LETTER_EM *
  Math.min(MOST_LETTERS, Math.max(8, ...pairings.flatMap(({ names }) => names.map((name) => name?.length ?? 0))));

/** The grid of tiles that allows the largest type: {columns, rows, size}. */
export function tileGrid(games, count, width) {
  const across = nameWidthEm(games) + TILE_EM.across;
  const grids = [1, 2, 3, 4].map((columns) => {
    const rows = Math.max(1, Math.ceil(count / columns));
    return { columns, rows, size: Math.min(LARGEST, ROOM.down / rows / TILE_EM.down, width / columns / across) };
  });
  return grids.reduce((best, grid) => (grid.size > best.size ? grid : best));
}

/** As many rounds around the one in play as stay legible, and at least two: {rounds, size}. */
export function bracketView(all, width) {
  const undecided = all.findIndex(({ ties }) => ties.some(({ winner }) => winner === null));
  const inPlay = undecided < 0 ? all.length - 1 : undecided;
  const views = [4, 3, 2].map((count) => {
    const from = Math.max(0, Math.min(inPlay, all.length - count));
    const rounds = all.slice(from, from + count);
    const across = nameWidthEm(rounds[0].ties) + TIE_EM.across;
    const down = rounds[0].ties.length * TIE_EM.down;
    return { rounds, size: Math.min(LARGEST, (ROOM.down - BRACKET_HEADINGS) / down, width / rounds.length / across) };
  });
  return views.find(({ size }) => size >= LEGIBLE) ?? views.at(-1);
}
