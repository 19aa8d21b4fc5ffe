/** What a model makes of some words or of a picture, as a vector of length 1. */
export type Embedding = Float32Array;

export function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at]! * b[at]!;
  return total;
}

/** Both models learnt from captions, and read a bare noun less well. */
export const promptFor = (words: string): string => `a photo of a ${words}.`;
