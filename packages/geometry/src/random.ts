/** Uniform in [0, 1). */
export type Random = () => number;

/** The same seed gives the same numbers, so that a frame always gives the same answer and a scene can be replayed. */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    // A Weyl sequence through MurmurHash3's finaliser.
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** With mean 0 and standard deviation 1. */
export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}
