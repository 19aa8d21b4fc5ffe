// "Leftmost", "the small one" and "second from the right".
import { bestFirst, boxCentre, sum } from "@robot-control/geometry";
import type { Description } from "../language/description.ts";
import { areApart } from "./evidence.ts";
import { thingsOf } from "./ranking.ts";
import type { Fit } from "./scene.ts";
import type { SceneObject } from "./scene-object.ts";
import { measureFor } from "./spatial.ts";
import { SURE } from "./thresholds.ts";

/** The thing that the words pick, if no doubtful thing could change that, and all of them in the words' order. */
export function byOrder(
  fitting: Fit[],
  all: Fit[],
  description: Description,
  width: number,
): { first?: SceneObject | undefined; inOrder: SceneObject[] } {
  const { extreme, skip, orders } = description;
  // "Small" picks among the things that fit well, and does not make up for a poor fit.
  const good = fitting.filter(({ sure }, rank) => extreme || sure >= 0.7 * fitting[0]!.sure || rank <= skip);
  // "The leftmost bottle" must not be the leftmost but one, just because the leftmost is hard to make out.
  // Who says so sees several, so where too few are clear, any that cannot be ruled out may be the one.
  const areTooFew = fitting.length < (orders.includes("middle") ? 3 : 2);
  const doubtful = all
    .filter(({ sure, isPossible }) => (areTooFew ? isPossible : extreme && sure >= SURE / 2))
    .filter((it) => fitting.every(({ thing }) => areApart(thing.box, it.thing.box)));
  const first = ordered(thingsOf(good), description)[skip];
  const inOrder = ordered(thingsOf([...good, ...doubtful]), description);
  // A lone cup at the far left is not "the cup on the right".
  const across = first ? boxCentre(first.box).x / width : 0.5;
  const isAstray = orders.includes("left") ? across > 0.6 : orders.includes("right") && across < 0.4;
  const isOpen = areTooFew && (isAstray || (orders.includes("middle") && fitting.length === 2));
  return { first: inOrder[skip] === first && !isOpen ? first : undefined, inOrder: [first ?? [], inOrder].flat() };
}

/** With several words, as in "front left", each counts by how far along its own range a thing lies. */
function ordered(things: SceneObject[], { orders }: Description): SceneObject[] {
  const shares = orders.map((order) => {
    const measure = measureFor(order, things);
    const [low, high] = [Math.min(...things.map(measure)), Math.max(...things.map(measure))];
    return (thing: SceneObject): number => (measure(thing) - low) / (high - low || 1);
  });
  return bestFirst(things, (thing) => sum(shares.map((share) => share(thing))));
}
