import type { DepthMap } from "@robot-control/geometry";

/** Readings on both sides of a gap that differ by more than this share are on different surfaces. */
const MAX_DIFFERENCE = 0.02;

/** Closes gaps of a few pixels within one surface, as some cameras lose half their pixels at random. Real holes stay. */
export function fillSpeckle(depth: DepthMap, maxGapPx: number): DepthMap {
  const { width } = depth.camera;
  const values = depth.values.slice();
  const bridge = (first: number, step: number, end: number): void => {
    const before = values[first - step]!;
    let span = 2;
    while (span <= maxGapPx + 1 && first + (span - 1) * step < end && values[first + (span - 1) * step] === 0) span++;
    const last = first + (span - 1) * step;
    if (span > maxGapPx + 1 || last >= end || Math.abs(values[last]! - before) > MAX_DIFFERENCE * before) return;
    for (let at = 1; at < span; at++)
      values[first + (at - 1) * step] = before + ((values[last]! - before) * at) / span + 0.5;
  };
  for (let index = 1; index < values.length; index++) {
    if (values[index] === 0 && values[index - 1] !== 0 && index % width > 0)
      bridge(index, 1, index - (index % width) + width);
  }
  for (let index = width; index < values.length; index++) {
    if (values[index] === 0 && values[index - width] !== 0) bridge(index, width, values.length);
  }
  return { ...depth, values };
}
