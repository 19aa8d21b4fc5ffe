import type { PlanarPose } from "@robot-control/geometry";
import { heightOf, type Solid, type World } from "../world.ts";

export type Point = readonly [x: number, y: number];

/** A thing's shape as seen from above: a convex polygon, a wall (two corners) or a disc (one corner and a radius). */
export interface Outline {
  readonly corners: readonly Point[];
  readonly radius: number;
}

export function rectangle({ x, y, yaw }: PlanarPose, length: number, width: number): Outline {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const corner = (along: number, across: number): Point => [
    x + (cos * along * length - sin * across * width) / 2,
    y + (sin * along * length + cos * across * width) / 2,
  ];
  return { corners: [corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)], radius: 0 };
}

/** The widest part of a solid between two heights. */
function section(solid: Solid, lowZ: number, highZ: number): Outline[] {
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

export function edgesOf({ corners }: Outline): [Point, Point][] {
  if (corners.length === 2) return [[corners[0]!, corners[1]!]];
  return corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]!]);
}

const sideOf = ([x, y]: Point, [from, to]: [Point, Point]): number =>
  (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);

function distanceToEdge([x, y]: Point, [from, to]: [Point, Point]): number {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const along = Math.min(Math.max(((x - from[0]) * dx + (y - from[1]) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.sqrt((from[0] + along * dx - x) ** 2 + (from[1] + along * dy - y) ** 2);
}

const straddles = (edge: [Point, Point], line: [Point, Point]): boolean =>
  sideOf(edge[0], line) * sideOf(edge[1], line) < 0;

const encloses = (edges: [Point, Point][], point: Point): boolean =>
  edges.length > 2 && edges.every((edge) => sideOf(point, edge) >= 0);

/** Zero if they touch or overlap. */
export function gapBetween(a: Outline, b: Outline): number {
  const [edgesOfA, edgesOfB] = [edgesOf(a), edgesOf(b)];
  if (encloses(edgesOfA, b.corners[0]!) || encloses(edgesOfB, a.corners[0]!)) return 0;
  let gap = Number.POSITIVE_INFINITY;
  for (const edge of edgesOfA) {
    for (const other of edgesOfB) if (straddles(edge, other) && straddles(other, edge)) return 0;
    for (const corner of b.corners) gap = Math.min(gap, distanceToEdge(corner, edge));
  }
  for (const edge of edgesOfB) for (const corner of a.corners) gap = Math.min(gap, distanceToEdge(corner, edge));
  return Math.max(gap - a.radius - b.radius, 0);
}
