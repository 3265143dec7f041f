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
  const [changed, setChanged] = useState(null);
  const stored = withChange(resource.value, changed);
  function onChange(answer) {
    setChanged(answer);
    resource.reload();
  }

  const opening = isReview && !moment && stored && openingMoment(stored.match);
  useEffect(() => opening && setMoment(opening), [Boolean(opening)]);
  const back = html`<${LinkButton} kind="plain back" icon="back" href="#matches">All matches<//>`;
  if (!stored || opening) return [back, html`<${Waiting} resource=${resource} />`];
  if (isHidden(live, stored.match)) return [back, html`<${Empty}>The score is hidden until this match is over.<//>`];

  const settings = { ...live.settings, hide_table: false };
  const state = { ...stored, role: live.role, board: live.board, settings, camera: { state: "none" } };
  return html`
    <${MatchScope} state=${state} path=${path} onChange=${onChange}>
      ${
        isReview
          ? html`<${Review} asked=${moment} onMoment=${setMoment} />`
          : [back, html`<${Overview} live=${live} onChange=${resource.reload} />`]
      }
    <//>`;
}

/** A change's answer holds the whole match, so the next tap acts on that even before the board is fetched again. */
function withChange(stored, answer) {
  const isNewer =
    stored && answer?.moment && answer.match.id === stored.match.id && answer.play.version > stored.play.version;
  if (!isNewer) return stored;
  const { version, undo, redo } = answer.play;
  return { ...stored, match: answer.match, calls: answer.calls, play: { ...stored.play, version, undo, redo } };
}

/** Open questions come first. */
const openingMoment = (match) =>
  match.questions.length > 0 ? momentOfQuestion(match, match.questions[0]) : momentsOf(match)[0];
