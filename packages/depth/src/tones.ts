import { quantiles, thinned } from "@robot-control/geometry";
import type { Grid } from "./grid.ts";
import { whiteBalanced } from "./white-balance.ts";

/** A colour as hue in degrees, and saturation and value from 0 to 1. Value is relative to the scene's brightest. */
export interface Tone {
  hue: number;
  saturation: number;
  value: number;
}

/** The colour image, one RGB triple a cell. */
export class Palette {
  readonly #rgb: Uint8Array;
  readonly #gain: number;

  constructor(
    readonly grid: Grid,
    rgb: Uint8Array,
  ) {
    this.#rgb = whiteBalanced(rgb);
    const values: number[] = [];
    for (let at = 0; at < rgb.length; at += 3 * 17) values.push(Math.max(rgb[at]!, rgb[at + 1]!, rgb[at + 2]!));
    // A white mug in a dim picture is as dark as a grey one in a bright picture.
    this.#gain = Math.min(1.6, Math.max(1, 240 / quantiles(values, 0.98)[0])) / 255;
  }

  toneAt(cell: number): Tone {
    const red = this.#rgb[3 * cell]!;
    const green = this.#rgb[3 * cell + 1]!;
    const blue = this.#rgb[3 * cell + 2]!;
    const most = Math.max(red, green, blue);
    const chroma = most - Math.min(red, green, blue);
    const spread = chroma || 1;
    const sixths =
      most === red ? (green - blue) / spread : most === green ? 2 + (blue - red) / spread : 4 + (red - green) / spread;
    // The constant keeps a black thing's sensor noise from reading as a strong colour.
    return {
      hue: 60 * sixths + (sixths < 0 ? 360 : 0),
      saturation: chroma / (most + 12),
      value: Math.min(1, most * this.#gain),
    };
  }

  /** How much two cells differ, from 0 to 1. A change of hue counts for more than one of brightness, as shade makes those. */
  contrast(a: number, b: number): number {
    const rgb = this.#rgb;
    const first = rgb[3 * a]! + rgb[3 * a + 1]! + rgb[3 * a + 2]! + 60;
    const second = rgb[3 * b]! + rgb[3 * b + 1]! + rgb[3 * b + 2]! + 60;
    let shift = 0;
    for (let at = 0; at < 3; at++)
      shift += Math.abs((rgb[3 * a + at]! + 20) / first - (rgb[3 * b + at]! + 20) / second);
    return Math.min(1, 2 * shift + Math.abs(first - second) / (first + second));
  }

  tonesOf(cells: readonly number[], limit: number): Tone[] {
    return thinned(cells, limit).map((cell) => this.toneAt(cell));
  }
}

const HUES = 12;

export type Signature = number[];

/** A histogram that shading hardly moves: twelve hues, then dark and light neutrals. */
export function signatureOf(tones: readonly Tone[]): Signature {
  const bins = new Array<number>(HUES + 2).fill(0);
  for (const { hue, saturation, value } of tones) {
    const coloured = Math.min(1, Math.max(0, (saturation - 0.15) / 0.15));
    const light = Math.min(1, Math.max(0, (value - 0.2) / 0.3));
    const place = (hue / 360) * HUES;
    const low = Math.floor(place);
    bins[low % HUES]! += coloured * (1 - place + low);
    bins[(low + 1) % HUES]! += coloured * (place - low);
    bins[HUES]! += (1 - coloured) * (1 - light);
    bins[HUES + 1]! += (1 - coloured) * light;
  }
  return bins.map((count) => count / tones.length);
}

/** The share that two signatures have in common. */
export function likeness(a: Signature, b: Signature): number {
  let shared = 0;
  for (let bin = 0; bin < a.length; bin++) shared += Math.min(a[bin]!, b[bin]!);
  return shared;
}

/** The share of a signature that is one hue. */
export const plainness = (signature: Signature): number =>
  Math.max(...signature.slice(0, HUES).map((share, bin) => share + signature[(bin + 1) % HUES]!));
