// The organiser's page.

import { BASE } from "../../api.js";
import { MatchScope } from "../../console/match-scope.js";
import { Tabs } from "../../console/menu.js";
import { PlayersScreen } from "../../console/players/screen.js";
import { useRoute } from "../../console/route.js";
import { Card } from "../../parts/layout.js";
import { html } from "../../ui.js";
import { currentSitting, useHall } from "../parts/use-hall.js";
import { Frame } from "../phone/frame.js";
import { BoardsScreen } from "./boards.js";
import { Proposals } from "./changes.js";
import { EntrantsScreen } from "./entrants.js";
import { GamesScreen } from "./games.js";
import { ExportScreen, MenuScreen, ScreensScreen } from "./menu.js";
import { NowScreen } from "./now.js";
import { PastScreen } from "./past.js";
import { SeasonsScreen } from "./seasons.js";
import { SettingsScreen } from "./settings.js";
import { SetupScreen } from "./setup.js";
import { StandingsScreen } from "./standings.js";

// One with a `note` is listed under Menu. Each gets {state, tournament, argument}.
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
  {
    name: "seasons",
    label: "Seasons",
    icon: "cup",
    Screen: SeasonsScreen,
    note: "The season's table, and the club's site",
  },
  {
    name: "players",
    label: "Players",
    icon: "people",
    Screen: ClubPlayers,
    note: "Ratings, each one's page, and merging names",
  },
  {
    name: "past",
    label: "Earlier events",
    icon: "undo",
    Screen: PastScreen,
    note: "Look at one, correct it or export it",
  },
];

export function Page() {
  const { state, tournament, lost } = useHall();
  const route = useRoute();
  if (state && state.role !== "control") return html`<${Frame} title="crokicam hall"><${NotTheOrganiser} /><//>`;
  if (!tournament) {
    return html`<${Frame} title="New event" kind="new" lost=${lost}>${state?.revision === null && html`<${SetupScreen} />`}<//>`;
  }
  const screen = SCREENS.find(({ name }) => name === route.name) ?? SCREENS[0];
  const tabs = html`<${Tabs} tabs=${SCREENS.filter(({ note }) => !note)} lit=${screen.note ? "menu" : screen.name} />`;
  return html`
    <${Proposals}>
      <${Frame} title=${tournament.settings.name} sitting=${!tournament.is_over && currentSitting(tournament).title}
        clock=${state.clock} lost=${lost} kind=${screen.name} nav=${tabs}>
        <${screen.Screen} key=${`${screen.name} ${tournament.id}`} state=${state} tournament=${tournament} argument=${route.argument} />
      <//>
    <//>`;
}

/** A board's own screens of players. They follow its match, and here the event takes the match's part. */
function ClubPlayers({ state, tournament, argument }) {
  const asOnABoard = {
    role: state.role,
    game: tournament.settings.game,
    match: tournament,
    play: { version: state.revision },
  };
  return html`<${MatchScope} state=${asOnABoard}><${PlayersScreen} state=${asOnABoard} argument=${argument} /><//>`;
}

const NotTheOrganiser = () => html`
  <${Card} title="This page is the organiser's">
    <p>Open the organiser's link on the computer that runs the hall, or scan the code under Screens on the organiser's phone.</p>
    <a class="button" href="${BASE}/">Where do I play next?</a>
  <//>`;
