// A moment of a match is {round, shot}: the board after that shot, or at the round's end if `shot` is null.

export const isSameMoment = (a, b) => a.round === b.round && (a.shot ?? null) === (b.shot ?? null);

export const momentQuery = ({ round, shot }) => (shot == null ? { round } : { round, shot });

/** Every shot in order, and the end of each round that is over or has no shots. */
export const momentsOf = (match) =>
  match.rounds.flatMap(({ id, shots, complete }) => [
    ...shots.map((shot) => ({ round: id, shot: shot.id })),
    ...(complete || shots.length === 0 ? [{ round: id, shot: null }] : []),
  ]);

/** Where a question is shown: at its own shot, or else as late in its round as there is to see. */
export function momentOfQuestion(match, question) {
  const moments = momentsOf(match);
  return (
    moments.find((moment) => isSameMoment(moment, question)) ??
    moments.findLast(({ round }) => round <= question.round) ?? { round: question.round, shot: null }
  );
}

export const questionsAt = (match, moment) =>
  match.questions.filter((question) => isSameMoment(momentOfQuestion(match, question), moment));
