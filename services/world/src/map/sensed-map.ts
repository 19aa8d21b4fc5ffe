import { distanceTransform } from "@robot-control/geometry";
import { type Bounds, between } from "./raster.ts";

export const CELL_M = 0.025;
const [SHIFT, SIDE, MASK] = [6, 64, 63];
/** About 1,500 square metres, in 35 MB. */
const MAX_TILES = 600;

/** What a cell may be marked with. */
export const MARK = {
  /** A lidar's return. */
  lidar: 1,
  /** Depth showed something above the floor. */
  raised: 2,
  /** Depth showed no floor, but something below it. */
  drop: 4,
  /** Depth showed the floor, or the base has stood on it. */
  floor: 8,
  /** The raised thing was one that the lidar showed too, so it goes when the lidar's returns do. */
  echo: 16,
  /** Unseen, and beside a drop, which may go on there. */
  brink: 32,
} as const;
export const OBSTACLE = MARK.lidar | MARK.raised | MARK.drop | MARK.brink;

export class Tile {
  readonly marks = new Uint8Array(SIDE * SIDE);
  readonly markWords = new Int32Array(this.marks.buffer);
  /** Of what is raised. */
  readonly heightsCm = new Uint8Array(SIDE * SIDE);
  /** When a sensor last showed each cell to be free. Zero is never. */
  readonly clearedAtS = new Float32Array(SIDE * SIDE);
  /** One more row and column than it has cells, to interpolate across its edge. Worked out when first needed. */
  distancesM: Float32Array | undefined;
  hasChanged = false;

  constructor(
    readonly column: number,
    readonly row: number,
  ) {}
}

/** The cell whose centre is nearest. */
export const cellOf = (metres: number): number => Math.floor(metres / CELL_M + 0.5) | 0;
export const indexIn = (column: number, row: number): number => ((row & MASK) << SHIFT) | (column & MASK);
const keyOf = (column: number, row: number): number => (column << 15) + row;

/** What the sensors have shown of the floor, in tiles that are made where the robot goes. */
export class SensedMap {
  readonly #tiles = new Map<number, Tile>();
  #last: Tile | undefined;
  readonly #border: number;

  /** Distances are exact up to `reachM`, and no more than that beyond it. */
  constructor(readonly reachM: number) {
    this.#border = Math.min(Math.ceil(reachM / CELL_M), SIDE - 1);
  }

  get bounds(): Bounds | undefined {
    const tiles = [...this.#tiles.values()];
    if (tiles.length === 0) return undefined;
    const [xs, ys] = [tiles.map(({ column }) => column * SIDE * CELL_M), tiles.map(({ row }) => row * SIDE * CELL_M)];
    const sideM = SIDE * CELL_M;
    return {
      minX: Math.min(...xs),
      minY: Math.min(...ys),
      maxX: Math.max(...xs) + sideM,
      maxY: Math.max(...ys) + sideM,
    };
  }

  get isMarked(): boolean {
    return [...this.#tiles.values()].some(({ marks }) => marks.some((it) => it & OBSTACLE));
  }

  /** The tile that holds a cell, if anything is known of it. */
  find(column: number, row: number): Tile | undefined {
    const last = this.#last;
    if (last && last.column === column >> SHIFT && last.row === row >> SHIFT) return last;
    const tile = this.#tiles.get(keyOf(column >> SHIFT, row >> SHIFT));
    if (tile) this.#last = tile;
    return tile;
  }

  tile(column: number, row: number): Tile {
    const known = this.find(column, row);
    if (known) return known;
    const tile = new Tile(column >> SHIFT, row >> SHIFT);
    this.#tiles.set(keyOf(tile.column, tile.row), tile);
    return tile;
  }

  marksAt(column: number, row: number): number {
    return this.find(column, row)?.marks[indexIn(column, row)] ?? 0;
  }

  clearedAtS(column: number, row: number): number {
    return this.find(column, row)?.clearedAtS[indexIn(column, row)] ?? 0;
  }

  /** Notes that the cells along a ray were seen to be free. */
  clearAlong(x: number, y: number, headingRad: number, lengthM: number, nowS: number): void {
    const [cos, sin] = [Math.cos(headingRad), Math.sin(headingRad)];
    const longer = Math.max(Math.abs(cos), Math.abs(sin));
    let across = x / CELL_M + 0.5;
    let up = y / CELL_M + 0.5;
    let tile = this.tile(Math.floor(across), Math.floor(up));
    for (let steps = (longer * lengthM) / CELL_M; steps > 0; steps--, across += cos / longer, up += sin / longer) {
      const column = Math.floor(across) | 0;
      const row = Math.floor(up) | 0;
      if (tile.column !== column >> SHIFT || tile.row !== row >> SHIFT) tile = this.tile(column, row);
      tile.clearedAtS[((row & MASK) << SHIFT) | (column & MASK)] = nowS;
    }
  }

  /** Call `settle` after the last change. */
  change(column: number, row: number, added: number, removed = 0): void {
    const tile = this.tile(column, row);
    const index = indexIn(column, row);
    const before = tile.marks[index]!;
    const after = (before & ~removed) | added;
    tile.marks[index] = after;
    if (!(before & OBSTACLE) !== !(after & OBSTACLE)) tile.hasChanged = true;
  }

  hasMarkNear(column: number, row: number, marks: number, cells: number): boolean {
    for (let y = row - cells; y <= row + cells; y++) {
      for (let x = column - cells; x <= column + cells; x++) if (this.marksAt(x, y) & marks) return true;
    }
    return false;
  }

  /** Visits each cell with one of these marks, in the tiles within `rangeM` of a point. */
  forEachMarked(
    marks: number,
    x: number,
    y: number,
    rangeM: number,
    visit: (column: number, row: number, has: number) => void,
  ): void {
    const reach = rangeM / CELL_M + SIDE / 2;
    for (const tile of this.#tiles.values()) {
      const [left, bottom] = [tile.column << SHIFT, tile.row << SHIFT];
      if (Math.max(Math.abs(left + SIDE / 2 - x / CELL_M), Math.abs(bottom + SIDE / 2 - y / CELL_M)) > reach) continue;
      const cells = tile.marks;
      // Four at a time, as few cells are marked.
      const words = tile.markWords;
      for (let word = 0; word < words.length; word++) {
        if (!(words[word]! & (marks * 0x01010101))) continue;
        for (let index = 4 * word; index < 4 * word + 4; index++) {
          if (cells[index]! & marks) visit(left + (index & MASK), bottom + (index >> SHIFT), cells[index]!);
        }
      }
    }
  }

  /** Drops the distances that changes have outdated, and past the limit the tiles that are farthest from the robot. */
  settle({ x, y }: { x: number; y: number }): void {
    for (const tile of [...this.#tiles.values()].filter(({ hasChanged }) => hasChanged)) {
      tile.hasChanged = false;
      for (const up of [-1, 0, 1]) {
        for (const across of [-1, 0, 1])
          this.tile((tile.column + across) << SHIFT, (tile.row + up) << SHIFT).distancesM = undefined;
      }
    }
    if (this.#tiles.size <= MAX_TILES) return;
    const away = ({ column, row }: Tile): number =>
      Math.hypot((column << SHIFT) - cellOf(x), (row << SHIFT) - cellOf(y));
    for (const tile of [...this.#tiles.values()].sort((a, b) => away(a) - away(b)).slice(0.9 * MAX_TILES)) {
      this.#tiles.delete(keyOf(tile.column, tile.row));
    }
    this.#last = undefined;
  }

  /** To the nearest obstacle. */
  distanceAt(x: number, y: number): number {
    const column = Math.floor(x / CELL_M);
    const row = Math.floor(y / CELL_M);
    const tile = this.find(column, row);
    if (!tile) return this.reachM;
    tile.distancesM ??= this.#distancesIn(tile);
    return between(
      tile.distancesM,
      (row & MASK) * (SIDE + 1) + (column & MASK),
      SIDE + 1,
      x / CELL_M - column,
      y / CELL_M - row,
    );
  }

  #distancesIn(tile: Tile): Float32Array {
    const border = this.#border;
    const side = SIDE + 1 + 2 * border;
    const [left, bottom] = [(tile.column << SHIFT) - border, (tile.row << SHIFT) - border];
    const isFree = new Uint8Array(side * side).fill(1);
    const middle = (side - 1) / 2;
    this.forEachMarked(
      OBSTACLE,
      (left + middle) * CELL_M,
      (bottom + middle) * CELL_M,
      middle * CELL_M,
      (column, row) => {
        if (column >= left && row >= bottom && column < left + side && row < bottom + side)
          isFree[(row - bottom) * side + column - left] = 0;
      },
    );
    const distancesM = new Float32Array((SIDE + 1) ** 2).fill(this.reachM);
    if (!isFree.includes(0)) return distancesM;
    const cells = distanceTransform(isFree, side);
    for (let row = 0, at = 0; row <= SIDE; row++) {
      for (let column = 0; column <= SIDE; column++, at++) {
        distancesM[at] = Math.min(CELL_M * cells[(row + border) * side + column + border]!, this.reachM);
      }
    }
    return distancesM;
  }
}
