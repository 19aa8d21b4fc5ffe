import {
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

  get filled(): DepthMap {
    this.#filled ??= fillSpeckle(this.depth, 2 * this.stride);
    return this.#filled;
  }

  /** Single readings, for what stands on a surface. */
  get fine(): PointCloud {
    this.#fine ??= toPointCloud(this.filled, this.stride, this.baseFromCamera);
    return this.#fine;
  }

  /** Half as dense and far less noisy, for surfaces. */
  get smooth(): PointCloud {
    this.#smooth ??= smoothCloud(this.filled, 2 * this.stride, this.baseFromCamera);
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
