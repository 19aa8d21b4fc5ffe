import { type DepthMap, type PointCloud, resizeCamera, type Transform, toPointCloud } from "@robot-control/geometry";

/** Readings of one block that deviate by more than this share of their depth lie on both sides of an edge. */
const MAX_DEVIATION = 0.022;

/** The mean of 4 × 4 readings for each block in a row of them. It is the hottest loop, so it is unrolled and has no branches. */
function averageRow(values: Uint16Array, first: number, imageWidth: number, blockPx: number, means: Uint16Array): void {
  // Mirrored about the block's centre, so that a slope averages to the centre's depth.
  const [outer, inner] = [blockPx >> 3, (3 * blockPx) >> 3];
  const steps = Int32Array.of(outer, inner, blockPx - 1 - inner, blockPx - 1 - outer);
  for (let column = 0; column < means.length; column++) {
    let sum = 0;
    let readings = 0;
    let squares = 0;
    for (let line = 0; line < 4; line++) {
      const at = first + steps[line]! * imageWidth + column * blockPx;
      const a = values[at + steps[0]!]!;
      const b = values[at + steps[1]!]!;
      const c = values[at + steps[2]!]!;
      const d = values[at + steps[3]!]!;
      // A hole adds nothing to any of the three.
      sum += a + b + c + d;
      squares += a * a + b * b + c * c + d * d;
      readings += ((a + 65535) >> 16) + ((b + 65535) >> 16) + ((c + 65535) >> 16) + ((d + 65535) >> 16);
    }
    if (readings > 0 && squares * readings - sum * sum <= MAX_DEVIATION * MAX_DEVIATION * sum * sum)
      means[column] = sum / readings + 0.5;
  }
}

/** A point for each square block of pixels, from the block's mean depth. A block across an edge gives none. */
export function smoothCloud(
  { camera, values, scaleM }: DepthMap,
  blockPx: number,
  baseFromCamera: Transform,
): PointCloud {
  const [width, height] = [Math.floor(camera.width / blockPx), Math.floor(camera.height / blockPx)];
  const means = new Uint16Array(width * height);
  for (let row = 0; row < height; row++) {
    averageRow(
      values,
      row * blockPx * camera.width,
      camera.width,
      blockPx,
      means.subarray(row * width, (row + 1) * width),
    );
  }
  const blocks = resizeCamera({ ...camera, width: width * blockPx, height: height * blockPx }, width, height);
  const { xyz } = toPointCloud({ camera: blocks, values: means, scaleM }, 1, baseFromCamera);
  return { width, height, stride: blockPx, xyz };
}
