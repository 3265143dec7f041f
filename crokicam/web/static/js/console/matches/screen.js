// Stored matches: the list, or the one that the address names.

import { html } from "../../ui.js";
import { MatchList } from "./list.js";
import { StoredMatch } from "./stored-match.js";

export const MatchesScreen = ({ state, argument }) =>
  argument ? html`<${StoredMatch} live=${state} id=${argument} />` : html`<${MatchList} state=${state} />`;

export const ReviewScreen = ({ state, argument }) => html`<${StoredMatch} live=${state} id=${argument} isReview />`;
