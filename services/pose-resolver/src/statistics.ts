/** The value below which this share of them lies. It sorts them in place. */
export function quantile(values: Float32Array, share: number): number {
  return values.sort()[Math.round(share * (values.length - 1))]!;
}
