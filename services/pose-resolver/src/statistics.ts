/** The least and the greatest value, leaving out a share of strays at each end. It may sort the values in place. */
export function extent(values: Float32Array, strayShare: number): [least: number, most: number] {
  const strays = Math.round(strayShare * (values.length - 1));
  if (strays > 0) return [values.sort()[strays]!, values[values.length - 1 - strays]!];
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < values.length; at++) {
    if (values[at]! < least) least = values[at]!;
    if (values[at]! > most) most = values[at]!;
  }
  return [least, most];
}
