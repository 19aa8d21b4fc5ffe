/** For each cell, the exact distance in cells to the nearest one that is not set, or to just beyond the border. */
export function distanceTransform(isSet: Uint8Array, width: number): Float32Array {
  const height = isSet.length / width;
  const upright = new Float32Array(isSet.length);
  for (let index = 0; index < isSet.length; index++) {
    upright[index] = isSet[index] ? 1 + (index >= width ? upright[index - width]! : 0) : 0;
  }
  for (let index = isSet.length - 1; index >= 0; index--) {
    upright[index] = Math.min(upright[index]!, 1 + (index < isSet.length - width ? upright[index + width]! : 0));
  }
  // Along each row, the lower envelope of one parabola for each column (Felzenszwalb and Huttenlocher).
  const distances = new Float32Array(isSet.length);
  const apexes = new Int32Array(width);
  const starts = new Float32Array(width);
  for (let row = 0; row < height; row++) {
    const first = row * width;
    const lifted = (column: number): number => upright[first + column]! ** 2 + column * column;
    let top = 0;
    apexes[0] = 0;
    starts[0] = Number.NEGATIVE_INFINITY;
    for (let column = 1; column < width; column++) {
      let crossing = 0;
      for (; ; top--) {
        crossing = (lifted(column) - lifted(apexes[top]!)) / (2 * (column - apexes[top]!));
        if (crossing > starts[top]!) break;
      }
      apexes[++top] = column;
      starts[top] = crossing;
    }
    for (let column = width - 1; column >= 0; column--) {
      while (starts[top]! > column) top--;
      const apex = apexes[top]!;
      const distance = Math.sqrt((column - apex) ** 2 + upright[first + apex]! ** 2);
      distances[first + column] = Math.min(distance, column + 1, width - column);
    }
  }
  return distances;
}
