// A match that is being set up: its game, players, colours and rules.

import { request } from "../../api.js";
import { useResource } from "../../parts/use-resource.js";
import { useReducer, useRef, useState } from "../../ui.js";
import { coloursOf } from "../corrections/colours.js";
import { namesToSend } from "./name-fields.js";

/**
 * Starts from the match on the board and what the board remembers, or from `earlier`: {game, players, rules}.
 * `games.value` is null until the rules are known.
 */
export function useMatchDraft({ match, settings }, earlier = null) {
  const games = useResource("/games");
  const [game, setGame] = useState(earlier?.game ?? match.game);
  const [players, setPlayers] = useState(() => earlier?.players ?? rememberedPlayers(match, settings));
  const [pickedColours, setColours] = useState(null);
  const remembered = {
    ...settings.rules,
    [match.game]: match.rules,
    ...(earlier && { [earlier.game]: earlier.rules }),
  };
  const houseRules = useHouseRules(game, remembered, games.value);
  const colours = pickedColours ?? coloursKept(match, players);

  /** Resolves to {game, players, rules} once the board has checked every rule, or to null if it refused one. */
  async function finished() {
    const rules = await houseRules.settled();
    return rules && { game, players: namesToSend(players, rules.players), rules };
  }

  return { games, game, setGame, players, setPlayers, colours, pickedColours, setColours, ...houseRules, finished };
}

/** The same players keep their colours, on either side. Others have none until they pick, or are asked. */
function coloursKept(match, players) {
  const [last, next] = [match.teams.map((team) => team.players), namesToSend(players, 4)].map((sides) =>
    sides.map((names) => names.join("\n")),
  );
  const [first, second] = coloursOf(match);
  if (!last.some(Boolean)) return [null, null];
  if (last[0] === next[0] && last[1] === next[1]) return [first, second];
  return last[0] === next[1] && last[1] === next[0] ? [second, first] : [null, null];
}

function rememberedPlayers(match, settings) {
  const players = match.teams.map((team) => team.players);
  return match.status === "practice" && players.flat().length === 0 ? settings.players : players;
}

/**
 * One setting may imply others, as a target does the number of rounds, and only the board knows which. So each change
 * is sent to it, in order. Changes that it refuses stay on show, with its reason, and are sent again with the next.
 */
function useHouseRules(game, remembered, games) {
  const byGame = useRef({});
  const queue = useRef(Promise.resolve());
  const [, redraw] = useReducer((count) => count + 1, 0);
  if (!games) return {};
  byGame.current[game] ??= { accepted: remembered[game] ?? games[game].presets.casual, refused: {}, refusal: "" };
  const draft = byGame.current[game];

  async function check(key, value) {
    // A preset replaces every setting but the number of players.
    const changes = key === "preset" ? { preset: value } : { ...draft.refused, [key]: value };
    try {
      const rules = await request("POST", `/games/${game}/rules`, { rules: draft.accepted, changes });
      const kept = key === "preset" ? { players: draft.accepted.players } : {};
      Object.assign(draft, { accepted: { ...rules, ...kept }, refused: {}, refusal: "" });
    } catch (error) {
      Object.assign(draft, { refused: changes, refusal: error.message });
    }
    redraw();
  }

  return {
    rules: { ...draft.accepted, ...draft.refused },
    refusal: draft.refusal,
    setRule(key, value) {
      queue.current = queue.current.then(() => check(key, value));
    },
    settled: () => queue.current.then(() => (draft.refusal ? null : draft.accepted)),
  };
}
