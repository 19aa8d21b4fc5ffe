// The models know a table from a thing, a thing from its label or its heap, and bare floor from any of them.
import { bestFirst, boxArea, type Size } from "@robot-control/geometry";
import { ROOM_NOUNS } from "../language/everyday-nouns.ts";
import { areApart, isWithin } from "./evidence.ts";
import type { SceneObject } from "./scene-object.ts";
import { PRESENCE, SURE } from "./thresholds.ts";

const scoreOf = ({ names }: SceneObject): number => Math.max(0, ...names.values());

/** Corrects the presence of `all`, and gives a function that tells the standing of any further thing among them. */
export function weighByName(all: SceneObject[], image: Size): (thing: SceneObject) => SceneObject {
  const roomOf = ({ box, names }: SceneObject): SceneObject["room"] =>
    ROOM_NOUNS.get(bestFirst([...names], ([, score]) => score)[0]?.[0] ?? "") ??
    (boxArea(box) > 0.6 * image.width * image.height ? "all" : undefined);
  const things = all.filter(({ surface }) => !surface);
  const named = things.filter((thing) => !roomOf(thing) && scoreOf(thing) > SURE);
  const solids = named.filter(({ shape, presence }) => shape && presence > SURE);
  function isGroup(thing: SceneObject): boolean {
    if (thing.shape) return false;
    const members = named.filter(
      (it) => isWithin(it.box, thing.box) && (solids.includes(it) || scoreOf(it) >= scoreOf(thing)),
    );
    return (
      members.some((one) => members.some((other) => areApart(one.box, other.box))) ||
      solids.some(({ box }) => isWithin(box, thing.box) && 3 * boxArea(box) > boxArea(thing.box))
    );
  }
  const wholes = named.filter((thing) => !isGroup(thing));
  const weigh = (thing: SceneObject): SceneObject =>
    Object.assign(thing, {
      room: roomOf(thing),
      isPart: wholes.some(({ box }) => isWithin(thing.box, box)),
    });

  for (const thing of things.map(weigh)) {
    const { x1, y1, x2, y2 } = thing.box;
    const isCutOff = Math.min(x1, y1, image.width - x2, image.height - y2) < 0.01 * image.width;
    if (thing.room) continue;
    if (!thing.shape && (isGroup(thing) || thing.isPart)) thing.presence *= PRESENCE.partOrGroup;
    else if (!thing.names.size || (isCutOff && scoreOf(thing) < 1)) thing.presence *= PRESENCE.doubtful;
  }
  return weigh;
}
