// What the caller says. Results come from the named events, so a doubt is never spoken before it is settled.

import { VIEWS } from "../../games/views.js";
import { newIn } from "../../overlay/on-air.js";
import { callText } from "../../parts/call.js";
import { eventWords, isSecret } from "../../story.js";

const STREAK_WORTH_SAYING = 3;

/** "12 to 5", the winner's first, or "4 all". */
function spoken(pair, first = pair[0] >= pair[1] ? 0 : 1) {
  return pair[0] === pair[1] ? `${pair[0]} all` : `${pair[first]} to ${pair[1 - first]}`;
}

function standing({ match }) {
  const [first, second] = match.score;
  return first === second
    ? `${spoken(match.score)}.`
    : `${match.names[first > second ? 0 : 1]} leads, ${spoken(match.score)}.`;
}

function resultInWords(event, state) {
  const words = eventWords(state.match, event);
  const isFinal = event.name.startsWith("match_");
  if (!words || (isSecret(state) && !isFinal)) return "";
  // A round may be known only by its winner, and a match that is conceded is not won by its score.
  const hasCount = event.points?.some(Boolean) && !(isFinal && state.match.ended === "conceded");
  const count = hasCount ? `, ${spoken(event.points, event.team ?? 0)}` : "";
  return `${event.corrected ? "Correction. " : ""}${words}${count}.`;
}

function matchInWords(state, previous) {
  const news = newIn("events", state, previous);
  const hasRoundEnded = news.at(-1)?.name.startsWith("round_");
  const asked = pressingQuestions(previous);
  const mustAsk = pressingQuestions(state).some((id) => !asked.includes(id));
  const calls = newIn("banners", state, previous).filter(({ shot }) => shot != null);
  return [
    ...calls.map((call) => `${callText(call)}.`),
    ...news.map((event) => resultInWords(event, state)),
    hasRoundEnded && !isSecret(state) && standing(state),
    mustAsk && "Please check the phone.",
  ];
}

/** A disc that lies close to a line matters only if it is still there when the round ends. */
function pressingQuestions({ match, play }) {
  const questions = match.status === "practice" ? [] : match.questions;
  return questions
    .filter(({ margin_mm, round }) => margin_mm === null || round !== play.round || !play.open)
    .map(({ id }) => id);
}

function practiceInWords(now, before) {
  const { drill, target, attempts } = now;
  const isSame = before?.id === now.id;
  const last = attempts.at(-1);
  const hasShot = isSame && last && last.id > (before.attempts.at(-1)?.id ?? 0);
  return [
    hasShot && shotInWords(now, last),
    hasShot && now.complete && (drill.size ? `${now.score} out of ${drill.size}.` : `Cleared in ${now.score} strokes.`),
    hasShot && now.is_personal_best && "A personal best!",
    isSame && now.message !== before.message && now.message,
    target && (!isSame || target.words !== before.target.words) && `Next target: ${target.words}.`,
    isSame && target?.placed && !before.target.placed && "Ready.",
  ];
}

function shotInWords({ drill, target, streak, coins_left, complete }, { score, unsure }) {
  if (unsure) return "Not sure of that one.";
  if (!drill.size) return score > 0 && !complete && `${coins_left} left.`;
  if (!score) return "Missed.";
  if (streak >= STREAK_WORTH_SAYING) return `${streak} in a row!`;
  return VIEWS[drill.game].drillCheer?.(target) ?? "Made!";
}

/** The lines to speak for a new snapshot. The first of a connection has no `previous`, and its news may be old. */
export function callsFor(state, previous) {
  if (!previous) return [];
  const lines = state.practice ? practiceInWords(state.practice, previous.practice) : matchInWords(state, previous);
  return lines.filter(Boolean);
}
