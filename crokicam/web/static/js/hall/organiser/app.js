// The organiser's page.

import { BASE } from "../../api.js";
import { useRoute } from "../../console/route.js";
import { Icon } from "../../parts/icon.js";
import { Card } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { currentSitting, useHall } from "../parts/use-hall.js";
import { Frame } from "../phone/frame.js";
import { BoardsScreen } from "./boards.js";
import { Proposals } from "./changes.js";
import { EntrantsScreen } from "./entrants.js";
import { GamesScreen } from "./games.js";
import { ExportScreen, MenuScreen, PastScreen, ScreensScreen } from "./menu.js";
import { NowScreen } from "./now.js";
import { SettingsScreen, SetupScreen } from "./setup.js";
import { StandingsScreen } from "./standings.js";

// One with a `note` is listed under Menu. Each gets {state, tournament}.
const SCREENS = [
  { name: "now", label: "Now", icon: "board", Screen: NowScreen },
  { name: "standings", label: "Standings", icon: "cup", Screen: StandingsScreen },
  { name: "games", label: "Games", icon: "list", Screen: GamesScreen },
  { name: "entrants", label: "Entrants", icon: "people", Screen: EntrantsScreen },
  { name: "menu", label: "Menu", icon: "sliders", Screen: () => html`<${MenuScreen} screens=${SCREENS} />` },
  {
    name: "screens",
    label: "Screens and printing",
    icon: "screen",
    Screen: ScreensScreen,
    note: "The big screen, QR codes, cards and overlays",
  },
  {
    name: "boards",
    label: "Boards",
    icon: "camera",
    Screen: BoardsScreen,
    note: "Each table's link, and joining a camera",
  },
  {
    name: "settings",
    label: "Settings",
    icon: "sliders",
    Screen: SettingsScreen,
    note: "Boards, time limits, tie-breaks and later stages",
  },
  {
    name: "export",
    label: "Export",
    icon: "download",
    Screen: ExportScreen,
    note: "The results as a web page or a spreadsheet",
  },
  {
    name: "new",
    label: "New event",
    icon: "plus",
    Screen: SetupScreen,
    note: "Or draw this one afresh. This one is kept",
  },
  { name: "past", label: "Earlier events", icon: "undo", Screen: PastScreen, note: "Open one again" },
];

export function Page() {
  const { state, tournament, lost } = useHall();
  const route = useRoute();
  if (state && state.role !== "control") return html`<${Frame} title="crokicam hall"><${NotTheOrganiser} /><//>`;
  if (!tournament) {
    return html`<${Frame} title="New event" kind="new" lost=${lost}>${state?.revision === null && html`<${SetupScreen} />`}<//>`;
  }
  const screen = SCREENS.find(({ name }) => name === route.name) ?? SCREENS[0];
  return html`
    <${Proposals}>
      <${Frame} title=${tournament.settings.name} sitting=${!tournament.is_over && currentSitting(tournament).title}
        clock=${state.clock} lost=${lost} kind=${screen.name} nav=${html`<${Tabs} current=${screen} />`}>
        <${screen.Screen} key=${`${screen.name} ${tournament.id}`} state=${state} tournament=${tournament} />
      <//>
    <//>`;
}

function Tabs({ current }) {
  const lit = current.note ? "menu" : current.name;
  const tab = ({ name, label, icon }) => html`
    <a href="#${name}" aria-current=${name === lit ? "page" : null}><${Icon} name=${icon} /><span>${label}</span></a>`;
  return html`<nav aria-label="Screens">${SCREENS.filter(({ note }) => !note).map(tab)}</nav>`;
}

const NotTheOrganiser = () => html`
  <${Card} title="This page is the organiser's">
    <p>Open the organiser's link on the computer that runs the hall, or scan the code under Screens on the organiser's phone.</p>
    <a class="button" href="${BASE}/">Where do I play next?</a>
  <//>`;
