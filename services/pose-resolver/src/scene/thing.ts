import { FailureCode } from "@robot-control/contracts/common";
import { type Box, boxArea, type Vec3 } from "@robot-control/geometry";
import { extent } from "../statistics.ts";
import { Unanswerable } from "../unanswerable.ts";
import { Outline } from "./outline.ts";
import { contains, pointsOfThing } from "./points-of-thing.ts";
import type { Scene } from "./scene.ts";
import type { Surface } from "./surfaces.ts";

/** What a box in the picture shows. */
export interface Thing {
  readonly box: Box;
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

/** The points of a surface that a box shows. */
export function pointsInBox({ smooth: { width, stride } }: Scene, { points }: Surface, box: Box): number[] {
  return points.filter((index) =>
    contains(box, ((index % width) + 0.5) * stride, (Math.floor(index / width) + 0.5) * stride),
  );
}

function toThing(box: Box, xyz: Float32Array, points: readonly number[], ownSurfaces: readonly Surface[]): Thing {
  const outline = Outline.around({ xyz }, points, STRAY_SHARE);
  const heights = Float32Array.from(points, (index) => xyz[3 * index + 2]!);
  const [bottomZ, topZ] = extent(heights, STRAY_SHARE);
  return { box, outline, bottomZ, topZ, centre: [outline.x, outline.y, (bottomZ + topZ) / 2], ownSurfaces };
}

export function thingIn(scene: Scene, box: Box): Thing {
  const { width, height } = scene.camera;
  if (!(box.x1 >= 0 && box.y1 >= 0 && box.x2 <= width && box.y2 <= height && boxArea(box) > 0)) {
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
  const found = pointsOfThing(
    scene,
    box,
    scene.surfaces.filter((surface) => !own.includes(surface)),
  );
  if (found) return toThing(box, found.xyz, found.points, own);

  // Something as flat as a sheet of paper is a part of the surface that fills its box.
  const filling = shown.find(({ inBox }) => inBox.length * scene.smooth.stride ** 2 > 0.6 * boxArea(box));
  if (filling) return toThing(box, scene.smooth.xyz, filling.inBox, []);
  throw new Unanswerable(
    FailureCode.NO_DEPTH,
    "The camera has no depth on that thing. It may be too near, too far, shiny or clear. Move a little, and try again.",
  );
}
