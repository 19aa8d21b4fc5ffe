import {
  bestFirst,
  centroid,
  dot,
  length,
  minus,
  principalAxes,
  quantiles,
  scaled,
  thinned,
  type Vec3,
} from "@robot-control/geometry";
import { fitSolids } from "./best-fits.ts";
import type { Cloud } from "./cloud.ts";
import { fitCylinder, type RoundFit } from "./fits.ts";
import { vecAt } from "./grid.ts";
import { noiseM } from "./planes.ts";
import { absorb, type Border, type Segment } from "./segments.ts";
import { spreadM } from "./silhouette.ts";
import { likeness, type Palette, plainness, type Signature, signatureOf } from "./tones.ts";

/** What the rules below need to know of a piece. It is worked out again after each join. */
interface Piece {
  count: number;
  /** A sample of its cells, with their points and normals. */
  cells: number[];
  points: Vec3[];
  normals: Vec3[];
  colours: Signature;
  topM: number;
  wall?: RoundFit;
  clean?: boolean;
}

const CRUMB_CELLS = 45;
const SCRAP_AREA_M2 = 0.002;
const CLEAN_MISFIT = 0.4;

/** The area that `count` cells span, as far away as `cell` is. */
const areaM2 = ({ cellM, depthM }: Cloud, cell: number, count: number): number => count * (cellM * depthM[cell]!) ** 2;
const CRUMB_AREA_M2 = 0.0003;

/** Joins the pieces of one thing: a lid and its can, a cup's inside and outside, the two ends of a half-hidden box. */
export function assemble(cloud: Cloud, palette: Palette, up: Vec3, segments: Segment[]): Segment[] {
  const left = new Set(bestFirst(segments, ({ cells }) => cells.length));
  const pieces = new Map<Segment, Piece>();
  const pieceOf = (segment: Segment): Piece => {
    if (!pieces.has(segment)) pieces.set(segment, describe(cloud, palette, up, segment));
    return pieces.get(segment)!;
  };
  const join = (one: Segment, other: Segment): void => {
    // A crumb hardly changes what is known of a large piece.
    if (other.cells.length > 0.1 * one.cells.length) pieces.delete(one);
    absorb(one, other);
    left.delete(other);
  };
  const isCrumb = ({ cells }: Segment): boolean =>
    cells.length < CRUMB_CELLS || areaM2(cloud, cells[0]!, cells.length) < CRUMB_AREA_M2;
  const largeNeighbours = (segment: Segment): Segment[] => [...segment.borders.keys()].filter((it) => !isCrumb(it));

  for (const crumb of [...left].reverse()) {
    if (!isCrumb(crumb)) continue;
    const touching = [...crumb.borders].filter(([, border]) => border.contacts);
    const [host] =
      touching.length < 2
        ? touching
        : bestFirst(touching, ([other, { contacts, links, strength }]) => {
            const alike = likeness(pieceOf(crumb).colours, pieceOf(other).colours);
            return Math.sqrt(contacts) * (1 - strength / links) * (0.3 + alike);
          });
    if (host) join(host[0], crumb);
  }
  for (let round = 0; round < 3; round++) {
    for (const one of left) {
      if (isCrumb(one)) continue;
      for (const [other, border] of one.borders) {
        if (other.cells.length < 8 || other.cells.length > one.cells.length) continue;
        if (belongTogether(cloud, pieceOf(one), pieceOf(other), border, up)) join(one, other);
      }
    }
  }
  for (const cover of left) {
    const around = largeNeighbours(cover);
    for (const [index, one] of around.entries()) {
      for (const other of around.slice(index + 1)) {
        if (left.has(one) && left.has(other) && continuesBehind(cloud, pieceOf(one), pieceOf(other))) join(one, other);
      }
    }
  }
  return [...left];
}

function describe(cloud: Cloud, palette: Palette, up: Vec3, segment: Segment): Piece {
  const cells = thinned(segment.cells, 100);
  const points = cells.map((cell) => vecAt(cloud.points, cell));
  const heights = points.map((point) => dot(point, up));
  return {
    count: segment.cells.length,
    cells,
    points,
    normals: cells.map((cell) => vecAt(cloud.normals, cell)),
    colours: signatureOf(palette.tonesOf(cells, 60)),
    topM: quantiles(heights, 0.98)[0],
  };
}

function belongTogether(cloud: Cloud, large: Piece, small: Piece, border: Border, up: Vec3): boolean {
  const alike = likeness(large.colours, small.colours);
  // Gloss and studs break up a camera's depth. Only two clean solids are told apart by a crease alone.
  const allowed = Math.min(border.contrast / border.links, plainness(large.colours) > 0.6 ? 0.15 : 1);
  const seamless = alike > 0.5 + allowed && border.gapM / border.links < 0.04;
  const isKnob = border.contacts && small.count < 0.2 * large.count && alike > 0.4;
  // Two things that merely lean on each other share only a short border.
  const isJoined =
    border.links > 0.7 * Math.sqrt(small.count) || areaM2(cloud, small.cells[0]!, small.count) < SCRAP_AREA_M2;
  if (isJoined && (seamless || isKnob) && !(isClean(cloud, small, up) && isClean(cloud, large, up))) return true;
  if (border.contacts >= 3) {
    const crease = border.strength / border.links;
    if (alike > 0.6 && crease < 0.1 + 0.25 * alike) return true;
    if (border.contacts > 0.3 * border.links && convexShare(cloud, large, small) > 0.95 - 0.2 * alike) return true;
  }
  return encloses(large, small, up, alike) || encloses(small, large, up, alike);
}

/** Whether a piece is a plausible solid by itself. Any small patch fits one, so it must also have some bulk. */
function isClean(cloud: Cloud, piece: Piece, up: Vec3): boolean {
  if (piece.clean !== undefined) return piece.clean;
  const [, widthM = 0, thicknessM = 0] = principalAxes(piece.points).map((axis) => spreadM(piece.points, axis));
  piece.clean =
    piece.cells.length >= CRUMB_CELLS &&
    (thicknessM > 0.012 || widthM > 0.06) &&
    convexShare(cloud, piece, piece) > 0.85 &&
    fitSolids({ ...piece, toleranceM: 0.005 }, up).least < CLEAN_MISFIT;
  return piece.clean;
}

/** Of the straight lines from one piece to the other, the share that pass behind what the camera saw: through solid. */
function convexShare({ depthM, width }: Cloud, one: Piece, other: Piece): number {
  const PAIRS = 60;
  let solid = 0;
  for (let pair = 0; pair < PAIRS; pair++) {
    const a = one.cells[(pair * 37) % one.cells.length]!;
    const b = other.cells[(pair * 53) % other.cells.length]!;
    const inAir = [0.15, 0.35, 0.5, 0.65, 0.85].some((along) => {
      const column = Math.round((a % width) * (1 - along) + (b % width) * along);
      const row = Math.round(Math.floor(a / width) * (1 - along) + Math.floor(b / width) * along);
      const lineM = 1 / ((1 - along) / depthM[a]! + along / depthM[b]!);
      return depthM[row * width + column]! > lineM + 0.002 + 1.5 * noiseM(lineM);
    });
    if (!inAir) solid++;
  }
  return solid / PAIRS;
}

/** Whether `outer` is part of an upright round wall, and `inner` lies within that wall and reaches no higher. */
function encloses(outer: Piece, inner: Piece, up: Vec3, alike: number): boolean {
  if (outer.cells.length < CRUMB_CELLS || inner.topM > outer.topM + 0.012) return false;
  outer.wall ??= fitCylinder({ ...outer, toleranceM: 0.006 }, up);
  const { misfit, centre, radiusM } = outer.wall;
  // A thing that a cup stands on is within its wall too, seen from above, so the inside must reach the rim or match.
  if (misfit > 0.62 || radiusM > 0.14 || (inner.topM < outer.topM - 0.015 && alike < 0.6)) return false;
  const fromAxis = (point: Vec3): number => {
    const spoke = minus(point, centre);
    return length(minus(spoke, scaled(up, dot(spoke, up))));
  };
  return inner.points.filter((point) => fromAxis(point) < 1.2 * radiusM + 0.006).length > 0.85 * inner.points.length;
}

/** Whether two pieces have a face in one plane, and nothing but a nearer thing between them. */
function continuesBehind(cloud: Cloud, one: Piece, other: Piece): boolean {
  if (likeness(one.colours, other.colours) < 0.25 || convexShare(cloud, one, other) < 0.9) return false;
  return thinned(one.normals, 6).some((facing) => {
    const faces = [one, other].map(({ points, normals }) => points.filter((_, at) => dot(normals[at]!, facing) > 0.93));
    if (faces[0]!.length < 0.3 * one.points.length || faces[1]!.length < 0.3 * other.points.length) return false;
    const both = faces.flat();
    const middle = centroid(both);
    const normal = principalAxes(both, middle)[2];
    const strays = both.map((point) => Math.abs(dot(minus(point, middle), normal)));
    return Math.abs(dot(normal, facing)) > 0.96 && quantiles(strays, 0.8)[0] < 1.2 * noiseM(middle[2]);
  });
}
