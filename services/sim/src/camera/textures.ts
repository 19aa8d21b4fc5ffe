import { seededRandom } from "@robot-control/geometry";

// Each gives the brightness of a material at a place, near 1.

const random = seededRandom(7);
const LATTICE = Float32Array.from({ length: 64 * 64 }, random);
const latticeAt = (column: number, row: number): number => LATTICE[((row & 63) << 6) | (column & 63)]!;

/** Smooth, from 0 to 1. */
function noise(x: number, y: number): number {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const near = latticeAt(column, row) + (latticeAt(column + 1, row) - latticeAt(column, row)) * (x - column);
  const far = latticeAt(column, row + 1) + (latticeAt(column + 1, row + 1) - latticeAt(column, row + 1)) * (x - column);
  return near + (far - near) * (y - row);
}

export const wood = (x: number, y: number, z: number): number =>
  0.86 + 0.16 * noise((x + z) * 55 + 2 * noise(x * 6, y * 6), y * 3) + 0.07 * noise((x + z) * 170, y * 14);

const TILE_M = 0.4;

export function tiles(x: number, y: number): number {
  const u = x / TILE_M + 0.35;
  const v = y / TILE_M + 0.5;
  const fromJointM = TILE_M * Math.min(Math.abs(u - Math.round(u)), Math.abs(v - Math.round(v)));
  const tile = 0.88 + 0.09 * latticeAt(Math.floor(u), Math.floor(v)) + 0.08 * noise(x * 22, y * 22);
  return tile * Math.min(1, 0.7 + 50 * fromJointM);
}

const SKIRTING_M = 0.08;

export const paint = (x: number, y: number, z: number): number =>
  z < SKIRTING_M ? 1.15 : 0.95 + 0.04 * noise((x + y) * 30, z * 30) - (z < SKIRTING_M + 0.008 ? 0.2 : 0);
