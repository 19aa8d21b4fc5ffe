import { type Cloud, largestStepM } from "./cloud.ts";
import type { Palette } from "./tones.ts";

/** Two touching regions, and how strongly depth parts them: 0 along a smooth or convex join, 1 at a step. */
export interface Border {
  links: number;
  strength: number;
  /** The links at which the two really touch, with no step between. */
  contacts: number;
  /** Summed over the links, as `strength` is: the difference in colour, and the gap in depth. */
  contrast: number;
  gapM: number;
}

export interface Segment {
  cells: number[];
  borders: Map<Segment, Border>;
}

const PATCH_CELLS = 20;
const LEVELS = 64;
/** Regions are joined in rounds, the smoothest borders first, so that one weak spot cannot join two things. */
const JOIN_BELOW = [0.03, 0.06, 0.1, 0.14, 0.18, 0.22];

/** Cuts the loose cells into convex pieces: things meet at a step in depth, or in a concave crease. */
export function segment(cloud: Cloud, palette: Palette, loose: Uint8Array): Segment[] {
  const links = linksOf(cloud, loose);
  const { segments, ownerOf } = patchesOf(links, loose);
  links.forEach((pairs, level) => {
    for (let at = 0; at < pairs.length; at += 2) {
      const a = pairs[at]!;
      const b = pairs[at + 1]!;
      if (ownerOf[a] === ownerOf[b]) continue;
      const border = borderBetween(ownerOf[a]!, ownerOf[b]!);
      border.links++;
      border.strength += Math.min(0.7, level / LEVELS);
      if (level < LEVELS) border.contacts++;
      // A few cells to either side, since colour's edge and depth's seldom fall on the same cell.
      const [before, after] = [a - 2 * (b - a), b + 2 * (b - a)];
      border.contrast += palette.contrast(loose[before] ? before : a, loose[after] ? after : b);
      border.gapM += Math.abs(cloud.depthM[a]! - cloud.depthM[b]!);
    }
  });
  for (const limit of JOIN_BELOW) {
    for (const one of segments) {
      for (const [other, border] of one.borders) {
        // A short border says little, as its mean is noisy.
        if (border.contacts && (border.strength + 0.3) / border.links < limit) {
          absorb(one, other);
          segments.delete(other);
        }
      }
    }
  }
  return [...segments];
}

/** Makes `other` part of `one`. */
export function absorb(one: Segment, other: Segment): void {
  for (const cell of other.cells) one.cells.push(cell);
  one.borders.delete(other);
  for (const [third, border] of other.borders) {
    third.borders.delete(other);
    if (third === one) continue;
    const joint = borderBetween(one, third);
    joint.links += border.links;
    joint.strength += border.strength;
    joint.contacts += border.contacts;
    joint.contrast += border.contrast;
    joint.gapM += border.gapM;
  }
  other.borders.clear();
}

function borderBetween(one: Segment, other: Segment): Border {
  let border = one.borders.get(other);
  if (!border) {
    border = { links: 0, strength: 0, contacts: 0, contrast: 0, gapM: 0 };
    one.borders.set(other, border);
    other.borders.set(one, border);
  }
  return border;
}

/** Pairs of neighbouring cells, listed by how strongly they are parted. The last list holds the steps. */
function linksOf(cloud: Cloud, loose: Uint8Array): number[][] {
  const { depthM, width, cellM } = cloud;
  const crease = creasesOf(cloud, loose);
  const links = Array.from({ length: LEVELS + 1 }, (): number[] => []);
  const link = (a: number, b: number): void => {
    if (!loose[b]) return;
    const step = Math.abs(depthM[a]! - depthM[b]!) / largestStepM(cellM, depthM[a]!);
    const strength = Math.min(0.99, Math.max(crease[a]!, crease[b]!, 2 * step - 1.2));
    links[step > 1 ? LEVELS : Math.floor(strength * LEVELS)]!.push(a, b);
  };
  for (let cell = 0; cell < loose.length - width; cell++) {
    if (!loose[cell]) continue;
    link(cell, cell + 1);
    link(cell, cell + width);
  }
  return links;
}

/** How sharply the surface folds inward at each cell: about the angle, in radians. */
function creasesOf({ points, normals, width }: Cloud, loose: Uint8Array): Float32Array {
  const fold = (from: number, to: number): number => {
    if (!normals[from + 2] || !normals[to + 2]) return 0;
    const x = points[to]! - points[from]!;
    const y = points[to + 1]! - points[from + 1]!;
    const z = points[to + 2]! - points[from + 2]!;
    const turn =
      (normals[from]! - normals[to]!) * x +
      (normals[from + 1]! - normals[to + 1]!) * y +
      (normals[from + 2]! - normals[to + 2]!) * z;
    return turn / Math.sqrt(x * x + y * y + z * z);
  };
  const crease = new Float32Array(loose.length);
  for (let cell = 2 * width; cell < loose.length - 2 * width; cell++) {
    if (!loose[cell]) continue;
    const sideways = loose[cell - 2] && loose[cell + 2] ? fold(3 * (cell - 2), 3 * (cell + 2)) : 0;
    const [above, below] = [cell - 2 * width, cell + 2 * width];
    crease[cell] = Math.max(0, sideways, loose[above] && loose[below] ? fold(3 * above, 3 * below) : 0);
  }
  return crease;
}

/** A watershed: small patches grow along the weakest links first, so that their borders follow the creases. */
function patchesOf(links: number[][], loose: Uint8Array): { segments: Set<Segment>; ownerOf: Segment[] } {
  const parent = new Int32Array(loose.length).fill(-1);
  const rootOf = (cell: number): number => {
    let root = cell;
    while (parent[root]! >= 0) root = parent[root]!;
    return root;
  };
  links.slice(0, LEVELS).forEach((pairs, level) => {
    for (let at = 0; at < pairs.length; at += 2) {
      const a = rootOf(pairs[at]!);
      const b = rootOf(pairs[at + 1]!);
      // A root holds its patch's size, negated.
      if (a === b || (level > 1 && -Math.max(parent[a]!, parent[b]!) >= PATCH_CELLS)) continue;
      const large = parent[a]! < parent[b]! ? a : b;
      const small = a + b - large;
      parent[large]! += parent[small]!;
      parent[small] = large;
    }
  });
  const segments = new Set<Segment>();
  const ownerOf = new Array<Segment>(loose.length);
  for (let cell = 0; cell < loose.length; cell++) {
    if (!loose[cell]) continue;
    const root = rootOf(cell);
    if (!ownerOf[root]) {
      ownerOf[root] = { cells: [], borders: new Map() };
      segments.add(ownerOf[root]);
    }
    ownerOf[cell] = ownerOf[root];
    ownerOf[root].cells.push(cell);
  }
  return { segments, ownerOf };
}
