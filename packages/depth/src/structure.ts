import { bestFirst, dot, principalAxes, thinned, type Vec3 } from "@robot-control/geometry";
import type { Cloud } from "./cloud.ts";
import { connectedGroups, vecAt } from "./grid.ts";
import { Outline } from "./outline.ts";
import { findPlanes, heightAbove, type LargePlane, noiseM } from "./planes.ts";

/** A floor, a table top or a wall. */
export interface Surface {
  plane: LargePlane;
  level: boolean;
  cells: number[];
  /** Whether a point is straight over the surface or under it, give or take `marginM`. */
  spans(point: Vec3, marginM: number): boolean;
}

/** The room: what things stand on and in front of. */
export interface Structure {
  /** In the optical frame. */
  up: Vec3;
  surfaces: Surface[];
  /** 1 for each cell that has depth and is no part of a surface. */
  loose: Uint8Array;
}

type Extent = Pick<Surface, "spans"> & { longM: number; shortM: number };

const LEVEL = Math.cos((12 * Math.PI) / 180);
/** A level face larger than the side of a big cereal box is furniture, and so is any face longer than a forearm. */
const FURNITURE_AREA_M2 = 0.09;
const WALL_LENGTH_M = 0.55;

/** `mountedUp` is up as the camera's mount has it. It may be a few degrees out, or unknown. */
export function findStructure(cloud: Cloud, mountedUp?: Vec3): Structure {
  const planes = findPlanes(cloud);
  // With no mount, the camera is taken to be upright, and looking level or down.
  const ground = mountedUp
    ? planes.find(({ normal }) => dot(normal, mountedUp) > LEVEL)
    : bestFirst(planes, ({ normal, share }) => share * (0.3 - normal[1]) ** 2 * Math.sign(0.3 - normal[1]))[0];
  const up = ground?.normal ?? mountedUp ?? [0, -1, 0];
  const loose = cellsWithDepth(cloud);
  const surfaces: Surface[] = [];
  for (const plane of planes) {
    const level = dot(plane.normal, up) > LEVEL;
    const isFurniture = ({ longM, shortM }: Extent): boolean =>
      longM * shortM > FURNITURE_AREA_M2 && (level || longM > WALL_LENGTH_M);
    if (plane !== ground && !isFurniture(extentOf(cloud, plane.cells))) continue;
    const { bent, flat } = cellsInPlane(cloud, plane, loose);
    const patches = bestFirst(connectedGroups(cloud, flat, 1), (cells) => cells.length);
    const faces = patches.filter((cells, rank) => {
      return cells.length >= 200 && ((plane === ground && rank === 0) || isFurniture(extentOf(cloud, cells)));
    });
    if (!faces.length) continue;
    const cells = faces.reduce((all, face) => all.concat(face));
    const { spans } = extentOf(cloud, cells);
    clear(loose, cells);
    // Also the patches that show between things, and the cells at their feet, whose normals are bent.
    const isWithin = (cell: number): boolean => spans(vecAt(cloud.points, cell), level ? 0.15 : 0.02);
    for (const rest of [bent, ...patches]) if (!faces.includes(rest)) clear(loose, rest.filter(isWithin));
    surfaces.push({ plane, level, cells, spans });
  }
  return { up, surfaces, loose };
}

/** The highest level surface that lies under a thing, given its middle. */
export function surfaceUnder({ surfaces }: Structure, centre: Vec3): Surface | undefined {
  const under = surfaces.filter((it) => it.level && heightAbove(it.plane, centre) > 0 && it.spans(centre, 0.06));
  return bestFirst(under, ({ plane }) => -heightAbove(plane, centre))[0];
}

function cellsWithDepth({ depthM }: Cloud): Uint8Array {
  const marks = new Uint8Array(depthM.length);
  for (let cell = 0; cell < marks.length; cell++) marks[cell] = depthM[cell] ? 1 : 0;
  return marks;
}

function clear(marks: Uint8Array, cells: number[]): void {
  for (const cell of cells) marks[cell] = 0;
}

function cellsInPlane(cloud: Cloud, plane: LargePlane, loose: Uint8Array): { bent: number[]; flat: Uint8Array } {
  const { points, normals } = cloud;
  const [x, y, z] = plane.normal;
  const noises = Math.min(4, Math.max(1.5, 3.5 * plane.roughness));
  const bent: number[] = [];
  const flat = new Uint8Array(loose.length);
  for (let cell = 0, at = 0; cell < loose.length; cell++, at += 3) {
    if (!loose[cell]) continue;
    const heightM = x * points[at]! + y * points[at + 1]! + z * points[at + 2]! - plane.offset;
    if (Math.abs(heightM) > noises * noiseM(points[at + 2]!)) continue;
    if (x * normals[at]! + y * normals[at + 1]! + z * normals[at + 2]! > 0.75) flat[cell] = 1;
    else bent.push(cell);
  }
  return { bent, flat };
}

function extentOf(cloud: Cloud, cells: number[]): Extent {
  const [long, short] = principalAxes(thinned(cells, 500).map((cell) => vecAt(cloud.points, cell)));
  const outline = Outline.around(cloud, cells, { strayShare: 0.004, axes: [long, short] });
  return {
    longM: outline.widthAlong(0),
    shortM: outline.widthAlong(Math.PI / 2),
    spans: (point, marginM) => outline.distanceTo(dot(point, long), dot(point, short)) < marginM,
  };
}
