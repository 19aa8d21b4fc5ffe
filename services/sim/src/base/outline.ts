import type { PlanarPose } from "@robot-control/geometry";
import { heightOf, type Solid, type World } from "../world.ts";

export type Point = readonly [x: number, y: number];

/** A thing's shape as seen from above: a convex polygon, a wall (two corners) or a disc (one corner and a radius). */
export interface Outline {
  readonly corners: readonly Point[];
  readonly radius: number;
}

/** A pose that is moved in its own frame. */
export const ahead = ({ x, y, yaw }: PlanarPose, forward: number, left = 0): PlanarPose => ({
  x: x + Math.cos(yaw) * forward - Math.sin(yaw) * left,
  y: y + Math.sin(yaw) * forward + Math.cos(yaw) * left,
  yaw,
});

export function rectangle({ x, y, yaw }: PlanarPose, length: number, width: number): Outline {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const corner = (along: number, across: number): Point => [
    x + (cos * along * length - sin * across * width) / 2,
    y + (sin * along * length + cos * across * width) / 2,
  ];
  return { corners: [corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)], radius: 0 };
}

/** The widest part of a solid between two heights. */
export function section(solid: Solid, lowZ: number, highZ: number): Outline[] {
  if (solid.bottomZ > highZ || solid.bottomZ + heightOf(solid) < lowZ) return [];
  if (solid.shape === "box") return [rectangle(solid, solid.length, solid.width)];
  const centreZ = solid.bottomZ + solid.radius;
  const offCentre = solid.shape === "ball" ? Math.max(lowZ - centreZ, centreZ - highZ, 0) : 0;
  return [{ corners: [[solid.x, solid.y]], radius: Math.sqrt(Math.max(solid.radius ** 2 - offCentre ** 2, 0)) }];
}

/** The walls, and all that stands between two heights. */
export function outlinesOf(
  { room: { minX, maxX, minY, maxY }, solids }: World,
  lowZ: number,
  highZ: number,
): Outline[] {
  const middle = { x: (minX + maxX) / 2, y: (minY + maxY) / 2, yaw: 0 };
  const walls = edgesOf(rectangle(middle, maxX - minX, maxY - minY)).map((corners) => ({ corners, radius: 0 }));
  return [...walls, ...solids.flatMap((solid) => section(solid, lowZ, highZ))];
}

export const dropOutlinesOf = ({ drops = [] }: World): Outline[] =>
  drops.map((drop) => rectangle(drop, drop.length, drop.width));

export function edgesOf({ corners }: Outline): [Point, Point][] {
  if (corners.length === 2) return [[corners[0]!, corners[1]!]];
  return corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]!]);
}

// These take indices and build nothing, as a sweep calls them millions of times.

const sideOf = (point: Point, from: Point, to: Point): number =>
  (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);

function squaredDistanceToEdge(point: Point, from: Point, to: Point): number {
  const x = point[0] - from[0];
  const y = point[1] - from[1];
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const along = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return (along * dx - x) ** 2 + (along * dy - y) ** 2;
}

function encloses(corners: readonly Point[], point: Point): boolean {
  for (let at = 0; at < corners.length; at++) {
    if (sideOf(point, corners[at]!, corners[(at + 1) % corners.length]!) < 0) return false;
  }
  return corners.length > 2;
}

/** Zero if they touch or overlap. */
export function gapBetween({ corners: a, radius: radiusA }: Outline, { corners: b, radius: radiusB }: Outline): number {
  if (encloses(a, b[0]!) || encloses(b, a[0]!)) return 0;
  let squared = Number.POSITIVE_INFINITY;
  for (let i = 0; i < a.length; i++) {
    const a1 = a[i]!;
    const a2 = a[(i + 1) % a.length]!;
    for (let j = 0; j < b.length; j++) {
      const b1 = b[j]!;
      const b2 = b[(j + 1) % b.length]!;
      if (sideOf(a1, b1, b2) * sideOf(a2, b1, b2) < 0 && sideOf(b1, a1, a2) * sideOf(b2, a1, a2) < 0) return 0;
      squared = Math.min(squared, squaredDistanceToEdge(b1, a1, a2), squaredDistanceToEdge(a1, b1, b2));
    }
  }
  return Math.max(Math.sqrt(squared) - radiusA - radiusB, 0);
}
