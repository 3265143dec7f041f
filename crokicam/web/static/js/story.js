// What a match's state means, in the words that every page uses.

import { viewOf } from "./games/views.js";

export const SIDES = [0, 1];

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isOver = (match) => match.status === "finished" || match.status === "abandoned";
export const shownRound = ({ match, play }) => match.rounds.find(({ id }) => id === play.round);
export const isUnderReview = ({ match, play }) => match.questions.some(({ round }) => round === play.round);

/** In tournament play nobody at the table may be told the score until the match is over. */
export const isSecret = ({ match, settings }) => settings.hide_table && !isOver(match);

/** Counted from 1 in each game. A round that has no play yet comes after the others. */
export function roundNumber(match, id) {
  const round = match.rounds.find((each) => each.id === id);
  const game = round?.game ?? currentGame(match);
  const inGame = match.rounds.filter((each) => each.game === game);
  return round ? inGame.indexOf(round) + 1 : inGame.length + 1;
}

const currentGame = (match) => match.rounds.at(-1)?.game ?? 1;
export const roundsOfThisGame = (match) => match.rounds.filter(({ game }) => game === currentGame(match));

/** "Game 2 · Round 3" */
export function stage({ match, play }) {
  if (match.status === "practice") return "Warm-up";
  if (isOver(match)) return match.status === "finished" ? "Final" : "Abandoned";
  const round = `${viewOf(match).roundWord} ${roundNumber(match, play.round)}`;
  return match.rules.best_of > 1 ? `Game ${currentGame(match)} · ${round}` : round;
}

export const finalScore = (match) => (match.games_won[0] + match.games_won[1] > 1 ? match.games_won : match.score);

export function result(match) {
  if (match.status === "abandoned") return "Match abandoned";
  const score = finalScore(match);
  if (match.winner === null) return `Drawn, ${score.join("–")}`;
  if (match.ended === "conceded") return `${match.names[match.winner]} won by concession`;
  return `${match.names[match.winner]} won ${score[match.winner]}–${score[1 - match.winner]}`;
}

export function roundResult(match, round) {
  const name = `${viewOf(match).roundWord} ${roundNumber(match, round.id)}`;
  const [first, second] = round.awarded;
  if (first === second) return { team: null, headline: `${name} tied`, detail: round.points.join("–") };
  const team = first > second ? 0 : 1;
  return { team, headline: `${name} to ${match.names[team]}`, detail: `+${round.awarded[team]}` };
}

/** What has just happened: [{kind: "cheer" | "foul" | "round" | "match", team, headline, detail}]. */
export function news(state, previous) {
  if (previous?.match.id !== state.match.id) return [];
  const known = settledCalls(previous.match);
  const isLatest = ({ shot, round }) => (shot ? shot === state.play.last?.id : !round || round === state.play.round);
  return [...settledCalls(state.match)]
    .filter(([key, item]) => !known.has(key) && isLatest(item))
    .map(([, item]) => item);
}

// A call that is in doubt is news only once it is settled.
function settledCalls(match) {
  const calls = new Map();
  for (const round of match.rounds) {
    const doubts = match.questions.filter((question) => question.round === round.id);
    for (const shot of round.shots) {
      if (doubts.some((question) => question.shot === shot.id && question.margin_mm == null)) continue;
      for (const item of viewOf(match).highlights(shot)) {
        calls.set(`${shot.id} ${item.kind} ${item.team}`, { detail: match.names[item.team], ...item, shot: shot.id });
      }
    }
    if (round.complete && !doubts.length && match.status !== "practice") {
      calls.set(`round ${round.id}`, { kind: "round", ...roundResult(match, round), round: round.id });
    }
  }
  if (match.status === "finished") calls.set("match", { kind: "match", team: match.winner, headline: result(match) });
  return calls;
}
