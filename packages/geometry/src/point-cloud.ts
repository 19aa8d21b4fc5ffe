import { type Camera, rayTable } from "./camera-model.ts";
import { IDENTITY, rotationMatrix, type Transform, type Vec3 } from "./transform.ts";

/** Distance along the optical axis for each of the camera's pixels. Zero is no reading. */
export interface DepthMap {
  readonly camera: Camera;
  readonly values: Uint16Array;
  readonly scaleM: number;
}

/** Points laid out as an image. Point (column, row) comes from pixel (column × stride, row × stride). */
export interface PointCloud {
  readonly width: number;
  readonly height: number;
  readonly stride: number;
  /** x, y and z of each point; NaN where there is no reading. */
  readonly xyz: Float32Array;
}

/** In the optical frame, or in the frame that `targetFromCamera` leads to. */
export function toPointCloud(depth: DepthMap, stride = 1, targetFromCamera: Transform = IDENTITY): PointCloud {
  const { camera, values, scaleM } = depth;
  const width = Math.ceil(camera.width / stride);
  const height = Math.ceil(camera.height / stride);
  const rays = rayTable(camera, stride);
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = rotationMatrix(targetFromCamera.rotation);
  const [tx, ty, tz] = targetFromCamera.translation;
  const xyz = new Float32Array(width * height * 3);
  for (let row = 0, index = 0; row < height; row++) {
    const rowStart = row * stride * camera.width;
    for (let column = 0; column < width; column++, index++) {
      const z = values[rowStart + column * stride]! * scaleM || Number.NaN;
      const x = rays[2 * index]! * z;
      const y = rays[2 * index + 1]! * z;
      xyz[3 * index] = xx * x + yx * y + zx * z + tx;
      xyz[3 * index + 1] = xy * x + yy * y + zy * z + ty;
      xyz[3 * index + 2] = xz * x + yz * y + zz * z + tz;
    }
  }
  return { width, height, stride, xyz };
}

export function pointAt({ xyz }: PointCloud, index: number): Vec3 {
  return [xyz[3 * index]!, xyz[3 * index + 1]!, xyz[3 * index + 2]!];
}

export const hasPoint = ({ xyz }: PointCloud, index: number): boolean => !Number.isNaN(xyz[3 * index]);
