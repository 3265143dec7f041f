// Every screen of the console. The first is the one that it opens on.
//
// `Screen` gets {state, argument}: the live state, and what follows "#name/" in the address.
// A screen with `isTab` is in the tab bar, which has room for five. One with a `note` is listed under Menu.
// Any other is reached by links, and `under` names the tab that stays lit.

import { html } from "../ui.js";
import { CameraScreen } from "./camera/screen.js";
import { HallScreen } from "./hall/screen.js";
import { MatchesScreen, ReviewScreen } from "./matches/screen.js";
import { Menu } from "./menu.js";
import { NewMatchScreen } from "./new-match/screen.js";
import { PlayScreen } from "./play/screen.js";
import { PlayersScreen } from "./players/screen.js";
import { PracticeScreen } from "./practice/screen.js";
import { ReportScreen } from "./report/screen.js";
import { ShareScreen } from "./share/screen.js";
import { isInControl } from "./state.js";
import { UploadScreen } from "./upload/screen.js";

const MenuScreen = ({ state }) => html`<${Menu} screens=${screensOpenTo(state).filter(({ note }) => note)} />`;

const SCREENS = [
  { name: "play", label: "Play", icon: "board", Screen: PlayScreen, isTab: true },
  { name: "new", label: "New match", icon: "plus", Screen: NewMatchScreen, isTab: true, needsControl: true },
  { name: "matches", label: "Matches", icon: "list", Screen: MatchesScreen, isTab: true },
  { name: "review", Screen: ReviewScreen, under: "matches" },
  { name: "upload", Screen: UploadScreen, under: "matches", needsControl: true },
  { name: "report", Screen: ReportScreen, under: "matches" },
  { name: "players", label: "Players", icon: "people", Screen: PlayersScreen, isTab: true },
  { name: "practice", Screen: PracticeScreen, under: "players", needsControl: true },
  { name: "menu", label: "Menu", icon: "sliders", Screen: MenuScreen, isTab: true, needsControl: true },
  {
    name: "camera",
    label: "Camera",
    note: "Aim it, and check that it has found the board",
    icon: "camera",
    Screen: CameraScreen,
    needsControl: true,
  },
  {
    name: "share",
    label: "Screens",
    note: "More phones, a TV at the table, and the overlay for a stream",
    icon: "screen",
    Screen: ShareScreen,
    needsControl: true,
  },
  {
    name: "hall",
    label: "Hall",
    note: "Join this board to a club night or tournament",
    icon: "cup",
    Screen: HallScreen,
    needsControl: true,
  },
];

export const screensOpenTo = (state) => SCREENS.filter(({ needsControl }) => isInControl(state) || !needsControl);
