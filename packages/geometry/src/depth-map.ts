import { type Camera, rayTable } from "./camera-model.ts";
import { IDENTITY, rotationMatrix, type Transform } from "./transform.ts";

/** Distance along the optical axis for each of the camera's pixels. Zero is no reading. */
export interface DepthMap<Values extends ArrayLike<number> = Uint16Array> {
  readonly camera: Camera;
  readonly values: Values;
  readonly scaleM: number;
}

/**
 * x, y and z of each pixel in turn, in the optical frame or in the one that `targetFromCamera` leads to.
 * A pixel with no reading gives the camera's own position.
 */
export function unprojectAll(
  { camera, values, scaleM }: DepthMap<Uint16Array | Float32Array>,
  targetFromCamera: Transform = IDENTITY,
): Float32Array {
  const rays = rayTable(camera);
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = rotationMatrix(targetFromCamera.rotation);
  const [tx, ty, tz] = targetFromCamera.translation;
  const xyz = new Float32Array(3 * values.length);
  for (let index = 0; index < values.length; index++) {
    const z = values[index]! * scaleM;
    const x = rays[2 * index]! * z;
    const y = rays[2 * index + 1]! * z;
    xyz[3 * index] = xx * x + yx * y + zx * z + tx;
    xyz[3 * index + 1] = xy * x + yy * y + zy * z + ty;
    xyz[3 * index + 2] = xz * x + yz * y + zz * z + tz;
  }
  return xyz;
}
