import {
  across,
  centroid,
  cross,
  dot,
  length,
  mean,
  minus,
  quantiles,
  scaled,
  unit,
  type Vec3,
} from "@robot-control/geometry";
import { FourUnknowns } from "./least-squares.ts";

/** Points of one thing's surface with their normals, and how far a point may stray from a solid that fits. */
export interface Skin {
  points: Vec3[];
  normals: Vec3[];
  toleranceM: number;
}

/** Each fit's `misfit` runs from 0, for a perfect one, to 1. */
export interface BoxFit {
  misfit: number;
  axes: [Vec3, Vec3, Vec3];
}

export interface RoundFit {
  misfit: number;
  axis: Vec3;
  /** A point on the axis, or a ball's centre. */
  centre: Vec3;
  radiusM: number;
}

const TOLERANCE_RAD = 0.45;

/** One point's part in a misfit, from how far off it lies and the cosine of how far off it faces. */
const misfitOf = (skin: Skin, distanceM: number, cosine: number): number =>
  (Math.min(1, Math.abs(distanceM) / skin.toleranceM) +
    Math.min(1, Math.sqrt(2 * Math.max(0, 1 - Math.abs(cosine))) / TOLERANCE_RAD)) /
  2;

/** A box that has one edge along `axis`. */
export function fitBox(skin: Skin, axis: Vec3): BoxFit {
  const [u, v] = across(axis);
  // Sides repeat every quarter turn, so the mean of four times each normal's bearing gives their direction.
  let [cos, sin] = [0, 0];
  for (const normal of skin.normals) {
    const [x, y] = [dot(normal, u), dot(normal, v)];
    cos += (x * x - y * y) ** 2 - 4 * x * x * y * y;
    sin += 4 * x * y * (x * x - y * y);
  }
  const turn = Math.atan2(sin, cos) / 4;
  const side = minus(scaled(u, Math.cos(turn)), scaled(v, -Math.sin(turn)));
  const axes: [Vec3, Vec3, Vec3] = [axis, side, cross(axis, side)];
  const faces = axes
    .flatMap((direction) => [direction, scaled(direction, -1)])
    .flatMap((normal) => {
      const own = skin.points.filter((_, index) => dot(skin.normals[index]!, normal) > 0.8);
      if (own.length < 0.04 * skin.points.length) return [];
      const offsets = own.map((point) => dot(point, normal));
      return [{ normal, offset: quantiles(offsets, 0.5)[0] }];
    });
  const misfits = skin.points.map((point, index) => {
    let least = 1;
    for (const { normal, offset } of faces) {
      least = Math.min(least, misfitOf(skin, dot(point, normal) - offset, dot(skin.normals[index]!, normal)));
    }
    return least;
  });
  return { misfit: mean(misfits), axes };
}

/** A cylinder along `axis`, which may taper as a cup does. Its wall may be seen from outside or inside. */
export function fitCylinder(skin: Skin, axis: Vec3): RoundFit {
  const [u, v] = across(axis);
  const middle = centroid(skin.points);
  const [middleU, middleV, middleZ] = [dot(middle, u), dot(middle, v), dot(middle, axis)];
  const xs = skin.points.map((point) => dot(point, u) - middleU);
  const ys = skin.points.map((point) => dot(point, v) - middleV);
  const zs = skin.points.map((point) => dot(point, axis) - middleZ);
  const along = skin.normals.map((normal) => dot(normal, axis));
  let wall = along.map((_, at) => at).filter((at) => Math.abs(along[at]!) < 0.7);
  const ends = zs.filter((_, at) => Math.abs(along[at]!) > 0.85);
  const end = ends.length > 0.04 * zs.length ? quantiles(ends, 0.5)[0] : Infinity;
  let [x0, y0, square, taper] = [0, 0, 0, 0];
  const fromAxis = (at: number): number => Math.sqrt((xs[at]! - x0) ** 2 + (ys[at]! - y0) ** 2);
  const fromWall = (at: number): number => fromAxis(at) - Math.sqrt(Math.max(0, square + taper * zs[at]!));
  for (let round = 0; round < 2; round++) {
    if (wall.length < 8) return { misfit: 1, axis, centre: middle, radiusM: 0 };
    const circle = new FourUnknowns();
    for (const at of wall) circle.add(2 * xs[at]!, 2 * ys[at]!, zs[at]!, xs[at]! ** 2 + ys[at]! ** 2);
    [x0, y0, taper, square] = circle.solve();
    square += x0 * x0 + y0 * y0;
    wall = wall.filter((at) => Math.abs(fromWall(at)) < 1.5 * skin.toleranceM);
  }
  const misfits = skin.normals.map((normal, at) => {
    const outward = (xs[at]! - x0) * dot(normal, u) + (ys[at]! - y0) * dot(normal, v) - (taper / 2) * along[at]!;
    const offM = fromWall(at);
    const onWall = misfitOf(skin, offM, outward / Math.sqrt(fromAxis(at) ** 2 + taper ** 2 / 4));
    return offM > skin.toleranceM ? onWall : Math.min(onWall, misfitOf(skin, zs[at]! - end, along[at]!));
  });
  // A flat face also fits a huge circle, but covers only a sliver of it.
  const bearing = (values: number[], from: number): number =>
    mean(wall.map((at) => (values[at]! - from) / fromAxis(at)));
  const isSliver = Math.hypot(bearing(xs, x0), bearing(ys, y0)) > 0.94;
  const centre = minus(minus(middle, scaled(u, -x0)), scaled(v, -y0));
  return { misfit: isSliver || !(square > 0) ? 1 : mean(misfits), axis, centre, radiusM: Math.sqrt(square) };
}

export function fitBall(skin: Skin, axis: Vec3): RoundFit {
  const middle = centroid(skin.points);
  const points = skin.points.map((point) => minus(point, middle));
  const sphere = new FourUnknowns();
  for (const point of points) sphere.add(2 * point[0], 2 * point[1], 2 * point[2], dot(point, point));
  const [x, y, z, rest] = sphere.solve();
  const radiusM = Math.sqrt(rest + x * x + y * y + z * z);
  const spokes = points.map((point) => minus(point, [x, y, z]));
  const misfits = spokes.map((spoke, index) =>
    misfitOf(skin, length(spoke) - radiusM, Math.max(0, dot(skin.normals[index]!, unit(spoke)))),
  );
  const sliver = length(centroid(spokes.map(unit))) > 0.92;
  return { misfit: sliver || !(radiusM > 0) ? 1 : mean(misfits), axis, centre: minus(middle, [-x, -y, -z]), radiusM };
}
