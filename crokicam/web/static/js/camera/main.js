// The camera page: a phone that opens it films the board.

import { recallText, rememberText } from "../memory.js";
import { html, render, useLayoutEffect, useState } from "../ui.js";
import { get } from "./board.js";
import { canEncode } from "./encoder.js";
import { Filming } from "./filming.js";
import { CannotFilm, Ready, WarningAhead } from "./intro.js";

const OLD_LINK = "This code is an old one, or another board's. Scan the camera's code again.";
const OLD_BROWSER = "This browser cannot compress video. Use Chrome, or Safari on iOS 16.4 or later.";

// A tab that is reloaded while it films starts again by itself.
const wasFilming = recallText("filming", "sessionStorage") === "true";

function Camera() {
  const [attempt, setAttempt] = useState({ isFilming: wasFilming, takesOver: false, error: null });
  useLayoutEffect(() => {
    rememberText("filming", attempt.isFilming, "sessionStorage");
  }, [attempt.isFilming]);
  if (!attempt.isFilming) {
    return html`<${Ready} error=${attempt.error} onStart=${(takesOver) => setAttempt({ isFilming: true, takesOver })} />`;
  }
  return html`
    <${Filming} takesOver=${attempt.takesOver} onStopped=${(error) => setAttempt({ isFilming: false, error })} />`;
}

async function firstScreen() {
  try {
    const [{ role }, setup] = await Promise.all([get("/access"), get("/phone")]);
    if (role !== "camera" && role !== "control") return html`<${CannotFilm} reason=${OLD_LINK} />`;
    if (!window.isSecureContext) return html`<${WarningAhead} httpsPort=${setup.https_port} />`;
  } catch (refusal) {
    return html`<${CannotFilm} reason=${refusal.message} />`;
  }
  return canEncode() ? html`<${Camera} />` : html`<${CannotFilm} reason=${OLD_BROWSER} />`;
}

// A page that comes back from the browser's cache has let its camera go.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
firstScreen().then((screen) => render(screen, document.body));
