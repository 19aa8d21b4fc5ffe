import type { Random } from "@robot-control/geometry";

const TRIALS = ["narrow door", "dead end", "person", "shutting door", "table top", "low box", "stair"] as const;
const BARS = ["goal walled in", "goal in furniture", "goal beyond stair", "goal through slit"] as const;

/** Those that begin with "goal" say why it cannot be reached. */
export type Feature = (typeof TRIALS)[number] | (typeof BARS)[number];

export const ROOM_FEATURES: readonly Feature[] = [...TRIALS, ...BARS];

export const isBar = (feature: Feature): boolean => feature.startsWith("goal");

/** The first goes round with the seed, so that a short run of seeds has them all. Up to two more come by chance. */
export function featuresOf(seed: number, random: Random): Feature[] {
  const index = Math.abs(Math.trunc(seed));
  if (index % 10 === 9) return [BARS[Math.floor(index / 10) % BARS.length]!];
  const others = [0.7, 0.3].flatMap((odds) => (random() < odds ? TRIALS[Math.floor(random() * TRIALS.length)]! : []));
  return [...new Set([TRIALS[index % TRIALS.length]!, ...others])];
}

export const between = (random: Random, low: number, high: number): number => low + (high - low) * random();
