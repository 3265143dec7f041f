import { viewOf } from "../../games/views.js";
import { dotted } from "../../parts/words.js";
import { isOver, result } from "../../story.js";

const startedAt = ({ started }) => new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** The game, the board and the time, between dots. */
export const particulars = (match) => dotted(viewOf(match)?.title, match.board, startedAt(match));

/** In tournament play the score of the match on the board is kept from the table until it is over. */
export const isHidden = (live, match) => live.settings.hide_table && match.id === live.match.id && !isOver(match);

/** "40–25", or after a game has been won "1–0 in games". */
export const standing = ({ score, games_won: games }) =>
  games.some(Boolean) ? `${games.join("–")} in games` : score.join("–");

/** "Ann won 100–85", or how it stands. */
export const outcome = (match) => (isOver(match) ? result(match) : `Unfinished, ${standing(match)}`);
