import { address } from "../../api.js";
import { viewOf } from "../../games/views.js";
import { Button, LinkButton } from "../../parts/buttons.js";
import { Field } from "../../parts/fields.js";
import { Icon } from "../../parts/icon.js";
import { Card, Empty, Picture, Waiting } from "../../parts/layout.js";
import { Chip } from "../../parts/looks.js";
import { useResource } from "../../parts/use-resource.js";
import { counted } from "../../parts/words.js";
import { finalScore, SIDES } from "../../story.js";
import { classes, html, useLayoutEffect, useState } from "../../ui.js";
import { isInControl } from "../state.js";
import { UploadLines } from "../upload/progress.js";
import { useUploads } from "../upload/use-uploads.js";
import { isHidden, particulars } from "./words.js";

const PAGE = 20;
const LONGEST_SEARCH = 100;
const STATUS_NOTES = { playing: "Unfinished", abandoned: "Abandoned" };

export const MatchList = ({ state }) =>
  isInControl(state) ? html`<${ListWithUploads} state=${state} />` : html`<${Matches} state=${state} />`;

function ListWithUploads({ state }) {
  const uploads = useUploads().value?.uploads ?? [];
  const scored = uploads.filter(({ stage }) => stage === "done").length;
  return html`
    <${LinkButton} kind="item" icon="upload" href="#upload">Score a video<//>
    ${scored < uploads.length && html`<${Card} title="Videos"><${UploadLines} uploads=${uploads} /><//>`}
    <${Matches} state=${state} revision=${scored} />`;
}

// Opening a match notes the list as it was, so that coming back finds it in the same place.
let place = null;

function Matches({ state, revision }) {
  const [before] = useState(place);
  const [search, setSearch] = useState(before?.search ?? "");
  const [pageCount, setPageCount] = useState(before?.pageCount ?? 1);
  const [pages] = useState(before?.pages ?? new Map());
  useLayoutEffect(() => {
    place = null;
    if (before) scrollTo(0, before.scrollY);
  }, []);

  function searchFor(text) {
    setSearch(text);
    setPageCount(1);
  }
  function notePlace({ target }) {
    if (target.closest("a")) place = { search, pageCount, pages, scrollY };
  }
  const page = (_, index) => html`
    <${Page} key=${index} state=${state} search=${search.trim()} offset=${index * PAGE} revision=${revision} pages=${pages}
      onMore=${index === pageCount - 1 && (() => setPageCount(pageCount + 1))} />`;
  return html`
    <${Card} title="Matches">
      <${Field} label="Search by player, board or game" type="search" maxlength=${LONGEST_SEARCH} value=${search}
        onInput=${searchFor} />
      <div class="pages" onClick=${notePlace}>${Array.from({ length: pageCount }, page)}</div>
    <//>`;
}

/** One page of matches. It starts with what `pages` remembers, and `onMore` asks for the next. */
function Page({ state, search, offset, revision, pages, onMore }) {
  const path = `/matches?${new URLSearchParams({ q: search, limit: PAGE, offset, set_aside: true })}`;
  const page = useResource(path, revision);
  const matches = page.value ?? pages.get(offset);
  pages.set(offset, matches);
  if (!matches) return html`<${Waiting} resource=${page} />`;
  if (offset + matches.length === 0) {
    return html`<${Empty}>${search ? "No match has that in it." : "No matches yet. Each is kept from its first shot."}<//>`;
  }
  const summary = (match) => html`
    <${Summary} key=${match.id} match=${match} isHidden=${isHidden(state, match)} hasPictures=${state.role !== "public"} />`;
  return html`
    <ol class="lines">${matches.map(summary)}</ol>
    ${onMore && matches.length === PAGE && html`<${Button} onClick=${onMore}>Show older<//>`}`;
}

function Summary({ match, isHidden, hasPictures }) {
  if (match.status === "damaged" || match.status === "practice") return html`<${Unscored} match=${match} />`;
  const picture =
    hasPictures && match.picture != null && address(`/matches/${match.id}/rounds/${match.picture}/picture.jpg`);
  return html`<li><${MatchLine} ...${{ match, picture, isHidden }} note=${particulars(match)} /></li>`;
}

/** A link to a match, with its sides and score. `picture` is an address, if it has one. */
export function MatchLine({ match, picture, note, isHidden }) {
  const doubts = match.open_questions;
  const side = (team) => html`
    <span class=${classes("with-chip", match.winner === team && "winner")}>
      <${Chip} look=${viewOf(match).lookOf(match, team)} />
      <span class="name">${match.names[team]}</span>
      ${match.winner === team && html`<${Icon} name="cup" />`}
      <b>${isHidden ? "–" : finalScore(match)[team]}</b>
    </span>`;
  return html`
    <a class="line summary" href="#matches/${match.id}">
      <span class="snapshot">
        ${picture ? html`<${Picture} src=${picture} alt="" loading="lazy" />` : html`<${Icon} name="board" />`}
      </span>
      <span class="what">
        ${SIDES.map(side)}
        <small>${note}</small>
        <small>${match.ended === "conceded" ? "Conceded" : STATUS_NOTES[match.status]}</small>
        ${doubts > 0 && html`<small class="doubt">${counted(doubts, "call")} to settle</small>`}
      </span>
      <${Icon} name="next" />
    </a>`;
}

/** A match that was called practice opens, to be brought back. A damaged one is only named. */
function Unscored({ match }) {
  const note = match.error ? html`<small class="bad">${match.error}</small>` : html`<small>Called practice</small>`;
  const what = html`
    <span class="what quiet"><span class="name">${match.names.join(" v ")}</span><small>${particulars(match)}</small>${note}</span>`;
  return match.error
    ? html`<li><div class="line">${what}</div></li>`
    : html`<li><a class="line" href="#matches/${match.id}">${what}<${Icon} name="next" /></a></li>`;
}
