// What a match's state means, in the words that every page uses.

import { RESULT_WORDS } from "./from-server.js";
import { viewOf } from "./games/views.js";

export const SIDES = [0, 1];

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "1:35", or "1:01:35". */
export function clock(timeS) {
  const seconds = Math.floor(timeS);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const twoDigits = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)}`;
}

export const isOver = (match) => match.status === "finished" || match.status === "abandoned";
export const shownRound = ({ match, play }) => match.rounds.find(({ id }) => id === play.round);

/** In tournament play nobody at the table may be told the score until the match is over. */
export const isSecret = ({ match, settings }) => settings.hide_table && !isOver(match);

/** Counted from 1 in each game. A round that has no play yet comes after the others, or starts the next game. */
export function roundNumber(match, id) {
  const round = match.rounds.find((each) => each.id === id);
  if (round) return round.number;
  return match.games.at(-1)?.complete ? 1 : (match.rounds.at(-1)?.number ?? 0) + 1;
}

const currentGame = (match) => match.rounds.at(-1)?.game ?? 1;
export const roundsOfThisGame = (match) => match.rounds.filter(({ game }) => game === currentGame(match));

export const finalScore = (match) => (match.games_won[0] + match.games_won[1] > 1 ? match.games_won : match.score);

/** Words a result by its event's name, as the banners do. `facts` are the {round, game, side} that it names. */
export const resultWords = (name, facts) => RESULT_WORDS[name].replace(/\{(\w+)\}/g, (_, key) => facts[key]);

/** Words an event that announces a result. Any other gives nothing. */
export const eventWords = (match, event) =>
  event.name in RESULT_WORDS &&
  resultWords(event.name, { ...event, round: `${viewOf(match).roundWord} ${event.round_number}` });

/** "105–80", with the winner's first. */
const winnerFirst = (score, winner) => (winner ? [score[1], score[0]] : score).join("–");

/** "Ann won", or "Drawn". */
export const verdict = ({ winner, names }) =>
  resultWords(winner === null ? "match_drawn" : "match_won", { side: names[winner] });

export function result(match) {
  const { winner } = match;
  if (match.status === "abandoned") return "Match abandoned";
  if (match.ended !== "conceded") {
    return `${verdict(match)}${winner === null ? "," : ""} ${winnerFirst(finalScore(match), winner)}`;
  }
  const loser = match.teams[1 - winner].players.length > 1 ? "the other side" : match.names[1 - winner];
  return `${verdict(match)}: ${loser} conceded`;
}

export function roundResult(match, round) {
  const { winner, awarded, number } = round;
  const facts = { round: `${viewOf(match).roundWord} ${number}`, side: match.names[winner] };
  return {
    headline: resultWords(winner === null ? "round_tied" : "round_won", facts),
    count: viewOf(match).roundCount(round, winner ?? 0),
    detail: winner === null ? "" : `+${awarded[winner]}`,
  };
}

/** "Game 1 to Ann, 105–80." for the round that ended a game, and otherwise nothing. */
export function gameResult(match, round) {
  const game = match.games.find(({ number }) => number === round.game);
  if (!game?.complete || !round.counted) return "";
  const { number, winner, score } = game;
  const headline = resultWords(winner === null ? "game_drawn" : "game_won", { game: number, side: match.names[winner] });
  return `${headline}, ${winnerFirst(score, winner)}.`;
}
