// What is needed now and then during a match.

import { address } from "../api.js";
import { h } from "../dom.js";
import { controlsOf } from "../games/controls.js";
import { viewOf } from "../games/views.js";
import { SIDES } from "../story.js";
import { coloursOf, recordColours, swatches } from "./colours.js";
import { nameFields, namesToSend } from "./names.js";
import { editing, hasCamera, record, session } from "./session.js";
import { closeSheet, openSheet, recording } from "./sheet.js";
import { sideButtons } from "./shot-sheet.js";
import { areSoundsOn, setSounds } from "./sounds.js";
import { button, form, group, linkButton, row, submit, toggle } from "./widgets.js";

export const openMatchMenu = () =>
  openSheet((state) => {
    const { match } = state;
    const item = (label, name, onclick) => button(label, onclick, { icon: name, kind: "item" });
    const isPlaying = match.status === "playing";
    return {
      title: "This match",
      body: [
        toggle("Sounds on this phone", "For a foul, a 20 or the queen", areSoundsOn(), editing(setSounds)),
        h(
          ".items",
          {},
          item("Change names", "pencil", openNames),
          isPlaying && controlsOf(match).MENU?.map(({ label, icon, open }) => item(label, icon, open)),
          isPlaying &&
            item(`Enter a ${viewOf(match).roundWord.toLowerCase()} by hand`, "list", () =>
              controlsOf(match).openRound(),
            ),
          isPlaying && item("End the match early", "cup", openEnding),
          hasCamera(state) &&
            linkButton("Save this for a bug report", address("/camera/bug-report.zip"), {
              icon: "download",
              kind: "item",
              download: true,
            }),
        ),
      ],
    };
  });

function openNames() {
  const { match } = session.state;
  const players = match.teams.map((team) => [...team.players]);
  const colours = [null, null];

  async function save() {
    if (!(await record({ type: "names", players: namesToSend(players, match.rules.players) }))) return;
    await recordColours(colours);
    closeSheet();
  }

  const side = (state, team) =>
    group(
      state.play.names[team],
      nameFields(players, team, match.rules.players),
      !hasCamera(state) &&
        swatches(
          match,
          colours[team] ?? coloursOf(match)[team],
          editing((colour) => (colours[team] = colour)),
        ),
    );
  const swap = () =>
    button(
      "Swap the names",
      editing(() => players.reverse()),
    );
  openSheet((state) => ({
    title: "Names",
    body: form(
      save,
      SIDES.map((team) => side(state, team)),
      swap(),
      submit("Save"),
    ),
  }));
}

const openEnding = () =>
  openSheet((state) => ({
    title: "End the match early",
    body: [
      group(
        "Conceded by",
        sideButtons(state, (team) => recording({ type: "end_match", reason: "conceded", team })),
      ),
      group("Time is up", row(button("The score stands", recording({ type: "end_match", reason: "time_up" })))),
      group(
        "No result",
        row(button("Abandon the match", recording({ type: "end_match", reason: "abandoned" }), { kind: "danger" })),
      ),
    ],
  }));
