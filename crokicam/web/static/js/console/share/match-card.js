// On a stored match's page: the match as one file, to send to a friend.

import { address } from "../../api.js";
import { Button } from "../../parts/buttons.js";
import { Card, Help } from "../../parts/layout.js";
import { html, useState } from "../../ui.js";
import { toast } from "../toast.js";

// Long enough for any browser to have begun saving it.
const KEPT_MS = 60_000;

export function ShareCard({ state: { match, role } }) {
  const [isMaking, setMaking] = useState(false);
  if (role === "public" || match.rounds.length === 0 || match.status === "practice") return null;

  // Cutting the clips takes some seconds, in which a plain link would seem dead.
  async function share() {
    setMaking(true);
    const response = await fetch(address(`/matches/${match.id}/page.html`)).catch(() => null);
    const file = response?.ok && (await response.blob().catch(() => null));
    setMaking(false);
    if (file) return save(file, `${match.names.join(" v ")}.html`);
    const refusal = await response?.json().catch(() => null);
    toast(refusal?.error?.message ?? "The board cannot be reached. Check the Wi-Fi and try again.", "bad");
  }

  return html`
    <${Card} title="Send it to a friend">
      <${Help}>One file with the score card, the report, every shot and the best clips. It opens in any browser, offline.<//>
      <${Button} icon="download" disabled=${isMaking} onClick=${share}>${isMaking ? "Making the file…" : "Share"}<//>
    <//>`;
}

function save(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
