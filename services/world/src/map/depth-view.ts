import {
  type DepthMap,
  invert,
  isDistorted,
  type Matrix3,
  project,
  rayTable,
  rotationMatrix,
  type Transform,
  type Vec3,
} from "@robot-control/geometry";

const MAX_COLUMNS = 160;

/** A depth image at a size that is quick to search, with its points in the base's frame. */
export class DepthView {
  readonly columns: number;
  readonly rows: number;
  /** Zero is no reading. */
  readonly depthsM: Float32Array;
  /** x, y and z of each sample in turn. */
  readonly points: Float32Array;
  /** The depth of the point that `sampleAt` was last asked about. */
  askedDepthM = 0;
  readonly #stride: number;
  readonly #toCamera: Matrix3;
  readonly #shift: Vec3;
  readonly #isDistorted: boolean;

  constructor(
    private readonly depth: DepthMap,
    baseFromCamera: Transform,
  ) {
    const { camera, values, scaleM } = depth;
    const stride = Math.ceil(camera.width / MAX_COLUMNS);
    [this.#stride, this.columns, this.rows] = [
      stride,
      Math.ceil(camera.width / stride),
      Math.ceil(camera.height / stride),
    ];
    const cameraFromBase = invert(baseFromCamera);
    [this.#toCamera, this.#shift, this.#isDistorted] = [
      rotationMatrix(cameraFromBase.rotation),
      cameraFromBase.translation,
      isDistorted(camera),
    ];
    this.depthsM = new Float32Array(this.columns * this.rows);
    this.points = new Float32Array(3 * this.depthsM.length);
    const rays = rayTable(camera, stride);
    const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = rotationMatrix(baseFromCamera.rotation);
    const [tx, ty, tz] = baseFromCamera.translation;
    for (let at = 0; at < this.depthsM.length; at++) {
      const z = values[stride * (Math.floor(at / this.columns) * camera.width + (at % this.columns))]! * scaleM;
      const x = rays[2 * at]! * z;
      const y = rays[2 * at + 1]! * z;
      this.depthsM[at] = z;
      this.points[3 * at] = xx * x + yx * y + zx * z + tx;
      this.points[3 * at + 1] = xy * x + yy * y + zy * z + ty;
      this.points[3 * at + 2] = xz * x + yz * y + zz * z + tz;
    }
  }

  pointAt(at: number): Vec3 {
    return [this.points[3 * at]!, this.points[3 * at + 1]!, this.points[3 * at + 2]!];
  }

  /** The sample that looks towards a point of the base's frame, or -1. It has neighbours on all sides. */
  sampleAt(x: number, y: number, z: number): number {
    const m = this.#toCamera;
    const { camera } = this.depth;
    const ahead = m[2] * x + m[5] * y + m[8] * z + this.#shift[2];
    if (ahead < 0.05) return -1;
    const right = (m[0] * x + m[3] * y + m[6] * z + this.#shift[0]) / ahead;
    const down = (m[1] * x + m[4] * y + m[7] * z + this.#shift[1]) / ahead;
    let u = camera.fx * right + camera.cx;
    let v = camera.fy * down + camera.cy;
    // Far outside the picture, a lens's polynomial folds back into it.
    if (Math.abs(u / camera.width - 0.5) > 0.7 || Math.abs(v / camera.height - 0.5) > 0.7) return -1;
    if (this.#isDistorted) [u, v] = project(camera, [right, down, 1])!;
    const column = Math.round(u / this.#stride);
    const row = Math.round(v / this.#stride);
    this.askedDepthM = ahead;
    return column > 0 && row > 0 && column < this.columns - 1 && row < this.rows - 1 ? row * this.columns + column : -1;
  }

  /** Whether all that it shows around a point lies well behind it, so that nothing is there. */
  seesThrough(x: number, y: number, z: number, byM: number): boolean {
    const at = this.sampleAt(x, y, z);
    if (at < 0) return false;
    return [at, at - 1, at + 1, at - this.columns, at + this.columns].every(
      (near) => this.depthsM[near]! > this.askedDepthM + byM,
    );
  }
}
