import { setImmediate as nextTurn } from "node:timers/promises";
import {
  boxOfCells,
  buildCloud,
  findSolids,
  findStructure,
  maskOf,
  type Palette,
  type Surface,
  surfaceUnder,
  vecAt,
} from "@robot-control/depth";
import {
  type Box,
  bestFirst,
  centroid,
  cross,
  type DepthMap,
  dot,
  invert,
  ramp,
  rotate,
  type Transform,
  thinned,
  transformPoint,
  unit,
  type Vec3,
} from "@robot-control/geometry";
import { coloursOf } from "../colour/names.ts";
import type { SurfaceName } from "../language/nouns.ts";
import type { Place, SceneObject } from "./scene-object.ts";

/** What depth shows, and how to read it for a box that the detector found. */
export interface DepthView {
  things: SceneObject[];
  /** Those of the cells that do not show the room. */
  offSurfaces(cells: number[]): number[];
  /** Empty if the cells have no depth. */
  whereIs(cells: number[]): Pick<SceneObject, "place" | "standsOn">;
}

export const TONES_PER_THING = 251;
/** base_link is at the floor or at the axle, so whatever is level and higher than this stands on the floor. */
const HIGHEST_FLOOR_M = 0.03;

/** Gives way between its stages, so that the process stays quick to answer a Stop. */
export async function viewDepth(depth: DepthMap, palette: Palette, baseFromCamera?: Transform): Promise<DepthView> {
  const cloud = buildCloud(depth);
  await nextTurn();
  const structure = findStructure(cloud, baseFromCamera && rotate(invert(baseFromCamera).rotation, [0, 0, 1]));
  await nextTurn();
  const { up } = structure;
  const ahead = unit(cross(up, [1, 0, 0]));
  const left = cross(up, ahead);
  const place = (point: Vec3): Place => ({
    ahead: dot(point, ahead),
    left: dot(point, left),
    up: dot(point, up),
    metresPerPixel: point[2] / depth.camera.fx,
  });
  const middleOf = (cells: number[]): Vec3 => centroid(thinned(cells, 50).map((cell) => vecAt(cloud.points, cell)));

  const levels = structure.surfaces.filter(({ level }) => level);
  function nameOf(surface: Surface | undefined): SurfaceName | undefined {
    if (!surface) return undefined;
    const middle = middleOf(surface.cells);
    if (baseFromCamera) return transformPoint(baseFromCamera, middle)[2] > HIGHEST_FLOOR_M ? "raised" : "floor";
    return levels.some(({ cells }) => dot(middleOf(cells), up) < dot(middle, up) - 0.1) ? "raised" : undefined;
  }
  const footing = (surface: Surface | undefined): SceneObject["standsOn"] => surface && (nameOf(surface) ?? "level");
  const looks = (cells: number[]): Pick<SceneObject, "tones" | "colours" | "names"> => {
    const tones = palette.tonesOf(cells, TONES_PER_THING);
    return { tones, colours: coloursOf(tones), names: new Map() };
  };
  const atEdge = ({ x1, y1, x2, y2 }: Box): boolean =>
    Math.min(x1, y1, depth.camera.width - x2, depth.camera.height - y2) <= 2 * cloud.step;

  const solids = findSolids(cloud, palette, structure).map(
    ({ box, cells, inner, centre, shape, support, definition }): SceneObject => {
      const presence = definition * (support ? 1 : 0.75) * (atEdge(box) ? ramp(inner.length, -600, 900) : 1);
      return {
        box,
        mask: maskOf(cloud, cells, box),
        ...looks(inner),
        shape,
        place: place(centre),
        standsOn: footing(support ?? surfaceUnder(structure, centre)),
        presence,
        salience: 1,
      };
    },
  );
  const surfaces = levels.flatMap((level): SceneObject[] => {
    const surface = nameOf(level);
    const { cells } = level;
    return surface
      ? [
          {
            box: boxOfCells(cloud, cells),
            mask: maskOf(cloud, cells, boxOfCells(cloud, cells)),
            ...looks(cells),
            place: place(middleOf(cells)),
            surface,
            presence: 1,
            salience: 1,
          },
        ]
      : [];
  });
  return {
    things: [...solids, ...surfaces],
    offSurfaces: (cells) => cells.filter((cell) => structure.loose[cell] || !cloud.depthM[cell]),
    whereIs(cells) {
      const byDepth = bestFirst(
        thinned(cells, 60).filter((cell) => cloud.depthM[cell]),
        (cell) => cloud.depthM[cell]!,
      );
      const typical = byDepth.slice(byDepth.length >> 2, byDepth.length - (byDepth.length >> 2));
      if (!typical.length) return {};
      const middle = middleOf(typical);
      return { place: place(middle), standsOn: footing(surfaceUnder(structure, middle)) };
    },
  };
}
