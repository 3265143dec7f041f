// Names, game and house rules. The board remembers them for next time.

import { request } from "../api.js";
import { h } from "../dom.js";
import { VIEWS } from "../games/views.js";
import { SIDES } from "../story.js";
import { coloursOf, recordColours, swatches } from "./colours.js";
import { nameFields, namesToSend } from "./names.js";
import { change, editing, hasCamera, load, session } from "./session.js";
import { toast } from "./toast.js";
import { card, choice, form, group, help, numberField, submit, waitingFor } from "./widgets.js";

const YES_OR_NO = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];
// Asked apart from the house rules.
const FIRST_SETTINGS = ["preset", "players"];

export function newMatchScreen() {
  const { match, settings } = session.state;
  const games = load("/games");
  const draft = { game: match.game, players: match.teams.map((team) => [...team.players]), colours: coloursOf(match) };
  const rulesByGame = { ...settings.rules, [match.game]: match.rules };
  let settling = Promise.resolve();

  // One setting may imply others, as a target does the number of rounds, and only the board knows which.
  const set = (key) => (value) => {
    const { game } = draft;
    settling = settling
      .then(() => request("POST", `/games/${game}/rules`, { rules: rulesByGame[game], changes: { [key]: value } }))
      .then(
        (rules) => (rulesByGame[game] = { ...rules, ...(key === "preset" && { players: rulesByGame[game].players }) }),
      )
      .catch((error) => toast(error.message, "bad"))
      .then(session.redraw);
  };

  async function start() {
    await settling;
    const rules = rulesByGame[draft.game];
    if (
      !(await change("POST", "/match", { game: draft.game, players: namesToSend(draft.players, rules.players), rules }))
    )
      return;
    if (!hasCamera(session.state) && swatches(draft)) await recordColours(draft.colours);
    location.hash = "play";
  }

  return (state) => {
    if (!games.value) return waitingFor(games);
    const { presets, settings: described } = games.value[draft.game];
    const rules = (rulesByGame[draft.game] ??= presets.casual);
    const controls = (wanted) =>
      described.filter(wanted).map((setting) => control(setting, rules[setting.key], set(setting.key)));
    const gameOptions = Object.entries(VIEWS).map(([value, { title }]) => ({ value, label: title }));
    const side = (team) =>
      group(
        team ? "Second side" : "First side (shoots first)",
        nameFields(draft.players, team, rules.players),
        !hasCamera(state) &&
          swatches(
            draft,
            draft.colours[team],
            editing((colour) => (draft.colours[team] = colour)),
          ),
      );
    return form(
      start,
      card(
        "New match",
        group(
          "Game",
          choice(
            gameOptions,
            draft.game,
            editing((game) => (draft.game = game)),
          ),
        ),
        controls(({ key }) => key === "players"),
        SIDES.map(side),
      ),
      card(
        "House rules",
        controls(({ key }) => key === "preset"),
        controls(({ disputed }) => disputed),
        h(
          "details",
          {},
          h("summary", {}, "Length of the game, and other rules"),
          controls(({ key, disputed }) => !disputed && !FIRST_SETTINGS.includes(key)),
        ),
      ),
      h(
        ".launch",
        {},
        state.match.status === "playing" &&
          state.match.rounds.length > 0 &&
          help("The match in progress will be abandoned."),
        submit("Start the match"),
      ),
    );
  };
}

function control({ label, help: note, type, choices, low, high }, value, onChange) {
  const options = type === "bool" ? YES_OR_NO : choices;
  const limits = { min: low, max: high, step: type === "int" ? 1 : "any" };
  return options?.length
    ? group(label, help(note), choice(options, value, onChange))
    : h(".group", {}, numberField(label, value, onChange, limits), help(note));
}
