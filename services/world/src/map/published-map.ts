import { FailureCode } from "@robot-control/contracts/common";
import { distanceTransform, type PlanarPose } from "@robot-control/geometry";
import { movedBy } from "@robot-control/kinematics";
import { Refusal } from "../refusal.ts";
import { type Bounds, between, boundsAround } from "./raster.ts";

/** A `nav_msgs/OccupancyGrid`: -1 is unknown, and 0 to 100 the chance of an obstacle. */
export interface Occupancy {
  readonly width: number;
  readonly height: number;
  readonly resolutionM: number;
  /** The outer corner of the first cell. */
  readonly origin: PlanarPose;
  readonly cells: ArrayLike<number>;
}

/** 200 m square at 5 cm. */
export const MAX_MAP_CELLS = 16_000_000;
/** As map_server's usual threshold. A keep-out mask's lesser values only mean "rather not". */
export const OCCUPIED = 65;

export function mapProblem({ width, height, resolutionM, origin, cells }: Occupancy): string | undefined {
  if (width * height > MAX_MAP_CELLS) {
    return `has ${width}×${height} cells, and the limit is ${MAX_MAP_CELLS}. Crop it, or save it with a coarser resolution`;
  }
  const isSound =
    width > 1 &&
    height > 1 &&
    cells.length === width * height &&
    resolutionM > 0.001 &&
    Number.isFinite(resolutionM + origin.x + origin.y + origin.yaw);
  return isSound
    ? undefined
    : `is ${width}×${height} cells of ${resolutionM} m with ${cells.length} values, which cannot be. Check its server`;
}

/** The robot's own map, or its keep-out mask. */
export class PublishedMap {
  readonly bounds: Bounds;
  readonly #cos: number;
  readonly #sin: number;
  #distances: Float32Array | undefined;

  constructor(
    readonly grid: Occupancy,
    name = "The map",
  ) {
    const problem = mapProblem(grid);
    if (problem) throw new Refusal(FailureCode.OUT_OF_RANGE, `${name} ${problem}.`);
    const { width, height, resolutionM, origin } = grid;
    [this.#cos, this.#sin] = [Math.cos(origin.yaw) / resolutionM, Math.sin(origin.yaw) / resolutionM];
    this.bounds = boundsAround(
      [0, width].flatMap((column) => [0, height].map((row) => this.centreOf(column - 0.5, row - 0.5))),
    );
  }

  centreOf(column: number, row: number): PlanarPose {
    const { origin, resolutionM } = this.grid;
    return movedBy(origin, { x: (column + 0.5) * resolutionM, y: (row + 0.5) * resolutionM, yaw: 0 });
  }

  /** Unknown outside it. */
  valueAt(x: number, y: number): number {
    const { origin, width, height, cells } = this.grid;
    const column = Math.floor(this.#cos * (x - origin.x) + this.#sin * (y - origin.y));
    const row = Math.floor(this.#cos * (y - origin.y) - this.#sin * (x - origin.x));
    return column >= 0 && row >= 0 && column < width && row < height ? cells[row * width + column]! : -1;
  }

  /** To the centre of the nearest occupied cell. */
  distanceAt(x: number, y: number): number {
    const { origin, width, height, resolutionM } = this.grid;
    this.#distances ??= this.#measure();
    const across = this.#cos * (x - origin.x) + this.#sin * (y - origin.y) - 0.5;
    const up = this.#cos * (y - origin.y) - this.#sin * (x - origin.x) - 0.5;
    const u = Math.min(Math.max(across, 0), width - 1.001);
    const v = Math.min(Math.max(up, 0), height - 1.001);
    const inside = between(this.#distances, (v | 0) * width + (u | 0), width, u - (u | 0), v - (v | 0));
    return resolutionM * (u === across && v === up ? inside : Math.hypot(inside, across - u, up - v));
  }

  #measure(): Float32Array {
    const { cells, width } = this.grid;
    const isFree = new Uint8Array(cells.length);
    for (let at = 0; at < isFree.length; at++) isFree[at] = cells[at]! < OCCUPIED ? 1 : 0;
    return distanceTransform(isFree, width);
  }
}
