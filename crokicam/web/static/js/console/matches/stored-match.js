// One stored match, to read and to correct: its score card, or its review.

import { LinkButton } from "../../parts/buttons.js";
import { Empty, Waiting } from "../../parts/layout.js";
import { useResource } from "../../parts/use-resource.js";
import { html, useEffect, useState } from "../../ui.js";
import { MatchScope } from "../match-scope.js";
import { momentOfQuestion, momentQuery, momentsOf } from "../review/moments.js";
import { Review } from "../review/review.js";
import { Overview } from "./overview.js";
import { isHidden } from "./words.js";

export function StoredMatch({ live, id, isReview }) {
  const path = `/matches/${encodeURIComponent(id)}`;
  const [moment, setMoment] = useState(null);
  const query = new URLSearchParams(moment ? momentQuery(moment) : {});
  // The match on the board changes by itself too.
  const resource = useResource(`${path}/moment?${query}`, live.match.id === id ? live.play.version : null);
  const stored = resource.value;

  const opening = isReview && !moment && stored && openingMoment(stored.match);
  useEffect(() => opening && setMoment(opening), [Boolean(opening)]);
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches">All matches<//>`;
  if (!stored || opening) return [back, html`<${Waiting} resource=${resource} />`];
  if (isHidden(live, stored.match)) return [back, html`<${Empty}>The score is hidden until this match is over.<//>`];

  const settings = { ...live.settings, hide_table: false };
  const state = { ...stored, role: live.role, board: live.board, settings, camera: { state: "none" } };
  return html`
    <${MatchScope} state=${state} path=${path} onChange=${resource.reload}>
      ${
        isReview
          ? html`<${Review} asked=${moment} onMoment=${setMoment} />`
          : [back, html`<${Overview} onChange=${resource.reload} />`]
      }
    <//>`;
}

/** Open questions come first. */
const openingMoment = (match) =>
  match.questions.length > 0 ? momentOfQuestion(match, match.questions[0]) : momentsOf(match)[0];
