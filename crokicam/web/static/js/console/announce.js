// What the console says and sounds when the board names an event.

import { viewOf } from "../games/views.js";
import { newIn } from "../overlay/on-air.js";
import { isSecret } from "../story.js";
import { callOut } from "./caller/caller.js";
import { roundLabel } from "./score-card.js";
import { sound } from "./sounds.js";
import { toast } from "./toast.js";

export function announce(state, previous) {
  callOut(state, previous);
  for (const banner of newIn("banners", state, previous)) sound(banner.kind);
  for (const event of newIn("events", state, previous)) {
    // The play screen shows only the latest round, so a correction that changes a result is said aloud.
    if (event.corrected && !isSecret(state)) toast(correctedResult(state.match, event));
  }
}

function correctedResult(match, { name, side, game, round, points }) {
  const [subject] = name.split("_");
  const what = { round: `${viewOf(match).roundWord} ${roundLabel(match, round)}`, game: `Game ${game}` }[subject];
  return `${what ?? "The match"} is now ${side ? `${side}’s` : "level"}, ${points.join("–")}`;
}
