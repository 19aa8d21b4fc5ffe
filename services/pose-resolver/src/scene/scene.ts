import {
  type Box,
  type Camera,
  type DepthMap,
  invert,
  type Pixel,
  type PointCloud,
  project,
  type Transform,
  toPointCloud,
  transformPoint,
  type Vec3,
} from "@robot-control/geometry";
import { fillSpeckle } from "./fill-speckle.ts";
import { smoothCloud } from "./smooth-cloud.ts";
import { findSurfaces, flatnessM, type Surface } from "./surfaces.ts";

/** Clouds have about this many points on their long side at any resolution, which bounds the work. */
const FINE_SIDE = 320;

/** One frame's depth, in base_link as it stood at the capture. Each part is worked out when first needed. */
export class Scene {
  readonly camera: Camera;
  readonly cameraFromBase: Transform;
  /** Pixels for each point of the fine cloud, on a side. */
  readonly stride: number;
  #filled: DepthMap | undefined;
  #fine: PointCloud | undefined;
  #smooth: PointCloud | undefined;
  #surfaces: Surface[] | undefined;

  constructor(
    readonly depth: DepthMap,
    readonly baseFromCamera: Transform,
  ) {
    this.camera = depth.camera;
    this.cameraFromBase = invert(baseFromCamera);
    this.stride = Math.max(1, Math.round(Math.max(depth.camera.width, depth.camera.height) / FINE_SIDE));
  }

  /** A part of the depth image, row after row, with its speckle closed. */
  filledIn({ x1, y1, x2, y2 }: Box): Uint16Array {
    const [columns, { width }] = [x2 - x1, this.camera];
    const values = new Uint16Array(columns * (y2 - y1));
    for (let row = y1; row < y2; row++)
      values.set(this.depth.values.subarray(row * width + x1, row * width + x2), (row - y1) * columns);
    return fillSpeckle(values, columns, 2 * this.stride);
  }

  get filled(): DepthMap {
    this.#filled ??= {
      ...this.depth,
      values: this.filledIn({ x1: 0, y1: 0, x2: this.camera.width, y2: this.camera.height }),
    };
    return this.#filled;
  }

  /** Single readings, for what stands on a surface. */
  get fine(): PointCloud {
    this.#fine ??= toPointCloud(this.filled, this.stride, this.baseFromCamera);
    return this.#fine;
  }

  /** Half as dense and far less noisy, for surfaces. */
  get smooth(): PointCloud {
    this.#smooth ??= smoothCloud(this.depth, 2 * this.stride, this.baseFromCamera);
    return this.#smooth;
  }

  get surfaces(): Surface[] {
    this.#surfaces ??= findSurfaces(this.smooth, this.baseFromCamera.translation);
    return this.#surfaces;
  }

  rangeTo(x: number, y: number, z: number): number {
    const [cameraX, cameraY, cameraZ] = this.baseFromCamera.translation;
    return Math.sqrt((x - cameraX) ** 2 + (y - cameraY) ** 2 + (z - cameraZ) ** 2);
  }

  flatnessAt(x: number, y: number, z: number): number {
    return flatnessM(this.rangeTo(x, y, z));
  }

  pixelOf(point: Vec3): Pixel | undefined {
    return project(this.camera, transformPoint(this.cameraFromBase, point));
  }
}
