import { type DepthMap, type PointCloud, resizeCamera, type Transform, toPointCloud } from "@robot-control/geometry";

const SAMPLES_PER_SIDE = 4;
/** Readings of one block that deviate by more than this share of their depth lie on both sides of an edge. */
const MAX_DEVIATION = 0.022;

/** A point for each square block of pixels, from the block's mean depth. A block across an edge gives none. */
export function smoothCloud(
  { camera, values, scaleM }: DepthMap,
  blockPx: number,
  baseFromCamera: Transform,
): PointCloud {
  const [width, height] = [Math.floor(camera.width / blockPx), Math.floor(camera.height / blockPx)];
  const count = Math.min(blockPx, SAMPLES_PER_SIDE);
  const spread = Array.from({ length: count }, (_, index) => Math.round(((index + 0.5) * blockPx) / count - 0.5));
  // Mirrored about the block's centre, so that a slope averages to the centre's depth.
  const steps = spread.map((step, index) => (index < count / 2 ? step : blockPx - 1 - spread[count - 1 - index]!));
  const offsets = Int32Array.from(steps.flatMap((row) => steps.map((column) => row * camera.width + column)));
  const means = new Uint16Array(width * height);
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0; column < width; column++, index++) {
      const corner = (row * camera.width + column) * blockPx;
      let sum = 0;
      let readings = 0;
      let squares = 0;
      // No branches, as this is the hottest loop. A hole adds nothing to any of the three.
      for (let sample = 0; sample < offsets.length; sample++) {
        const value = values[corner + offsets[sample]!]!;
        sum += value;
        squares += value * value;
        readings += (value + 65535) >>> 16;
      }
      if (readings > 0 && squares * readings - sum * sum <= MAX_DEVIATION ** 2 * sum * sum)
        means[index] = sum / readings + 0.5;
    }
  }
  const blocks = resizeCamera({ ...camera, width: width * blockPx, height: height * blockPx }, width, height);
  return { ...toPointCloud({ camera: blocks, values: means, scaleM }, 1, baseFromCamera), stride: blockPx };
}
