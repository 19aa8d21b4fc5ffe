// Which things are shown as candidates, and in what order.
import { type Box, bestFirst, iou } from "@robot-control/geometry";
import { MOST_CANDIDATES } from "../answer.ts";
import type { Fit } from "./scene.ts";
import type { SceneObject } from "./scene-object.ts";
import { SAME_THING_IOU } from "./thresholds.ts";

export const thingsOf = (fits: Pick<Fit, "thing">[]): SceneObject[] => fits.map(({ thing }) => thing);

/** Without the second box of a thing that was boxed twice. */
export function distinct<Item extends { thing: SceneObject }>(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items) {
    if (!kept.some(({ thing }) => iou(thing.box, item.thing.box) > SAME_THING_IOU)) kept.push(item);
  }
  return kept;
}

/** Each faint box that is left out makes the numbered picture easier to read. */
export function worthShowing(fits: Fit[]): SceneObject[] {
  const things = fits.filter(({ thing }) => !thing.surface);
  const ranked = distinct(bestFirst(things, ({ likelihood }) => likelihood));
  const standsOut = ({ thing }: Fit): boolean => thing.presence * thing.salience >= 0.45;
  return thingsOf(ranked.filter((it) => standsOut(it) || it.likelihood >= 0.3 * ranked[0]!.likelihood));
}

/** The models may not know a word at all, so the last places go to other things that stand out. */
export function mingled(likeliest: SceneObject[], others: SceneObject[]): SceneObject[] {
  const all = [...likeliest.slice(0, MOST_CANDIDATES - 2), ...others.filter(({ room }) => !room), ...likeliest];
  return thingsOf(distinct(all.map((thing) => ({ thing }))));
}

/** One box around several things. */
export function groupOf(things: SceneObject[]): SceneObject {
  const edge = (side: keyof Box): number[] => things.map(({ box }) => box[side]);
  const [x1, y1] = [Math.min(...edge("x1")), Math.min(...edge("y1"))];
  const box = { x1, y1, x2: Math.max(...edge("x2")), y2: Math.max(...edge("y2")) };
  return { ...things[0]!, box, mask: undefined, shape: undefined, names: new Map([[`group of ${things.length}`, 1]]) };
}
