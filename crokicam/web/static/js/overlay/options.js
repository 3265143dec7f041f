// What the overlay's address asks for. A value that makes no sense gives the default: nobody sees an error on air.

export const POSITIONS = ["top-left", "top", "top-right", "bottom-left", "bottom", "bottom-right"];
export const SIZE = { usual: 1, low: 0.4, high: 2.5 };
export const DELAY_S = { usual: 0, low: 0, high: 120 };

export function readOptions(search) {
  const query = new URLSearchParams(search.toLowerCase());
  const number = (name, { usual, low, high }) => {
    const value = parseFloat(query.get(name)?.replace(",", "."));
    return Number.isNaN(value) ? usual : Math.min(high, Math.max(low, value));
  };
  const isOn = (name, usual) => (query.has(name) ? !["0", "no", "off", "false"].includes(query.get(name)) : usual);
  return {
    position: POSITIONS.find((each) => each === query.get("position")) ?? POSITIONS[0],
    size: number("size", SIZE),
    delayS: number("delay", DELAY_S),
    board: isOn("board", false),
    banners: isOn("banners", true),
  };
}
