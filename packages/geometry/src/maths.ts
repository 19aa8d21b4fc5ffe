/** 0 at `from` and before it, 1 at `to` and past it, and straight between. `to` may be the smaller. */
export const ramp = (value: number, from: number, to: number): number =>
  Math.min(1, Math.max(0, (value - from) / (to - from)));

/** The values at these shares of the way from the least to the greatest. */
export function quantiles<const Shares extends number[]>(
  values: ArrayLike<number>,
  ...shares: Shares
): { [Index in keyof Shares]: number } {
  const sorted = new Float32Array(values).sort();
  const picked = shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? Number.NaN);
  return picked as { [Index in keyof Shares]: number };
}

/** At most `limit` items, evenly spaced. */
export function thinned<Item>(items: readonly Item[], limit: number): Item[] {
  const count = Math.min(limit, items.length);
  const picked: Item[] = [];
  for (let index = 0; index < count; index++) picked.push(items[Math.floor((index * items.length) / count)]!);
  return picked;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);

/** A copy, with the highest score first. Ties keep their order. */
export const bestFirst = <Item>(items: readonly Item[], score: (item: Item) => number): Item[] =>
  items
    .map((item) => ({ item, score: score(item) }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
