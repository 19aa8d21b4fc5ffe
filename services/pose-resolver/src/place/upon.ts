import { FailureCode, SurfaceKind } from "@robot-control/contracts/common";
import { heightAbove, Outline, vecAt } from "@robot-control/depth";
import { type Pixel, transformPoint } from "@robot-control/geometry";
import { cellsShown, type MeasuredObject, surfaceFilling } from "../scene/measured-object.ts";
import { samplePixel } from "../scene/sample-pixel.ts";
import type { Scene } from "../scene/scene.ts";
import { isThingTop } from "../scene/support.ts";
import { isFloor, planeZ, type Surface } from "../scene/surfaces.ts";
import { Unanswerable } from "../unanswerable.ts";
import { planeAround } from "./beside.ts";
import { NO_FIT, type Search } from "./search.ts";

const MIN_CELLS = 24;
const MIN_RIM_HEIGHT_M = 0.01;
/** A bowl's floor is not flat, and holds a thing all the same. */
const BOWL_CURVE_M = 0.008;
/** A model's pixel is only so exact, so the spot may lie this far from it. */
const MAX_NUDGE_M = 0.03;
/** What covers more of a box than this is the thing itself, and not something that stands on it. */
const MAX_CLUTTER_SHARE = 0.4;
const MAX_HALF_SIDE_M = 0.6;
const MAX_SURFACES_TRIED = 3;

const noFreeSpace = (reason: string): Unanswerable => new Unanswerable(FailureCode.NO_FREE_SPACE, reason);

/** The middle of a thing's top or of its inside, where there is most room. */
function within({ plane }: Surface, outline: Outline, words: string, hollows: Search["hollows"]): Search {
  const { x, y, radiusM } = outline;
  return {
    plane,
    area: { x, y, halfSideM: radiusM + 0.05 },
    isOnSurface: (atX, atY) => outline.distanceTo(atX, atY) < 0,
    hollows,
    misfit: (atX, atY) => (outline.distanceTo(atX, atY) < 0 ? 0.3 * Math.hypot(atX - x, atY - y) : NO_FIT),
    reachWorthM: 0.15,
    wantedRoomM: 0.04,
    words,
  };
}

export function onTopOf(scene: Scene, { outline, ownSurfaces, box, bottomZ, topZ }: MeasuredObject): Search {
  const isOverIt = (surface: Surface): boolean => outline.distanceTo(surface.outline.x, surface.outline.y) < 0;
  const own = ownSurfaces.find(isOverIt);
  if (own) return within(own, outline, "on top of it", "skip");
  // A sheet of paper has no surface of its own, and neither has a table whose box was drawn too small.
  const filling = surfaceFilling(scene, box);
  const shown = filling && Outline.around(scene.cloud, cellsShown(scene, filling, box));
  if (filling && topZ === bottomZ) return within(filling, outline, "on top of it", "skip");
  if (shown && outline.areaM2 < MAX_CLUTTER_SHARE * shown.areaM2) return within(filling, shown, "on top of it", "skip");
  throw noFreeSpace("The camera sees no flat, level top on that thing. Name a spot beside it.");
}

export function inside(scene: Scene, { outline, topZ, box }: MeasuredObject): Search {
  const xyz = scene.cloud.points;
  // Well inside, as the table can be seen under a rim that flares out.
  const insetM = -0.5 * outline.distanceTo(outline.x, outline.y);
  const isWithinRim = (index: number): boolean =>
    outline.distanceTo(xyz[3 * index]!, xyz[3 * index + 1]!) < -insetM && xyz[3 * index + 2]! < topZ - MIN_RIM_HEIGHT_M;
  const [floor] = scene.surfaces
    .map((surface) => ({ surface, count: cellsShown(scene, surface, box).filter(isWithinRim).length }))
    .filter(({ count }) => count >= MIN_CELLS)
    .sort((a, b) => b.count - a.count);
  if (!floor) throw noFreeSpace("The camera sees no flat floor inside that thing. Drive nearer, to look down into it.");
  return { ...within(floor.surface, outline, "inside it", "only"), curveM: BOWL_CURVE_M };
}

/** A search for each surface of that kind, the likeliest first. Each prefers the spot nearest to (x, y). */
export function onSurface(scene: Scene, kind: SurfaceKind, x: number, y: number): Search[] {
  const real = scene.surfaces.filter((surface) => surface.outline.areaM2 > 0.01 && !isThingTop(scene, surface));
  const [floors, raised] = [real.filter(isFloor), real.filter((surface) => !isFloor(surface))];
  const wanted = kind === SurfaceKind.FLOOR ? floors : kind === SurfaceKind.RAISED ? raised : [...raised, ...floors];
  const name = kind === SurfaceKind.FLOOR ? "floor" : kind === SurfaceKind.RAISED ? "table or shelf" : "level surface";
  if (wanted.length === 0) {
    throw new Unanswerable(FailureCode.NOT_FOUND, `The camera sees no ${name}. Turn or drive back, and try again.`);
  }
  const xyz = scene.cloud.points;
  const distanceTo = (index: number): number => (xyz[3 * index]! - x) ** 2 + (xyz[3 * index + 1]! - y) ** 2;
  return wanted.slice(0, MAX_SURFACES_TRIED).map((surface) => {
    const { outline } = surface;
    const [nearX, nearY] = vecAt(
      xyz,
      surface.cells.reduce((a, b) => (distanceTo(b) < distanceTo(a) ? b : a)),
    );
    const halfSideM = Math.min(MAX_HALF_SIDE_M, outline.radiusM + 0.05);
    // As near to the surface's middle as still leaves its nearest part on the map.
    const toward = (from: number, to: number): number =>
      from + Math.min(Math.max(to - from, 0.1 - halfSideM), halfSideM - 0.1);
    const area =
      outline.radiusM < MAX_HALF_SIDE_M
        ? { x: outline.x, y: outline.y }
        : { x: toward(nearX, outline.x), y: toward(nearY, outline.y) };
    return {
      plane: planeAround(scene, surface, area.x, area.y),
      area: { ...area, halfSideM },
      isOnSurface: (atX, atY) => outline.distanceTo(atX, atY) < 0,
      hollows: "skip-small",
      misfit: (atX, atY) => 0.3 * Math.sqrt((atX - x) ** 2 + (atY - y) ** 2),
      reachWorthM: 1,
      wantedRoomM: 0.04,
      words: `on the ${name}`,
    };
  });
}

export function atPixel(scene: Scene, pixel: Pixel, radiusM: number, sampleRadiusPx: number): Search {
  const [x, y, z] = transformPoint(scene.baseFromCamera, samplePixel(scene.depth, pixel, sampleRadiusPx));
  const surface = scene.surfaces.find(
    (candidate) =>
      Math.abs(heightAbove(candidate.plane, [x, y, z])) < 2 * scene.flatnessAt(x, y, planeZ(candidate.plane, x, y)) &&
      candidate.outline.distanceTo(x, y) < MAX_NUDGE_M &&
      !isThingTop(scene, candidate),
  );
  if (!surface)
    throw noFreeSpace(
      "The model pointed at a thing or a wall, and not at a free surface. Describe the spot by a thing beside it.",
    );
  return {
    plane: planeAround(scene, surface, x, y),
    area: { x, y, halfSideM: radiusM + 0.25 },
    isOnSurface: (atX, atY) => Math.hypot(atX - x, atY - y) < MAX_NUDGE_M,
    hollows: "skip-small",
    misfit: (atX, atY) => (Math.hypot(atX - x, atY - y) > MAX_NUDGE_M ? NO_FIT : Math.hypot(atX - x, atY - y)),
    reachWorthM: 0.01,
    wantedRoomM: 0.005,
    words: "where the model pointed",
  };
}
