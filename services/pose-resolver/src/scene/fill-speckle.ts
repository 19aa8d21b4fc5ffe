/** Readings on both sides of a gap that differ by more than this share are on different surfaces. */
const MAX_DIFFERENCE = 0.02;

function bridge(values: Uint16Array, before: number, after: number, step: number): void {
  const from = values[before]!;
  const rise = values[after]! - from;
  if (Math.abs(rise) > MAX_DIFFERENCE * from) return;
  for (let at = before + step; at < after; at += step)
    values[at] = from + (rise * (at - before)) / (after - before) + 0.5;
}

/**
 * Closes gaps of a few pixels within one surface, in place, as some cameras lose half their pixels at random.
 * Real holes stay.
 */
export function fillSpeckle(values: Uint16Array, width: number, maxGapPx: number): Uint16Array {
  const { length } = values;
  for (let start = values.indexOf(0); start >= 0; ) {
    const rowEnd = start - (start % width) + width;
    let end = start + 1;
    while (end < rowEnd && values[end] === 0) end++;
    if (end - start <= maxGapPx && end < rowEnd && start > rowEnd - width) bridge(values, start - 1, end, 1);
    // What is left of the run is bridged from the row above to one below.
    for (let at = start; at < end && start >= width; at++) {
      if (values[at] !== 0 || values[at - width] === 0) continue;
      const limit = Math.min(length, at + (maxGapPx + 1) * width);
      let below = at + width;
      while (below < limit && values[below] === 0) below += width;
      if (below < limit) bridge(values, at - width, below, width);
    }
    start = values.indexOf(0, end);
  }
  return values;
}
