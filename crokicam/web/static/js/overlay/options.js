// What the overlay's address asks for. A value that makes no sense gives the default: nobody sees an error on air.

export const POSITIONS = ["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"];
export const SIZE = { usual: 1, low: 0.4, high: 2.5 };
export const DELAY_S = { usual: 0, low: 0, high: 120 };

const USUAL = {
  position: POSITIONS[0],
  size: SIZE.usual,
  delay_s: DELAY_S.usual,
  board: false,
  banners: true,
  cards: true,
};

/** The parameters of a link whose look is whatever the console has chosen. */
export const CONSOLE_LOOK = { look: "console" };

/** With look=console, what the address leaves out comes from `saved`, the look in the board's settings. */
export function readOptions(search, saved = USUAL) {
  const query = new Map([...new URLSearchParams(search)].map(([name, value]) => [name.toLowerCase(), value]));
  const word = (name) => query.get(name)?.toLowerCase();
  const usual = word("look") === CONSOLE_LOOK.look ? saved : USUAL;
  const number = (name, { low, high }, otherwise) => {
    const value = parseFloat(word(name)?.replace(",", "."));
    return Number.isNaN(value) ? otherwise : Math.min(high, Math.max(low, value));
  };
  const isOn = (name) => (query.has(name) ? !["0", "no", "off", "false"].includes(word(name)) : usual[name]);
  return {
    position: POSITIONS.find((each) => each === word("position")) ?? usual.position,
    size: number("size", SIZE, usual.size),
    delayS: number("delay", DELAY_S, usual.delay_s),
    board: isOn("board"),
    banners: isOn("banners"),
    cards: isOn("cards"),
    event: query.get("event"),
    stage: query.get("stage"),
  };
}
