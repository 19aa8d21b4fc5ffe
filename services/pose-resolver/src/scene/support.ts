import { FailureCode } from "@robot-control/contracts/common";
import { Unanswerable } from "../unanswerable.ts";
import type { MeasuredObject } from "./measured-object.ts";
import type { Scene } from "./scene.ts";
import { isFloor, isFurniture, planeZ, type Surface } from "./surfaces.ts";

/** A small surface that rises less than this from the floor is a book or a lid, and not a stool. */
const MIN_STOOL_HEIGHT_M = 0.06;
/** What a thing stands on is hidden under it, and may be seen only this far beside it. */
const MAX_SIDE_GAP_M = 0.05;
const MAX_STACK_ON_TABLE_M = 0.35;
/** Anything higher over the floor may be on furniture whose top the camera cannot see. */
const MAX_STACK_ON_FLOOR_M = 0.08;

/** The surfaces at or under a place, the highest first. */
function surfacesUnder(surfaces: readonly Surface[], x: number, y: number, z: number, reachM: number): Surface[] {
  return surfaces
    .filter(({ plane, outline }) => planeZ(plane, x, y) < z && outline.distanceTo(x, y) < reachM)
    .sort((a, b) => planeZ(b.plane, x, y) - planeZ(a.plane, x, y));
}

/** Whether a surface is only the top of some thing that lies on another. Nobody means that by "on the table". */
export function isThingTop(scene: Scene, surface: Surface): boolean {
  const { x, y, areaM2, radiusM } = surface.outline;
  if (isFurniture(surface)) return false;
  const z = planeZ(surface.plane, x, y);
  const under = surfacesUnder(scene.surfaces, x, y, z + 0.005, radiusM + MAX_SIDE_GAP_M).find(
    ({ outline }) => outline.areaM2 > areaM2,
  );
  return under !== undefined && (!isFloor(under) || z - planeZ(under.plane, x, y) < MIN_STOOL_HEIGHT_M);
}

/** The surface that a thing stands on. For one in a stack, it is the surface under the stack. */
export function supportOf(scene: Scene, { centre: [x, y], bottomZ, outline, ownSurfaces }: MeasuredObject): Surface {
  const others = scene.surfaces.filter((surface) => !ownSurfaces.includes(surface));
  const slackM = 2 * scene.flatnessAt(x, y, bottomZ);
  const support = surfacesUnder(others, x, y, bottomZ + slackM, outline.radiusM + MAX_SIDE_GAP_M).find(
    (surface) => !isThingTop(scene, surface),
  );
  const maxStackM = support && isFloor(support) ? MAX_STACK_ON_FLOOR_M : MAX_STACK_ON_TABLE_M;
  // Of a table, only the top may have been seen.
  if (support && ownSurfaces.some(isFurniture)) return support;
  if (support && bottomZ - planeZ(support.plane, x, y) < maxStackM + slackM) return support;
  throw new Unanswerable(
    FailureCode.NO_FREE_SPACE,
    "The camera sees no level surface under that thing, so no spot beside it can be checked. Look at it from further back or higher up.",
  );
}
