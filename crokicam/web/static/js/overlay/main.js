// The broadcast overlay's page. It must run in Chromium 103, which OBS 30 embeds.

import { address } from "../api.js";
import { html, render } from "../ui.js";
import { useOnAir } from "./on-air.js";
import { readOptions } from "./options.js";
import { Overlay, useBanners } from "./overlay.js";

const optionsIn = (state) => readOptions(location.search, state.settings.overlay);

function Page() {
  const [shown, onAir] = useBanners();
  const { live, aired, isStale } = useOnAir(
    (state) => optionsIn(state).delayS,
    (state, previous) => onAir(state, previous, optionsIn(state)),
  );
  if (!aired) return null;
  const options = optionsIn(live);
  // The switch, the look, the titles and the logo are not part of the match, so they do not wait for the video.
  const { hide_overlay: isOff, overlay: saved } = live.settings;
  const branding = {
    event: options.event ?? saved.event,
    stage: options.stage ?? saved.stage,
    logo: saved.logo && address("/overlay/logo", { version: saved.logo }),
  };
  return html`
    <${Overlay} state=${aired} options=${options} branding=${branding} shown=${shown} isHidden=${isOff || isStale} />`;
}

render(html`<${Page} />`, document.body);
