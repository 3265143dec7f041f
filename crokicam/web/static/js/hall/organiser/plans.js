// The usual shapes of an event, fitted to the number of entrants.

// A larger round robin outlasts a club night.
const ROUND_ROBIN_UP_TO = 8;
// Tournaments' pools are about this large.
const POOL_SIZE = 12;

export const PLANS = [
  { value: "playoff", label: "Round robin, then a playoff", kinds: ["pools", "knockout"] },
  { value: "pools", label: "Pools, then a knockout", kinds: ["pools", "knockout"], poolSize: 6 },
  { value: "swiss", label: "Swiss, then a knockout", kinds: ["swiss", "knockout"] },
  { value: "regroup", label: "Pools, pools by rank, then playoffs", kinds: ["pools", "regroup", "knockout"] },
  { value: "robin", label: "Round robin only", kinds: ["pools"] },
  { value: "swiss-only", label: "Swiss only", kinds: ["swiss"] },
  { value: "knockout", label: "Knockout only", kinds: ["knockout"] },
];
const PARTNER_PLANS = [
  { value: "swiss-only", label: "A new partner every game", kinds: ["swiss"] },
  { value: "swiss", label: "New partners, then a final", kinds: ["swiss", "knockout"] },
];

export const plansFor = (teams) => (teams === "changing" ? PARTNER_PLANS : PLANS);

/** The plan that was chosen, if it suits, and otherwise the usual one. */
export function planOf(chosen, { teams, count, choices }) {
  const plans = plansFor(teams);
  const isSwiss = teams !== "changing" && (count > ROUND_ROBIN_UP_TO || choices.is_usually_swiss);
  const named = (name) => plans.find(({ value }) => value === name);
  return named(chosen) ?? (isSwiss ? named("swiss") : plans[0]);
}

/** A stage of this kind, to come after the `earlier` ones. */
export function usualStage(kind, earlier, { teams, count, choices }) {
  const length =
    kind === "knockout" ? choices.lengths.find(({ id }) => id === choices.knockout_length) : choices.lengths[0];
  const stage = { kind, length: length.id, minutes: 0, top: 0, pools: 1, rounds: 4, each_pool: false };
  const last = earlier.at(-1);
  if (kind === "knockout") {
    const isEachPool = last?.kind === "regroup";
    const top = teams === "changing" || isEachPool ? 4 : count >= 16 ? 8 : count >= 6 ? 4 : 2;
    return { ...stage, top: last ? top : 0, each_pool: isEachPool };
  }
  const pools = kind === "regroup" ? Math.max(2, last?.pools ?? 0) : Math.max(1, Math.ceil(count / POOL_SIZE));
  const rounds = Math.max(teams === "changing" ? 6 : 4, Math.ceil(Math.log2(count || 1)));
  return {
    ...stage,
    minutes: length.minutes[teams === "singles" ? 0 : 1],
    pools,
    rounds: Math.min(rounds, Math.max(count - 1, 3)),
  };
}

export function stagesOf(plan, event) {
  const stages = [];
  for (const kind of plan.kinds) stages.push(usualStage(kind, stages, event));
  if (stages[1]?.kind === "regroup") stages[0].pools = stages[1].pools;
  if (plan.poolSize) {
    // A power of two of pools, of which the best two each fill a bracket with no byes.
    const pools = 2 ** Math.max(1, Math.min(4, Math.round(Math.log2(event.count / plan.poolSize))));
    stages[0].pools = pools;
    stages[1].top = 2 * pools;
  }
  return stages;
}
