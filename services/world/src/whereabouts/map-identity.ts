import { randomUUID } from "node:crypto";
import { OCCUPIED, type PublishedMap } from "../map/published-map.ts";

/** A map as it is recognised again: x and y of some of its walls' cells in turn. */
export interface KnownMap {
  readonly id: string;
  readonly walls: readonly number[];
}

const SAMPLES = 200;
/** SLAM moves a wall by this much as it goes. */
const SAME_WALL_M = 0.11;
/** The share of the samples that must still be walls. A new version of the map in use may have closed a loop. */
const [SAME_SHARE, GROWN_SHARE] = [0.8, 0.5];

function wallsOf(map: PublishedMap): number[] {
  const { cells, width } = map.grid;
  const occupied: number[] = [];
  for (let at = 0; at < cells.length; at++) if (cells[at]! >= OCCUPIED) occupied.push(at);
  // By the golden ratio, as an even stride can fall in step with the rows.
  return Array.from({ length: Math.min(SAMPLES, occupied.length) }, (_, at) => {
    const cell = occupied[Math.floor(((at * 0.6180339887) % 1) * occupied.length)]!;
    const { x, y } = map.centreOf(cell % width, Math.floor(cell / width));
    return [x, y].map((metres) => Math.round(100 * metres) / 100);
  }).flat();
}

function agreement(map: PublishedMap, { walls }: KnownMap): number {
  let held = 0;
  for (let at = 0; at < walls.length; at += 2) if (map.distanceAt(walls[at]!, walls[at + 1]!) < SAME_WALL_M) held++;
  return walls.length > 0 ? (2 * held) / walls.length : 0;
}

/** A map is a known one if that one's walls stand in it, at the same coordinates. So it may grow, but not shift. */
export function recognise(map: PublishedMap, known: readonly KnownMap[], inUse: string | undefined): KnownMap {
  const [best] = known
    .map((it) => ({ id: it.id, share: agreement(map, it) }))
    .filter(({ id, share }) => share >= (id === inUse ? GROWN_SHARE : SAME_SHARE))
    .sort((a, b) => b.share - a.share);
  return { id: best?.id ?? randomUUID(), walls: wallsOf(map) };
}
