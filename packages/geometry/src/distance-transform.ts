/** For each cell of a grid whose rows are `side` long, the exact distance in cells to the nearest one that is not set. */
export function distanceTransform(isSet: Uint8Array, side: number): Float32Array {
  const upright = new Int32Array(isSet.length);
  for (let index = 0; index < isSet.length; index++) {
    upright[index] = isSet[index] ? 1 + (index >= side ? upright[index - side]! : side + isSet.length / side) : 0;
  }
  for (let index = isSet.length - side - 1; index >= 0; index--) {
    upright[index] = Math.min(upright[index]!, 1 + upright[index + side]!);
  }
  // Along each row, the lower envelope of one parabola for each column (Felzenszwalb and Huttenlocher).
  const distances = new Float32Array(isSet.length);
  const apexes = new Int32Array(side);
  const lifted = new Int32Array(side);
  const starts = new Float64Array(side).fill(Number.NEGATIVE_INFINITY);
  for (let first = 0; first < isSet.length; first += side) {
    for (let column = 0; column < side; column++) {
      lifted[column] = upright[first + column]! * upright[first + column]! + column * column;
    }
    let top = 0;
    for (let column = 1; column < side; column++) {
      let crossing = 0;
      for (; ; top--) {
        crossing = (lifted[column]! - lifted[apexes[top]!]!) / (2 * (column - apexes[top]!));
        if (crossing > starts[top]!) break;
      }
      apexes[++top] = column;
      starts[top] = crossing;
    }
    for (let column = side - 1; column >= 0; column--) {
      while (starts[top]! > column) top--;
      distances[first + column] = Math.sqrt(lifted[apexes[top]!]! + column * (column - 2 * apexes[top]!));
    }
  }
  return distances;
}
