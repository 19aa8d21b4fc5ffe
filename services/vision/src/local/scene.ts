import type { Frame } from "@robot-control/contracts/common";
import { frameGeometry } from "@robot-control/frames";
import sharp from "sharp";
import { type Box, boxArea, boxCentre, iou, shareInside } from "../box.ts";
import { coloursOf } from "../colour/names.ts";
import { likeness, Palette, signatureOf } from "../colour/tones.ts";
import { cellsInBox, gridFor } from "../depth/grid.ts";
import type { Detection, DetectorModel } from "../detector/model.ts";
import { bestFirst, ramp } from "../maths.ts";
import { type DepthView, TONES_PER_THING, viewDepth } from "./depth-things.ts";
import type { Scene, Thing } from "./thing.ts";

const SAME_THING_IOU = 0.6;
const MOST_DETECTIONS = 60;

/** Everything in a frame that a query might mean. Depth is worked on while the detector runs. */
export async function analyse(frame: Frame, detector?: DetectorModel): Promise<Scene> {
  const [detections = [], { palette, view }] = await Promise.all([detector?.detect(frame), look(frame)]);
  const things = view?.things ?? [];
  for (const detection of bestFirst(detections, topScore).slice(0, MOST_DETECTIONS)) {
    const [same] = bestFirst(things, ({ box }) => iou(box, detection.box));
    if (same && iou(same.box, detection.box) >= SAME_THING_IOU) addNames(same, detection);
    else things.push(detectedThing(detection, palette, view));
  }
  for (const thing of things) if (things.some((whole) => isFragment(thing, whole))) thing.presence *= 0.4;
  return { things, hasDepth: Boolean(view), classes: detector?.classes ?? [] };
}

async function look(frame: Frame): Promise<{ palette: Palette; view?: DepthView }> {
  const grid = gridFor(frame);
  const rgb = await sharp(frame.jpeg)
    .resize(grid.width, grid.height, { fit: "fill", kernel: "linear" })
    .removeAlpha()
    .raw()
    .toBuffer();
  const palette = new Palette(grid, rgb);
  const { depth, baseFromCamera } = frameGeometry(frame);
  return { palette, view: depth?.values.some(Boolean) ? await viewDepth(depth, palette, baseFromCamera) : undefined };
}

const topScore = ({ scores }: Pick<Detection, "scores">): number => Math.max(0, ...scores.values());

function addNames(thing: Thing, { scores }: Detection): void {
  for (const [name, score] of scores) thing.names.set(name, Math.max(score, thing.names.get(name) ?? 0));
  thing.presence = Math.max(thing.presence, topScore({ scores }));
}

function detectedThing({ box, scores }: Detection, palette: Palette, view?: DepthView): Thing {
  const middle = cellsInBox(palette.grid, shrunk(box, 0.7));
  const own = view?.offSurfaces(middle) ?? middle;
  const cells = own.length > 0.2 * middle.length ? own : middle;
  const tones = palette.tonesOf(cells.length ? cells : [0], TONES_PER_THING);
  const presence = ramp(topScore({ scores }), 0, 0.8);
  return { box, tones, colours: coloursOf(tones), names: new Map(scores), place: view?.placeOf(cells), presence };
}

/** A box's corners mostly show what is behind the thing. */
function shrunk(box: Box, by: number): Box {
  const { x, y } = boxCentre(box);
  const [wide, high] = [(by * (box.x2 - box.x1)) / 2, (by * (box.y2 - box.y1)) / 2];
  return { x1: x - wide, y1: y - high, x2: x + wide, y2: y + high };
}

/** Poor depth breaks up a shiny or see-through thing, which the detector still sees whole. */
function isFragment(part: Thing, whole: Thing): boolean {
  if (!part.shape || whole.shape || whole.surface || topScore({ scores: whole.names }) < 0.7) return false;
  if (shareInside(part.box, whole.box) < 0.85 || boxArea(whole.box) > 10 * boxArea(part.box)) return false;
  return topScore({ scores: part.names }) < 0.5 && likeness(signatureOf(part.tones), signatureOf(whole.tones)) > 0.7;
}
