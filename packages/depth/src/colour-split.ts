import { principalAxes, thinned } from "@robot-control/geometry";
import type { Cloud } from "./cloud.ts";
import { connectedGroups, vecAt } from "./grid.ts";
import { spreadM } from "./silhouette.ts";
import { likeness, type Palette, plainness, type Signature, signatureOf } from "./tones.ts";

const PLAIN = 0.9;
const FEWEST_CELLS = 60;
/** A lid or a stripe is thinner than this. A toy block is not. */
const THINNEST_M = 0.022;

/**
 * Blocks that are stacked or lined up flush are one solid to depth. This parts a solid that is made of nothing but
 * a few chunks of plain colour. Anything printed has too many colours for that, and stays whole.
 */
export function splitByColour(cloud: Cloud, palette: Palette, cells: number[]): number[][] {
  const tones = palette.tonesOf(cells, 60);
  if (cells.length < 2 * FEWEST_CELLS || plainness(signatureOf(tones)) > 0.85) return [cells];
  const seeds: Signature[] = [];
  let covered = 0;
  const singles = tones.map((tone) => signatureOf([tone]));
  for (const single of thinned(singles, 15)) {
    if (seeds.some((seed) => likeness(seed, single) > 0.3)) continue;
    const alike = singles.filter((other) => likeness(single, other) > 0.7).length / singles.length;
    if (alike < 0.12) continue;
    seeds.push(single);
    covered += alike;
  }
  if (seeds.length < 2 || covered < PLAIN - 0.05) return [cells];
  const marks = new Uint8Array(cloud.depthM.length);
  for (const cell of cells) {
    const own = signatureOf([palette.toneAt(cell)]);
    const fits = seeds.map((seed) => likeness(seed, own));
    marks[cell] = 1 + fits.indexOf(Math.max(...fits));
  }
  const chunks = connectedGroups(cloud, marks, FEWEST_CELLS);
  const isBlock = (chunk: number[]): boolean => {
    const points = thinned(chunk, 100).map((cell) => vecAt(cloud.points, cell));
    return spreadM(points, principalAxes(points)[1]) > THINNEST_M;
  };
  const coloured = chunks.filter((chunk) => plainness(signatureOf(palette.tonesOf(chunk, 60))) > PLAIN);
  // White is what a label or glare looks like, so at least two of the chunks must have a hue.
  return coloured.length >= 2 && chunks.every(isBlock) ? chunks : [cells];
}
