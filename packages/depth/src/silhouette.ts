import { across, bestFirst, dot, mean, minus, scaled, type Vec3 } from "@robot-control/geometry";

/** How far points spread along a direction, leaving out the last at each end, which may be a stray. */
export function spreadM(points: readonly Vec3[], direction: Vec3): number {
  let [lowest, low, high, highest] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const point of points) {
    const along = dot(point, direction);
    if (along < low) {
      low = Math.max(along, lowest);
      lowest = Math.min(along, lowest);
    }
    if (along > high) {
      high = Math.min(along, highest);
      highest = Math.max(along, highest);
    }
  }
  return Math.max(0, high - low);
}

/** Seen along `axis`: about 1 for a disc, and 0.5 or less for a rectangle. */
export function roundness(points: readonly Vec3[], axis: Vec3): number {
  const [u, v] = across(axis);
  const widths = Array.from({ length: 12 }, (_, step) =>
    spreadM(points, minus(scaled(u, Math.cos((step * Math.PI) / 12)), scaled(v, -Math.sin((step * Math.PI) / 12)))),
  );
  const areas = widths.slice(0, 6).map((width, step) => width * widths[step + 6]!);
  return Math.min(Math.min(...areas) / Math.max(...areas), Math.min(...widths) / Math.max(...widths));
}

/** Seen along `axis`: how far the outline reaches into the corners of the least rectangle around it. 0.71 for an oval. */
export function cornerReach(points: readonly Vec3[], axis: Vec3): number {
  const [u, v] = across(axis);
  const mix = (a: Vec3, aBy: number, b: Vec3, bBy: number): Vec3 => minus(scaled(a, aBy), scaled(b, -bBy));
  const sides = Array.from({ length: 18 }, (_, step) => {
    const side = mix(u, Math.cos((step * Math.PI) / 18), v, Math.sin((step * Math.PI) / 18));
    return { side, widthM: spreadM(points, side) };
  });
  const pairs = sides.slice(0, 9).map((first, step) => [first, sides[step + 9]!] as const);
  const [a, b] = bestFirst(pairs, ([first, second]) => -first.widthM * second.widthM)[0]!;
  return mean([1, -1].map((sign) => spreadM(points, mix(a.side, 1 / a.widthM, b.side, sign / b.widthM)))) / 2;
}
