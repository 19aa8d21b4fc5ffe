export interface Goal {
  readonly x: number;
  readonly y: number;
  /** Unset, any heading will do. */
  readonly yaw?: number | undefined;
  /** Among several goals, this one counts as so much farther. */
  readonly penaltyM?: number;
  /** A point that the base must be able to see or reach from there, with the set gap kept all round. */
  readonly faces?: { readonly x: number; readonly y: number; readonly z: number } | undefined;
}

const HEADINGS = 36;

/** Poses all round a point that face it. The first is on the side of `from`, and `distanceOf` is given each heading. */
export function goalsFacing(
  point: NonNullable<Goal["faces"]>,
  from: { readonly x: number; readonly y: number },
  distanceOf: (yaw: number) => number,
): Goal[] {
  return Array.from({ length: HEADINGS }, (_, at) => {
    const yaw = Math.atan2(point.y - from.y, point.x - from.x) + (2 * Math.PI * at) / HEADINGS;
    const distanceM = distanceOf(yaw);
    return { x: point.x - distanceM * Math.cos(yaw), y: point.y - distanceM * Math.sin(yaw), yaw, faces: point };
  });
}
