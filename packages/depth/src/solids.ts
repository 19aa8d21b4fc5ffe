import { type Box, bestFirst, centroid, quantiles, ramp, thinned, type Vec3 } from "@robot-control/geometry";
import { assemble } from "./assemble.ts";
import type { Cloud } from "./cloud.ts";
import { splitByColour } from "./colour-split.ts";
import { boxOfCells, vecAt } from "./grid.ts";
import { heightAbove, noiseM } from "./planes.ts";
import { segment } from "./segments.ts";
import { type Shape, shapeOf } from "./shape.ts";
import { trimSkirts } from "./skirts.ts";
import { type Structure, type Surface, surfaceUnder } from "./structure.ts";
import type { Palette } from "./tones.ts";

/** A thing that depth sets apart from the room. */
export interface Solid {
  box: Box;
  /** All the cells that show it. */
  cells: number[];
  /** Its cells away from its outline, where colour and depth may disagree by a pixel or two. */
  inner: number[];
  /** The middle of what shows of it, in the optical frame. */
  centre: Vec3;
  shape: Shape;
  /** From 0, for a speck that may be noise, to 1. */
  definition: number;
  /** What it stands on or over. Unset if that is out of view. */
  support?: Surface;
}

const FEWEST_CELLS = 16;
const MOST_SOLIDS = 32;
const LONGEST_M = 0.8;

export function findSolids(cloud: Cloud, palette: Palette, structure: Structure): Solid[] {
  trimSkirts(cloud, palette, structure);
  const segments = assemble(cloud, palette, structure.up, segment(cloud, palette, structure.loose));
  const owner = new Int32Array(structure.loose.length).fill(-1);
  const solids: Solid[] = [];
  const groups = segments.flatMap(({ cells }) => splitByColour(cloud, palette, cells));
  for (const [index, cells] of bestFirst(groups, ({ length }) => length).entries()) {
    if (cells.length < FEWEST_CELLS || solids.length === MOST_SOLIDS) break;
    const points = thinned(cells, 80).map((cell) => vecAt(cloud.points, cell));
    const centre = centroid(points);
    if (structure.surfaces.some((surface) => isRipple(surface, points, centre))) continue;
    for (const cell of cells) owner[cell] = index;
    const within = (reach: number): number[] =>
      cells.filter(
        (cell) =>
          owner[cell - reach] === index &&
          owner[cell + reach] === index &&
          owner[cell - reach * cloud.width] === index &&
          owner[cell + reach * cloud.width] === index,
      );
    const core = within(1);
    if (core.length < 0.2 * cells.length) continue;
    const inner = core.length > 400 ? within(2) : core;
    const shape = shapeOf(cloud, cells, inner, structure.up);
    const support = surfaceUnder(structure, centre);
    // A sheet that rests on nothing is a glimpse of the floor or of a wall.
    if (shape.sidesM[0] > LONGEST_M || (!support && shape.sidesM[2] < 3 * noiseM(centre[2]))) continue;
    const { x1, y1, x2, y2 } = boxOfCells(cloud, core);
    const box = { x1: x1 - cloud.step, y1: y1 - cloud.step, x2: x2 + cloud.step, y2: y2 + cloud.step };
    if (isUnderframe(structure, support, points, centre)) continue;
    // A camera that bends a table by some millimetres makes up things, and shapes, ten times that size.
    const blurM = (support?.plane.roughness ?? 1) * noiseM(centre[2]);
    const definition = ramp(inner.length, 4, 30) * ramp(shape.sidesM[1], 0.003 + 5 * blurM, 0.012 + 12 * blurM);
    solids.push({ definition, box, cells, inner, centre, shape, support });
  }
  return solids;
}

/** Depth cameras bend a flat surface by a few millimetres, and a table has an edge under its top. Neither is a thing. */
function isRipple({ plane, level, spans }: Surface, points: Vec3[], centre: Vec3): boolean {
  const heights = points.map((point) => heightAbove(plane, point));
  const [bottomM, topM] = quantiles(heights, 0.1, 0.9);
  const rippleM = 0.004 + Math.min(4, 1 + 6 * plane.roughness) * noiseM(centre[2]);
  return topM < rippleM && bottomM > (level ? -0.06 : -rippleM) && spans(centre, level ? 0.15 : 0.02);
}

/** What hangs under a table top, clear of the floor, is the table's own frame. */
function isUnderframe({ surfaces }: Structure, support: Surface | undefined, points: Vec3[], centre: Vec3): boolean {
  const isAfloat = !support || Math.min(...points.map((point) => heightAbove(support.plane, point))) > 0.05;
  return isAfloat && surfaces.some((it) => it.level && heightAbove(it.plane, centre) < -0.02 && it.spans(centre, 0.05));
}
