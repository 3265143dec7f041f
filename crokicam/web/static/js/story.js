// What a match's state means, in the words that every page uses.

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

export function result(match) {
  if (match.status === "abandoned") return "Match abandoned";
  const score = finalScore(match);
  if (match.winner === null) return `Drawn, ${score.join("–")}`;
  if (match.ended === "conceded") {
    const loser = match.teams[1 - match.winner].players.length > 1 ? "the other side" : match.names[1 - match.winner];
    return `${match.names[match.winner]} won: ${loser} conceded`;
  }
  return `${match.names[match.winner]} won ${score[match.winner]}–${score[1 - match.winner]}`;
}

export function roundResult(match, round) {
  const name = `${viewOf(match).roundWord} ${roundNumber(match, round.id)}`;
  const [first, second] = round.awarded;
  const team = first === second ? null : Number(second > first);
  const count = viewOf(match).roundCount(round, team ?? 0);
  if (team === null) return { team, headline: `${name} tied`, count, detail: "" };
  return { team, headline: `${name} to ${match.names[team]}`, count, detail: `+${round.awarded[team]}` };
}

/** "Game 1 to Ann, 105–80." for the round that ended a game, and otherwise nothing. */
export function gameResult(match, round) {
  const game = match.games.find(({ number }) => number === round.game);
  if (!game?.complete || !round.counted) return "";
  const { number, winner, score } = game;
  if (winner === null) return `Game ${number} drawn, ${score.join("–")}.`;
  return `Game ${number} to ${match.names[winner]}, ${score[winner]}–${score[1 - winner]}.`;
}
