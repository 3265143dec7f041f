// Every screen of the console. The first is the one that it opens on.
//
// `Screen` gets {state, argument}: the live state, and what follows "#name/" in the address.
// A screen with `isTab` is in the tab bar, which has room for five. One with a `note` is listed under Menu.
// Any other is reached by links, and `under` names the tab that stays lit.
// One that `keeps` something ends the sample first, whose own board is thrown away.

import { html } from "../ui.js";
import { DataScreen } from "./app/data.js";
import { PhonesCard } from "./app/phones.js";
import { PicturesScreen, StartScreen } from "./app/start.js";
import { StopButton } from "./app/stopping.js";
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
import { EveningScreen } from "./upload/evening.js";
import { UploadScreen } from "./upload/screen.js";

const MenuScreen = ({ state }) => html`<${Menu} screens=${screensOpenTo(state)} /><${StopButton} />`;

const SCREENS = [
  { name: "play", label: "Play", icon: "board", Screen: PlayScreen, isTab: true },
  {
    name: "new",
    label: "New match",
    icon: "plus",
    Screen: NewMatchScreen,
    isTab: true,
    needsControl: true,
    keeps: true,
  },
  { name: "matches", label: "Matches", icon: "list", Screen: MatchesScreen, isTab: true },
  { name: "review", Screen: ReviewScreen, under: "matches" },
  { name: "evening", Screen: EveningScreen, under: "matches", needsControl: true, keeps: true },
  { name: "upload", Screen: UploadScreen, under: "matches", needsControl: true, keeps: true },
  { name: "report", Screen: ReportScreen, under: "matches" },
  { name: "players", label: "Players", icon: "people", Screen: PlayersScreen, isTab: true, keeps: true },
  { name: "practice", Screen: PracticeScreen, under: "players", needsControl: true, keeps: true },
  { name: "menu", label: "Menu", icon: "sliders", Screen: MenuScreen, isTab: true, needsControl: true },
  {
    name: "camera",
    label: "Camera",
    note: "Choose it, aim it, and check that it sees the board",
    icon: "camera",
    Screen: CameraScreen,
    needsControl: true,
  },
  {
    name: "phones",
    label: "Add a phone",
    note: "To see the score and correct a call from your seat",
    icon: "plus",
    Screen: PhonesCard,
    needsControl: true,
  },
  {
    name: "share",
    keeps: true,
    label: "Screens",
    note: "A TV at the table, and the overlay for a stream",
    icon: "screen",
    Screen: ShareScreen,
    needsControl: true,
  },
  {
    name: "club",
    label: "Club night",
    note: "Run one or a tournament, or join this board to one",
    icon: "cup",
    Screen: HallScreen,
    needsControl: true,
    keeps: true,
  },
  {
    name: "data",
    label: "Backups",
    note: "Save or restore your matches, and see where they are kept",
    icon: "download",
    Screen: DataScreen,
    needsControl: true,
    keeps: true,
  },
  {
    name: "start",
    label: "Way of scoring",
    note: "With a camera, from a photo or video, or by hand",
    icon: "swap",
    Screen: StartScreen,
    needsControl: true,
  },
  { name: "pictures", Screen: PicturesScreen, needsControl: true },
];

/** With no link, only the live score can be read. */
export function screensOpenTo(state) {
  if (state.role === "public") return SCREENS.slice(0, 1);
  return SCREENS.filter(({ needsControl }) => isInControl(state) || !needsControl);
}
