// What a report says. The screen and the picture both draw it.

import { viewOf } from "../../games/views.js";
import { isOver, result, verdict } from "../../story.js";
import { written } from "../players/words.js";

const HEADROOM = 1.2;

export function headline(match) {
  if (!isOver(match)) return "Unfinished";
  if (match.status === "abandoned") return "Abandoned";
  return match.ended === "conceded" ? result(match) : verdict(match);
}

/** A row for each figure, less the feats that neither side managed. A `share` is the length of a bar, up to 1. */
export function comparison(report) {
  const isOfNote = (pair) => pair[0].kind !== "count" || pair.some(({ value }) => value);
  return report.sides.filter(isOfNote).map((pair) => {
    const [{ label, kind, unit, lower_is_better }] = pair;
    const full = kind === "rate" ? 1 : Math.max(...pair.map(({ value }) => value ?? 0)) || 1;
    const sides = pair.map((measure, team) => {
      const other = pair[1 - team].value;
      const gap = measure.value === null || other === null ? 0 : measure.value - other;
      const isAhead = lower_is_better ? gap < 0 : gap > 0;
      return { measure, isAhead, text: written(measure, measure.value), share: (measure.value ?? 0) / full };
    });
    return { label: unit ? `${label}, ${unit}` : label, sides };
  });
}

/** "3", or in a match of several games "2.3". */
export const shortLabel = (match, { game, number }) => (match.games.length > 1 ? `${game}.${number}` : `${number}`);

/** The first side's lead after each round. Each game starts level, after a break in the line. */
export function leadOf(match, { scores }) {
  const points = [];
  const labels = [];
  for (const after of scores) {
    if (after.game !== scores[scores.indexOf(after) - 1]?.game) {
      if (labels.length > 0) points.push([labels.length - 0.5, null]);
      points.push([labels.push("") - 1, 0]);
    }
    points.push([labels.push(shortLabel(match, after)) - 1, after.score[0] - after.score[1]]);
  }
  const leads = points.map(([, lead]) => lead ?? 0);
  const widest = Math.max(...leads.map(Math.abs));
  const reach = Math.max(widest, 1) * HEADROOM;
  return { points, reach, labelAt: (x) => labels[x] ?? "", sentence: leadInWords(match, leads, widest) };
}

function leadInWords(match, leads, widest) {
  const each = `After each ${viewOf(match).roundWord.toLowerCase()}.`;
  if (widest === 0) return `${each} It was level all the way.`;
  const leaders = match.names.filter((_, team) => leads.includes(team ? -widest : widest));
  return `${each} ${leaders.length > 1 ? "Each side" : leaders[0]} led by as much as ${widest}.`;
}
