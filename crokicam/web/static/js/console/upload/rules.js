// The rules that a recording is scored under.

import { VIEWS } from "../../games/views.js";
import { Choice } from "../../parts/buttons.js";
import { Group } from "../../parts/layout.js";
import { counted } from "../../parts/words.js";
import { html } from "../../ui.js";
import { HouseRules } from "../new-match/draft-fields.js";
import { useMatchDraft } from "../new-match/use-match-draft.js";

const FORMS = [
  { value: 2, label: "Singles" },
  { value: 4, label: "Doubles" },
];

/** Starts from `rules`, or with null from the casual ones. A video need not be of what was last played on the board. */
export const useRulesDraft = ({ match, settings }, { game, rules }) =>
  useMatchDraft({ match: { ...match, rules: null }, settings: { ...settings, rules: {} } }, { game, rules });

export const RulesFields = ({ draft }) => html`
  <${Group} label="Players">
    <${Choice} options=${FORMS} value=${draft.rules.players} onChange=${(count) => draft.setRule("players", count)} />
  <//>
  <${HouseRules} draft=${draft} />`;

/** As in "tournament singles, 4 rounds". A game's limit on its rounds is named for its word for a round. */
export function rulesInWords(game, rules) {
  const word = VIEWS[game].roundWord.toLowerCase();
  const rounds = rules[`${word}s`];
  return [
    `${rules.preset} ${rules.players === 4 ? "doubles" : "singles"}`,
    rules.target && `to ${rules.target}`,
    rounds && counted(rounds, word),
    rules.best_of > 1 && `best of ${rules.best_of}`,
  ]
    .filter(Boolean)
    .join(", ");
}
