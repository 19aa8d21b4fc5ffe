import { bestFirst, mean, quantiles } from "../maths.ts";
import { across, centroid, cross, dot, leastSquares, length, minus, scaled, unit, type Vec } from "./vectors.ts";

/** Points of one thing's surface with their normals, and how far a point may stray from a solid that fits. */
export interface Skin {
  points: Vec[];
  normals: Vec[];
  toleranceM: number;
}

/** Each fit's `misfit` runs from 0, for a perfect one, to 1. */
export interface BoxFit {
  misfit: number;
  axes: [Vec, Vec, Vec];
}

export interface RoundFit {
  misfit: number;
  axis: Vec;
  /** A point on the axis, or a ball's centre. */
  centre: Vec;
  radiusM: number;
}

const TOLERANCE_RAD = 0.45;

/** One point's part in a misfit, from how far off it lies and the cosine of how far off it faces. */
const misfitOf = (skin: Skin, distanceM: number, cosine: number): number =>
  (Math.min(1, Math.abs(distanceM) / skin.toleranceM) +
    Math.min(1, Math.sqrt(2 * Math.max(0, 1 - Math.abs(cosine))) / TOLERANCE_RAD)) /
  2;

/** A box that has one edge along `axis`. */
export function fitBox(skin: Skin, axis: Vec): BoxFit {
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
  const axes: [Vec, Vec, Vec] = [axis, side, cross(axis, side)];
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
export function fitCylinder(skin: Skin, axis: Vec): RoundFit {
  const [u, v] = across(axis);
  const middle = centroid(skin.points);
  const local = (vector: Vec): Vec => [dot(vector, u), dot(vector, v), dot(vector, axis)];
  const points = skin.points.map((point) => local(minus(point, middle)));
  const normals = skin.normals.map(local);
  let wall = points.filter((_, index) => Math.abs(normals[index]![2]) < 0.7);
  const ends = points.filter((_, index) => Math.abs(normals[index]![2]) > 0.85).map((point) => point[2]);
  const end = ends.length > 0.04 * points.length ? quantiles(ends, 0.5)[0] : Infinity;
  let [x0, y0, square, taper] = [0, 0, 0, 0];
  const radiusAt = (z: number): number => Math.sqrt(Math.max(0, square + taper * z));
  const fromWall = ([x, y, z]: Vec): number => Math.sqrt((x - x0) ** 2 + (y - y0) ** 2) - radiusAt(z);
  for (let round = 0; round < 2; round++) {
    if (wall.length < 8) return { misfit: 1, axis, centre: middle, radiusM: 0 };
    const rows = wall.map(([x, y, z]) => [2 * x, 2 * y, 1, z]);
    const squares = wall.map(([x, y]) => x * x + y * y);
    [x0 = 0, y0 = 0, square = 0, taper = 0] = leastSquares(rows, squares);
    square += x0 * x0 + y0 * y0;
    wall = wall.filter((point) => Math.abs(fromWall(point)) < 1.5 * skin.toleranceM);
  }
  const radiusM = radiusAt(0);
  const outward = ([x, y]: Vec): Vec => unit([x - x0, y - y0, -taper / 2]);
  const misfits = points.map((point, index) => {
    const onWall = misfitOf(skin, fromWall(point), dot(normals[index]!, outward(point)));
    return fromWall(point) > skin.toleranceM
      ? onWall
      : Math.min(onWall, misfitOf(skin, point[2] - end, normals[index]![2]));
  });
  // A flat face also fits a huge circle, but covers only a sliver of it.
  const sliver = length(centroid(wall.map(([x, y]) => unit([x - x0, y - y0, 0])))) > 0.94;
  const centre = minus(minus(middle, scaled(u, -x0)), scaled(v, -y0));
  return { misfit: sliver || !(radiusM > 0) ? 1 : mean(misfits), axis, centre, radiusM };
}

export function fitBall(skin: Skin, axis: Vec): RoundFit {
  const middle = centroid(skin.points);
  const points = skin.points.map((point) => minus(point, middle));
  const [x = 0, y = 0, z = 0, rest = 0] = leastSquares(
    points.map((point) => [...scaled(point, 2), 1]),
    points.map((point) => dot(point, point)),
  );
  const radiusM = Math.sqrt(rest + x * x + y * y + z * z);
  const spokes = points.map((point) => minus(point, [x, y, z]));
  const misfits = spokes.map((spoke, index) =>
    misfitOf(skin, length(spoke) - radiusM, Math.max(0, dot(skin.normals[index]!, unit(spoke)))),
  );
  const sliver = length(centroid(spokes.map(unit))) > 0.92;
  return { misfit: sliver || !(radiusM > 0) ? 1 : mean(misfits), axis, centre: minus(middle, [-x, -y, -z]), radiusM };
}

/** How far points spread along a direction, leaving out a few strays. */
export function spreadM(points: readonly Vec[], direction: Vec): number {
  const along = points.map((point) => dot(point, direction));
  const [low, high] = quantiles(along, 0.01, 0.99);
  return high - low;
}

/** Seen along `axis`: about 1 for a disc, and 0.5 or less for a rectangle. */
export function roundness(points: readonly Vec[], axis: Vec): number {
  const [u, v] = across(axis);
  const widths = Array.from({ length: 12 }, (_, step) =>
    spreadM(points, minus(scaled(u, Math.cos((step * Math.PI) / 12)), scaled(v, -Math.sin((step * Math.PI) / 12)))),
  );
  const areas = widths.slice(0, 6).map((width, step) => width * widths[step + 6]!);
  return Math.min(Math.min(...areas) / Math.max(...areas), Math.min(...widths) / Math.max(...widths));
}

/** Seen along `axis`: how far the outline reaches into the corners of the least rectangle around it. 0.71 for an oval. */
export function cornerReach(points: readonly Vec[], axis: Vec): number {
  const [u, v] = across(axis);
  const mix = (a: Vec, aBy: number, b: Vec, bBy: number): Vec => minus(scaled(a, aBy), scaled(b, -bBy));
  const sides = Array.from({ length: 18 }, (_, step) => {
    const side = mix(u, Math.cos((step * Math.PI) / 18), v, Math.sin((step * Math.PI) / 18));
    return { side, widthM: spreadM(points, side) };
  });
  const pairs = sides.slice(0, 9).map((first, step) => [first, sides[step + 9]!] as const);
  const [a, b] = bestFirst(pairs, ([first, second]) => -first.widthM * second.widthM)[0]!;
  return mean([1, -1].map((sign) => spreadM(points, mix(a.side, 1 / a.widthM, b.side, sign / b.widthM)))) / 2;
}
