// What the console says and sounds when the board names an event.

import { newIn } from "../overlay/on-air.js";
import { eventWords, isSecret } from "../story.js";
import { callOut } from "./caller/caller.js";
import { sound } from "./sounds.js";
import { toast } from "./toast.js";

export function announce(state, previous) {
  callOut(state, previous);
  for (const banner of newIn("banners", state, previous)) sound(banner.kind);
  for (const event of newIn("events", state, previous)) {
    // The play screen shows only the latest round, so a correction that changes a result is said aloud.
    const words = event.corrected && !isSecret(state) && eventWords(state.match, event);
    const ofGame = event.round && event.game > 1 ? ` in game ${event.game}` : "";
    if (words) toast(`Corrected${ofGame}: ${words}, ${event.points.join("–")}`);
  }
}
