// The console's frame: the header, the alerts, the tabs, and whichever screen is showing.

import { Icon } from "../parts/icon.js";
import { Alert } from "../parts/layout.js";
import { useLiveState } from "../parts/use-live-state.js";
import { classes, html, useEffect } from "../ui.js";
import { announce } from "./announce.js";
import { LeavingSample, SampleBanner } from "./app/sample.js";
import { AppScope, useAppScope } from "./app/use-app.js";
import { cameraAlerts, cameraWords } from "./camera/status.js";
import { MatchScope } from "./match-scope.js";
import { Tabs } from "./menu.js";
import { useRoute } from "./route.js";
import { screensOpenTo } from "./screens.js";
import { hasCamera, isInControl } from "./state.js";
import { Toasts } from "./toast.js";
import { withoutCommands } from "./wording.js";

export function App() {
  const { state, lost } = useLiveState({ onSnapshot: announce });
  const route = useRoute();
  useEffect(() => {
    document.title = state?.board ? `${state.board} · crokicam` : "crokicam";
  }, [state?.board]);
  const appScope = useAppScope(state, lost);
  const { app } = appScope;
  if (!state || (isInControl(state) && !app)) {
    return html`<div class="alerts" role="alert"><${Alert} text=${lost} /></div>`;
  }

  const screens = screensOpenTo(state);
  const wanted = route.name || (app?.asks_way && "start");
  const screen = screens.find(({ name }) => name === wanted) ?? screens[0];
  const Screen = screen.keeps && app?.is_sample ? LeavingSample : screen.Screen;
  const hasFrame = screen.name !== "start";
  return html`
    <${AppScope.Provider} value=${appScope}>
      <${MatchScope} state=${state} path="/match" isLive>
        ${hasFrame && html`<${Header} state=${state} hasStage=${screen.name === "play"} />`}
        ${hasFrame && html`<${Tabs} tabs=${screens.filter(({ isTab }) => isTab)} lit=${screen.isTab ? screen.name : (screen.under ?? "menu")} />`}
        <${Alerts} state=${state} lost=${lost} screen=${screen} />
        <main key=${`${screen.name}/${route.argument}`} class=${classes(screen.name, lost && "lost")}>
          <${Screen} state=${state} argument=${route.argument} />
        </main>
      <//>
    <//>
    <${Toasts} />`;
}

/** The stage is of the match on the board, so only its screen shows it. */
function Header({ state, hasStage }) {
  const camera = cameraWords(state.camera);
  return html`
    <header>
      <h1 class="name">${state.board || "crokicam"}</h1>
      <p class="stage">${hasStage && state.scoreboard.stage}</p>
      ${
        hasCamera(state) &&
        html`
          <a class="watching ${camera.isWell ? "good" : "bad"}" href=${isInControl(state) ? "#camera" : null}>
            <${Icon} name="camera" />${camera.short}
          </a>`
      }
    </header>`;
}

function Alerts({ state, lost, screen }) {
  const aboutCamera = !lost && screen.name === "play" ? cameraAlerts(state) : [];
  const alert = (text) => html`<${Alert} text=${text && withoutCommands(text)} />`;
  const watching = "You are watching. To make changes, scan the board's QR code.";
  return html`
    <div class="alerts" role="alert">
      ${[lost, state.notice].map(alert)}
      ${screen.name !== "start" && html`<${SampleBanner} state=${state} />`}
      ${aboutCamera.map(alert)}
      <${Alert} text=${!isInControl(state) && watching} icon="lock" />
    </div>`;
}
