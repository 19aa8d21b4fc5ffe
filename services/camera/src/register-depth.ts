import {
  type Camera,
  type DepthMap,
  IDENTITY,
  isDistorted,
  isNear,
  project,
  rayTable,
  type Transform,
  unprojectAll,
} from "@robot-control/geometry";

/** Readings that land on one pixel and differ by more than this share are different surfaces. */
const SURFACE_GAP = 0.02;
/** A little over half a pixel, so that neighbours overlap and leave no cracks on a slanted surface. */
const SPLAT_RADIUS = 0.6;

function isSameLens(a: Camera, b: Camera): boolean {
  const numbers = ({ width, height, fx, fy, cx, cy }: Camera): number[] => [width, height, fx, fy, cx, cy];
  const isSamePinhole = numbers(a).every((value, index) => Math.abs(value - numbers(b)[index]!) < 0.05);
  return isSamePinhole && a.distortion.join() === b.distortion.join();
}

/** From the same place, rows map to rows and columns to columns, and nothing hides anything. */
function rescaled({ camera: from, values: readings, scaleM }: DepthMap, color: Camera): DepthMap {
  const { width, height, fx, fy, cx, cy } = color;
  const columns = new Int32Array(width).map((_, column) => Math.round(((column - cx) * from.fx) / fx + from.cx));
  const values = new Uint16Array(width * height);
  for (let row = 0, previous = -1; row < height; row++) {
    const source = Math.round(((row - cy) * from.fy) / fy + from.cy);
    if (source < 0 || source >= from.height) continue;
    const start = row * width;
    if (source === previous) values.copyWithin(start, start - width, start);
    else {
      const line = readings.subarray(source * from.width, (source + 1) * from.width);
      for (let column = 0; column < width; column++) values[start + column] = line[columns[column]!] ?? 0;
    }
    previous = source;
  }
  return { camera: color, values, scaleM };
}

/** The depth image as the colour camera would have seen it. Each pixel gets one reading, never a blend of two. */
export function registerDepth(depth: DepthMap, color: Camera, colorFromDepth: Transform): DepthMap {
  if (isNear(colorFromDepth, IDENTITY, 0.0005, 0.0005)) {
    if (isSameLens(depth.camera, color)) return { ...depth, camera: color };
    if (depth.camera.distortion.join() === color.distortion.join()) return rescaled(depth, color);
  }
  const { width, height, fx, fy, cx, cy } = color;
  const xyz = unprojectAll(depth, colorFromDepth);
  const values = new Uint16Array(width * height);
  const offCentre = new Float32Array(values.length);
  const radiusX = Math.max(0.5, (SPLAT_RADIUS * fx) / depth.camera.fx);
  const radiusY = Math.max(0.5, (SPLAT_RADIUS * fy) / depth.camera.fy);
  const distorted = isDistorted(color);
  // Far outside the image, a distortion polynomial folds back into it.
  const [cornerX, cornerY] = rayTable(color, Math.max(width, height));
  const maxSlopeSquared = 1.5 * (cornerX! ** 2 + cornerY! ** 2);

  for (let at = 0; at < xyz.length; at += 3) {
    const z = xyz[at + 2]!;
    const value = Math.round(z / depth.scaleM);
    if (!(depth.values[at / 3] && value > 0 && value < 65536)) continue;
    const slopeX = xyz[at]! / z;
    const slopeY = xyz[at + 1]! / z;
    if (distorted && slopeX * slopeX + slopeY * slopeY > maxSlopeSquared) continue;
    const pixel = distorted ? project(color, [slopeX, slopeY, 1]) : undefined;
    const u = pixel ? pixel[0] : fx * slopeX + cx;
    const v = pixel ? pixel[1] : fy * slopeY + cy;
    for (let row = Math.max(0, Math.ceil(v - radiusY)); row <= v + radiusY && row < height; row++) {
      for (let column = Math.max(0, Math.ceil(u - radiusX)); column <= u + radiusX && column < width; column++) {
        const index = row * width + column;
        const rival = values[index]!;
        const distance = (column - u) ** 2 + (row - v) ** 2;
        const isSameSurface = Math.abs(value - rival) <= SURFACE_GAP * value;
        if (rival !== 0 && (isSameSurface ? distance >= offCentre[index]! : value > rival)) continue;
        values[index] = value;
        offCentre[index] = distance;
      }
    }
  }
  return { camera: color, values, scaleM: depth.scaleM };
}
