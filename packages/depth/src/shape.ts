import {
  centroid,
  cross,
  dot,
  length,
  minus,
  principalAxes,
  quantiles,
  ramp,
  scaled,
  thinned,
  unit,
  type Vec3,
} from "@robot-control/geometry";
import { fitSolids } from "./best-fits.ts";
import type { Cloud } from "./cloud.ts";
import { fitCylinder, type Skin } from "./fits.ts";
import { vecAt } from "./grid.ts";
import { noiseM } from "./planes.ts";
import { cornerReach, roundness, spreadM } from "./silhouette.ts";

export type ShapeName = "box" | "cylinder" | "ball" | "cup" | "bowl";

export interface Shape {
  /** How surely the thing has each shape, from 0 to 1. All may be low. */
  like: Record<ShapeName, number>;
  /** The sides of the smallest box around what shows of it, the longest first. */
  sidesM: [number, number, number];
  heightM: number;
  /** Whether its depth is good enough to rule other shapes out. */
  clear: boolean;
  /** Its top was seen, and is shut. */
  lidded: boolean;
}

const SAMPLES = 130;
/** Fewer cells than this cannot tell flat from round. */
const FEWEST_CELLS = 30;

/** `inner` are the thing's cells away from its outline, where normals are sound. */
export function shapeOf(cloud: Cloud, cells: number[], inner: number[], up: Vec3): Shape {
  const sample = thinned(cells, 200);
  const all = sample.map((cell) => vecAt(cloud.points, cell));
  const chosen = thinned(inner.length >= FEWEST_CELLS ? inner : cells, SAMPLES);
  const spread = principalAxes(all);
  const skin: Skin = {
    points: chosen.map((cell) => vecAt(cloud.points, cell)),
    normals: chosen.map((cell) => vecAt(cloud.normals, cell)),
    toleranceM: Math.max(1.5 * noiseM(centroid(all)[2]), 0.06 * spreadM(all, spread[1])),
  };
  const { box, cylinder, ball, face, least } = fitSolids(skin, up);
  const sidesM = box.axes.map((axis) => spreadM(all, axis)).sort((a, b) => b - a) as Shape["sidesM"];

  // Where little but one flat face shows, its outline decides between a box and a round tin.
  const outline = face.share > 0.45 ? (roundness(all, face.normal) - 0.72) * face.share * 0.6 : 0;
  // Smoothing rounds a box's edges, and the smaller it is in the picture, the more of it is edge.
  const rounding = 1.2 / Math.sqrt(cells.length);
  const misfits = { box: box.misfit - rounding + Math.max(0, outline), cylinder: cylinder.misfit, ball: ball.misfit };
  if (outline > 0.03) misfits.cylinder = Math.min(misfits.cylinder, box.misfit) - outline;
  else if (Math.abs(dot(cylinder.axis, face.normal)) > 0.9) misfits.cylinder -= 2 * Math.min(0, outline);
  const wins = (name: keyof typeof misfits): number => {
    const rivals = Object.entries(misfits).filter(([other]) => other !== name);
    const lead = Math.min(...rivals.map(([, misfit]) => misfit)) - misfits[name];
    return (
      ramp(Math.max(least, misfits[name]), 0.6, 0.42) *
      ramp(lead, -0.05, 0.06) *
      ramp(cells.length, FEWEST_CELLS / 2, FEWEST_CELLS)
    );
  };

  const heightM = spreadM(all, up);
  const rim = rimOf(all, up);
  const inward = inwardShare(
    { points: all, normals: sample.map((cell) => vecAt(cloud.normals, cell)) },
    rim.centre,
    up,
  );
  // A clean surface that faces inward at all is an inside. A noisy one must do so over more of it.
  const open = ramp(inward / Math.max(0.1, least), 0.15, 0.4) * ramp(heightM, 0.015, 0.03);
  const roundRim =
    open &&
    Math.max(ramp(roundness(rim.points, up), 0.6, 0.72), ramp(box.misfit - fitCylinder(skin, up).misfit, 0, 0.08));
  const tall = ramp(heightM / rim.widthM, 0.55, 0.72);
  const whole = ramp(heightM / ball.radiusM, 1.15, 1.4);
  // A bowl that is upside down is a dome, wider than it is high.
  const dome = ramp(ball.misfit, 0.4, 0.28) * (1 - whole) * ramp(sidesM[0], 0.08, 0.11);
  // Studs or gloss can leave no solid that fits. A low thing with a rectangular footprint is then taken for a brick.
  const blurred = ramp(least, 0.42, 0.5);
  const brick = blurred && blurred * ramp(cornerReach(all, up), 0.76, 0.82) * ramp(heightM / sidesM[0], 0.8, 0.6);
  // A bottle is no can.
  const necked =
    heightM > 1.5 * rim.widthM && Math.abs(dot(cylinder.axis, up)) > 0.8 ? ramp(neckShare(all, up), 0.7, 0.55) : 0;
  return {
    sidesM,
    heightM,
    clear: least < 0.4,
    lidded: !open && skin.normals.filter((normal) => dot(normal, up) > 0.9).length > 0.1 * chosen.length,
    like: {
      // One bare face may be a box, and may as well be a sheet of paper.
      box: Math.max(wins("box"), 0.75 * brick) * (1 - open * roundRim) * (0.6 + 0.4 * ramp(sidesM[2], 0.006, 0.014)),
      cylinder: wins("cylinder") * (1 - open) * (1 - dome) * (1 - brick) * (1 - 0.6 * necked),
      ball: wins("ball") * whole * (1 - open),
      cup: open * roundRim * tall * ramp(rim.widthM, 0.15, 0.12),
      bowl:
        Math.max(open * roundRim * (1 - tall) * ramp(rim.widthM, 0.07, 0.1), 0.7 * dome) * ramp(sidesM[0], 0.4, 0.3),
    },
  };
}

/** The top quarter of a thing, seen from above. */
function rimOf(points: Vec3[], up: Vec3): { centre: Vec3; widthM: number; points: Vec3[] } {
  const heights = points.map((point) => dot(point, up));
  const [bottom, top] = quantiles(heights, 0.02, 0.98);
  const rim = points.filter((_, index) => heights[index]! >= top - 0.3 * (top - bottom));
  const middle = centroid(rim);
  const [long, short] = principalAxes(rim.map((point) => minus(point, scaled(up, dot(point, up)))));
  const centre = [long, short].reduce((moved, axis) => {
    const along = rim.map((point) => dot(minus(point, middle), axis));
    const [low, high] = quantiles(along, 0.02, 0.98);
    return minus(moved, scaled(axis, -(low + high) / 2));
  }, middle);
  return { centre, widthM: (spreadM(rim, long) + spreadM(rim, short)) / 2, points: rim };
}

/** The share of the surface that faces the thing's own upright axis, as only the inside of a container does. */
function inwardShare({ points, normals }: Omit<Skin, "toleranceM">, centre: Vec3, up: Vec3): number {
  const inward = points.filter((point, index) => {
    const spoke = minus(point, centre);
    const level = minus(spoke, scaled(up, dot(spoke, up)));
    return length(level) > 0.012 && dot(normals[index]!, unit(level)) < -0.45;
  });
  return inward.length / points.length;
}

/** The width of a thing's top tenth, as a share of its whole width. */
function neckShare(points: Vec3[], up: Vec3): number {
  const heights = points.map((point) => dot(point, up));
  const [bottom, top] = quantiles(heights, 0.01, 0.99);
  const sideways = unit(cross(up, centroid(points)));
  const neck = points.filter((_, index) => heights[index]! >= top - 0.1 * (top - bottom));
  return spreadM(neck, sideways) / spreadM(points, sideways);
}
