export interface Bounds {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

export const boundsAround = (points: readonly { x: number; y: number }[], marginM = 0): Bounds => ({
  minX: Math.min(...points.map(({ x }) => x)) - marginM,
  minY: Math.min(...points.map(({ y }) => y)) - marginM,
  maxX: Math.max(...points.map(({ x }) => x)) + marginM,
  maxY: Math.max(...points.map(({ y }) => y)) + marginM,
});

export const cornersOf = (bounds: Bounds | undefined): { x: number; y: number }[] =>
  bounds
    ? [
        { x: bounds.minX, y: bounds.minY },
        { x: bounds.maxX, y: bounds.maxY },
      ]
    : [];

/** The value between the one at `at` and its three neighbours to the right and above. */
export function between(values: Float32Array, at: number, rowLength: number, right: number, up: number): number {
  const below = values[at]! + right * (values[at + 1]! - values[at]!);
  const above = values[at + rowLength]! + right * (values[at + rowLength + 1]! - values[at + rowLength]!);
  return below + up * (above - below);
}
