import { type Box, boxArea, boxCentre, iou, mean, ramp, shareInside } from "@robot-control/geometry";
import type { Order, RelationName } from "../language/words.ts";
import { isWithin } from "./evidence.ts";
import type { Place, SceneObject } from "./scene-object.ts";
import { SAME_THING_IOU } from "./thresholds.ts";

/** Positions for comparing some things: metres if all have depth, and otherwise pixels, with higher taken as farther. */
function placer(things: SceneObject[]): (thing: SceneObject) => Place {
  if (things.every(({ place }) => place)) return ({ place }) => place!;
  return ({ box }) => ({ ahead: -box.y2, left: -boxCentre(box).x, up: -boxCentre(box).y, metresPerPixel: 1 });
}

/** A measure by which the thing that the word picks out of `things` comes highest. */
export function measureFor(order: Order, things: SceneObject[]): (thing: SceneObject) => number {
  const at = placer(things);
  const inMetres = things.every(({ place }) => place);
  const zoom = (it: SceneObject): number => at(it).metresPerPixel;
  const shaped = things.every(({ shape }) => shape);
  const size = (it: SceneObject): number =>
    shaped ? it.shape!.sidesM[0] * it.shape!.sidesM[1] : boxArea(it.box) * zoom(it) ** 2;
  const height = (it: SceneObject): number => (shaped ? it.shape!.heightM : (it.box.y2 - it.box.y1) * zoom(it));
  const width = (it: SceneObject): number => (it.box.x2 - it.box.x1) * zoom(it);
  const distance = (it: SceneObject): number => (inMetres ? Math.hypot(at(it).ahead, at(it).left) : at(it).ahead);
  const slimness = ({ shape, box }: SceneObject): number =>
    shaped ? shape!.heightM / shape!.sidesM[0] : (box.y2 - box.y1) / (box.x2 - box.x1);
  const column = ({ box }: SceneObject): number => boxCentre(box).x;
  const middle = mean(things.map(column));
  const measures: Record<Order, (thing: SceneObject) => number> = {
    left: (it) => -column(it),
    right: column,
    middle: (it) => -Math.abs(column(it) - middle),
    near: (it) => -distance(it),
    far: distance,
    high: (it) => at(it).up,
    low: (it) => -at(it).up,
    large: size,
    small: (it) => -size(it),
    tall: height,
    short: (it) => -height(it),
    long: (it) => (shaped ? it.shape!.sidesM[0] : Math.hypot(width(it), height(it))),
    narrow: (it) => -width(it),
    wide: width,
    lying: (it) => -slimness(it),
    upright: slimness,
  };
  return measures[order];
}

/** How plainly one box lies over another in the picture. */
function overhangs(top: Box, bottom: Box): number {
  const shared = Math.min(top.x2, bottom.x2) - Math.max(top.x1, bottom.x1);
  const inLine = ramp(shared / Math.min(top.x2 - top.x1, bottom.x2 - bottom.x1), -0.3, 0.5);
  return boxCentre(top).y < boxCentre(bottom).y
    ? inLine * (1 - 0.5 * ramp((bottom.y1 - top.y2) / (bottom.y2 - bottom.y1), 0, 3))
    : 0;
}

/** How well "`thing` is `relation` `anchors`" holds, from 0 to 1. */
export function relationFit(relation: RelationName, thing: SceneObject, anchors: SceneObject[]): number {
  if (anchors.some(({ box }) => iou(box, thing.box) > SAME_THING_IOU)) return 0;
  if (
    relation !== "under" &&
    anchors.some(({ box }) => isWithin(box, thing.box) && 4 * boxArea(box) < boxArea(thing.box))
  )
    return 0;
  const [anchor, other = anchor] = anchors as [SceneObject, SceneObject?];
  // Such a box is the vessel again, or its inside.
  if (relation === "inside" && !thing.shape && boxArea(thing.box) > 0.5 * boxArea(anchor.box)) return 0;
  const at = placer([thing, ...anchors]);
  const [ahead, left, up] = (["ahead", "left", "up"] as const).map((axis) => at(thing)[axis] - at(anchor)[axis]) as [
    number,
    number,
    number,
  ];
  const apart = Math.hypot(ahead, left) || 1e-6;
  const inMetres = thing.place && anchors.every(({ place }) => place);
  /** Only then are the two things' middles known well enough to tell "on" from "behind". */
  const isMeasured = Boolean(thing.shape && anchor.shape);
  const widthOf = ({ shape, place, box }: SceneObject): number =>
    inMetres ? (shape?.sidesM[0] ?? place!.metresPerPixel * (box.x2 - box.x1)) : box.x2 - box.x1;
  /** 1 where the two would about touch. */
  const gap = apart / ((widthOf(thing) + widthOf(anchor)) / 2);
  /** Of two things in the right direction, the nearer is meant. */
  const closeness = 1 - 0.25 * ramp(gap, 1, 6);
  /** Being off to the side counts only past the anchor's own edge. */
  const toward = (along: number, aside: number): number => {
    const past = Math.max(Math.abs(aside) - widthOf(anchor) / 2, 0.3 * widthOf(thing));
    return (
      ramp(along / Math.hypot(along, past), 0.1, 0.6) * closeness * (1 - 0.2 * ramp(Math.abs(aside) / apart, 0.5, 1))
    );
  };
  const stacked = (top: SceneObject, bottom: SceneObject): number =>
    ramp(shareInside(top.box, { ...bottom.box, y1: bottom.box.y1 - (top.box.y2 - top.box.y1) }), 0.3, 0.6) *
    (isMeasured && !bottom.surface ? ramp(gap, 0.8, 0.5) : 1);
  const isSmall = !isMeasured && 2 * boxArea(thing.box) < boxArea(anchor.box);

  if (relation === "left" || relation === "right") return toward(relation === "left" ? left : -left, ahead);
  if (relation === "behind" || relation === "front") return toward(relation === "behind" ? ahead : -ahead, left);
  if (relation === "beside") return ramp(gap, 7, 0.7);
  if (relation === "on") return up > 0 || isSmall ? stacked(thing, anchor) : 0;
  if (relation === "above") return overhangs(thing.box, anchor.box);
  if (relation === "under")
    return Math.max(up < 0 ? stacked(anchor, thing) : 0, isMeasured ? 0 : overhangs(anchor.box, thing.box));
  if (relation === "inside")
    return ramp(shareInside(thing.box, anchor.box), 0.2, 0.6) * (isMeasured ? ramp(gap, 0.7, 0.45) : 1);
  const [from, to] = [at(anchor), at(other)];
  const detour = apart + Math.hypot(at(thing).ahead - to.ahead, at(thing).left - to.left);
  return ramp(detour / (Math.hypot(from.ahead - to.ahead, from.left - to.left) || 1e-6), 1.6, 1.15);
}
