// All that goes on air: the bug, the diagram, and each banner and card in turn. It knows nothing of where states come from.

import { Diagram } from "../parts/diagram.js";
import { classes, html, useRef, useState } from "../ui.js";
import { Banner, Bug, bugHeight, Card } from "./bug.js";
import { newIn } from "./on-air.js";

const BANNER_MS = 3500;
const CARD_MS = 6000;
const RESULTS = ["round", "game", "match"];

/** Gives what is on show, for `Overlay`, and the function to call with each state as it goes on air. */
export function useBanners(usualOptions) {
  const waiting = useRef([]);
  const timer = useRef(null);
  const [shown, setShown] = useState(null);

  function showFirst() {
    const [first] = waiting.current;
    clearTimeout(timer.current);
    setShown(first ?? null);
    if (first) timer.current = setTimeout(showNext, first.banner ? BANNER_MS : CARD_MS);
  }
  function showNext() {
    waiting.current.shift();
    showFirst();
  }
  function onAir(state, previous, options = usualOptions) {
    const banners = newIn("banners", state, previous);
    const items = options.banners ? banners.map((banner) => ({ banner })) : [];
    if (options.cards && banners.some(({ kind }) => RESULTS.includes(kind))) items.push({ isCard: true });
    const [first] = waiting.current;
    // What has just been undone must not go on air. The card covers the board, so it gives way when play goes on.
    const isUndo = state.play?.redo && state.play.version !== previous?.play.version;
    const standing = [...(isUndo ? [] : waiting.current), ...items];
    waiting.current = standing.filter(({ isCard }) => !isCard || state.scoreboard.is_round_over);
    if (waiting.current[0] !== first) showFirst();
  }
  return [shown, onAir];
}

/** `state` needs only its `scoreboard`, unless `options.board` asks for a diagram. */
export function Overlay({ state, options, branding, shown, isHidden }) {
  const board = state.scoreboard;
  const hasCard = shown?.isCard && board.rounds.length > 0;
  const style = { "--size": options.size, "--bug-height": bugHeight(board, branding), "--has-board": +options.board };
  return html`
    <main hidden=${isHidden} data-position=${options.position} style=${style}>
      <div class=${classes("stack", hasCard && "behind-card")}>
        <${Bug} board=${board} branding=${branding} />
        ${options.board && html`<div class="board"><${Diagram} state=${state} /></div>`}
        ${shown?.banner && html`<${Banner} key=${shown.banner.serial} ...${shown.banner} durationMs=${BANNER_MS} />`}
      </div>
      ${hasCard && html`<div class="centre"><${Card} board=${board} branding=${branding} durationMs=${CARD_MS} /></div>`}
    </main>`;
}
