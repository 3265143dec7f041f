// What the overlay's address asks for. A value that makes no sense gives the default: nobody sees an error on air.

export const POSITIONS = ["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"];
export const SIZE = { usual: 1, low: 0.4, high: 2.5 };
export const DELAY_S = { usual: 0, low: 0, high: 120 };

export function readOptions(search) {
  const query = new Map([...new URLSearchParams(search)].map(([name, value]) => [name.toLowerCase(), value]));
  const word = (name) => query.get(name)?.toLowerCase();
  const number = (name, { usual, low, high }) => {
    const value = parseFloat(word(name)?.replace(",", "."));
    return Number.isNaN(value) ? usual : Math.min(high, Math.max(low, value));
  };
  const isOn = (name, usual) => (query.has(name) ? !["0", "no", "off", "false"].includes(word(name)) : usual);
  return {
    position: POSITIONS.find((each) => each === word("position")) ?? POSITIONS[0],
    size: number("size", SIZE),
    delayS: number("delay", DELAY_S),
    board: isOn("board", false),
    banners: isOn("banners", true),
    cards: isOn("cards", true),
    event: query.get("event"),
    stage: query.get("stage"),
  };
}

/** The parameters that ask for the look in the board's settings. Those at their defaults are left out. */
export function parametersFor({ position, size, delay_s: delayS, board, banners, cards }) {
  const usual = { position: POSITIONS[0], size: SIZE.usual, delay: DELAY_S.usual, board: 0, banners: 1, cards: 1 };
  const wanted = {
    position,
    size,
    delay: delayS,
    board: Number(board),
    banners: Number(banners),
    cards: Number(cards),
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name, value]) => value !== usual[name]));
}
