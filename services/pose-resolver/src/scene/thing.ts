import { FailureCode } from "@robot-control/contracts/common";
import type { Rect } from "@robot-control/frames";
import { hasPoint, heightAbove, type Vec3 } from "@robot-control/geometry";
import { gridRegions } from "../grid-regions.ts";
import { quantile } from "../statistics.ts";
import { Unanswerable } from "../unanswerable.ts";
import { Outline } from "./outline.ts";
import type { Scene } from "./scene.ts";
import type { Surface } from "./surfaces.ts";

/** What a box in the picture shows. */
export interface Thing {
  readonly box: Rect;
  readonly outline: Outline;
  readonly bottomZ: number;
  readonly topZ: number;
  /** The middle of what is seen of it. */
  readonly centre: Vec3;
  /** The surfaces that are part of it, such as its top. */
  readonly ownSurfaces: readonly Surface[];
}

const STRAY_SHARE = 0.01;
/** A thing's own surface lies mostly in its box. What it stands on reaches out of it. */
const MIN_OWN_SHARE = 0.8;
/** How far around the box to look, to see which parts go on beyond it, as a share of its size. */
const MARGIN = 0.25;
/** A smaller share of the box is stray readings, and the thing itself is flat or gave no depth. */
const MIN_FILL = 0.08;

const contains = ({ x1, y1, x2, y2 }: Rect, x: number, y: number): boolean => x >= x1 && x < x2 && y >= y1 && y < y2;
const area = ({ x1, y1, x2, y2 }: Rect): number => Math.max(0, x2 - x1) * Math.max(0, y2 - y1);

/** The points of a surface that a box shows. */
export function pointsInBox({ smooth: { width, stride } }: Scene, { points }: Surface, box: Rect): number[] {
  return points.filter((index) =>
    contains(box, ((index % width) + 0.5) * stride, (Math.floor(index / width) + 0.5) * stride),
  );
}

/** For each point of the fine cloud in a window, whether it is a reading that lies on none of these surfaces. */
function offSurfaces(scene: Scene, surfaces: readonly Surface[], window: Rect): Uint8Array {
  const { fine } = scene;
  const { xyz } = fine;
  const isOff = new Uint8Array(area(window));
  for (let row = window.y1, cell = 0; row < window.y2; row++) {
    for (let column = window.x1; column < window.x2; column++, cell++) {
      const index = row * fine.width + column;
      if (!hasPoint(fine, index)) continue;
      const x = xyz[3 * index]!;
      const y = xyz[3 * index + 1]!;
      const z = xyz[3 * index + 2]!;
      const toleranceM = 1.3 * scene.flatnessAt(x, y, z);
      const isOn = ({ plane, outline }: Surface): boolean =>
        Math.abs(heightAbove(plane, x, y, z)) < toleranceM && outline.distanceTo(x, y) < 4 * toleranceM;
      isOff[cell] = surfaces.some(isOn) ? 0 : 1;
    }
  }
  return isOff;
}

/** Of the fine cloud: the connected part that fits the box best. A wall behind, or a thing in front, goes on beyond it. */
function pointsOfThing(scene: Scene, pixels: Rect, others: readonly Surface[]): number[] {
  const { width, height, stride, xyz } = scene.fine;
  const [x1, y1, x2, y2] = [pixels.x1, pixels.y1, pixels.x2, pixels.y2].map((side) => Math.ceil(side / stride));
  const box = { x1: x1!, y1: y1!, x2: x2!, y2: y2! };
  const [padX, padY] = [Math.ceil(MARGIN * (box.x2 - box.x1)), Math.ceil(MARGIN * (box.y2 - box.y1))];
  const window = {
    x1: Math.max(0, box.x1 - padX),
    y1: Math.max(0, box.y1 - padY),
    x2: Math.min(width, box.x2 + padX),
    y2: Math.min(height, box.y2 + padY),
  };
  const columns = window.x2 - window.x1;
  const columnOf = (cell: number): number => window.x1 + (cell % columns);
  const rowOf = (cell: number): number => window.y1 + Math.floor(cell / columns);
  const indexOf = (cell: number): number => rowOf(cell) * width + columnOf(cell);
  const isOff = offSurfaces(scene, others, window);
  const areClose = (cellA: number, cellB: number): boolean => {
    const [a, b] = [3 * indexOf(cellA), 3 * indexOf(cellB)];
    const gapSquared = (xyz[a]! - xyz[b]!) ** 2 + (xyz[a + 1]! - xyz[b + 1]!) ** 2 + (xyz[a + 2]! - xyz[b + 2]!) ** 2;
    return gapSquared < (0.004 + 0.018 * scene.rangeTo(xyz[a]!, xyz[a + 1]!, xyz[a + 2]!)) ** 2;
  };

  const parts = gridRegions(columns, isOff, areClose).map((cells) => {
    const inside = cells.filter((cell) => contains(box, columnOf(cell), rowOf(cell)));
    return { points: inside.map(indexOf), ownShare: inside.length / cells.length };
  });
  const score = ({ points, ownShare }: (typeof parts)[number]): number => points.length * ownShare ** 3;
  const [best, ...rest] = parts.sort((a, b) => score(b) - score(a));
  if (!best || best.points.length === 0) return [];
  // Holes and steps in depth cut a thing into pieces, which lie wholly in its box and close together.
  const outline = Outline.around(scene.fine, best.points);
  const isClose = (index: number): boolean =>
    outline.distanceTo(xyz[3 * index]!, xyz[3 * index + 1]!) < 0.02 + outline.radiusM;
  const pieces = rest.filter(({ points, ownShare }) => ownShare > 0.9 && points.length > 3 && points.every(isClose));
  const points = [best, ...pieces].flatMap((part) => part.points);
  return points.length >= MIN_FILL * area(box) ? points : [];
}

function toThing(box: Rect, xyz: Float32Array, points: readonly number[], ownSurfaces: readonly Surface[]): Thing {
  const outline = Outline.around({ xyz }, points, STRAY_SHARE);
  const heights = Float32Array.from(points, (index) => xyz[3 * index + 2]!);
  const [bottomZ, topZ] = [quantile(heights, STRAY_SHARE), quantile(heights, 1 - STRAY_SHARE)];
  return { box, outline, bottomZ, topZ, centre: [outline.x, outline.y, (bottomZ + topZ) / 2], ownSurfaces };
}

export function thingIn(scene: Scene, box: Rect): Thing {
  const { width, height } = scene.camera;
  if (!(box.x1 >= 0 && box.y1 >= 0 && box.x2 <= width && box.y2 <= height && area(box) > 0)) {
    const corners = `(${box.x1}, ${box.y1}) to (${box.x2}, ${box.y2})`;
    throw new Unanswerable(
      FailureCode.OUT_OF_RANGE,
      `The box from ${corners} is empty, or outside the ${width}×${height} picture.`,
    );
  }
  const shown = scene.surfaces.map((surface) => ({ surface, inBox: pointsInBox(scene, surface, box) }));
  const own = shown
    .filter(({ surface, inBox }) => inBox.length >= MIN_OWN_SHARE * surface.points.length)
    .map(({ surface }) => surface);
  const points = pointsOfThing(
    scene,
    box,
    scene.surfaces.filter((surface) => !own.includes(surface)),
  );
  if (points.length > 0) return toThing(box, scene.fine.xyz, points, own);

  // Something as flat as a sheet of paper is a part of the surface that fills its box.
  const filling = shown.find(({ inBox }) => inBox.length * scene.smooth.stride ** 2 > 0.6 * area(box));
  if (filling) return toThing(box, scene.smooth.xyz, filling.inBox, []);
  throw new Unanswerable(
    FailureCode.NO_DEPTH,
    "The camera has no depth on that thing. It may be too near, too far, shiny or clear. Move a little, and try again.",
  );
}
