import { boxCentre } from "@robot-control/geometry";
import type { Description } from "../language/description.ts";
import type { Choice, Scene, Setting } from "./scene.ts";
import type { SceneObject } from "./scene-object.ts";
import { relationFit } from "./spatial.ts";
import { SURE } from "./thresholds.ts";

type Fit = Setting["fit"];

/** Finds the anchors that a description names, with `choose`, and holds things against them. */
export async function settingOf(
  scene: Scene,
  { on, relations }: Description,
  choose: (anchor: Description) => Promise<Choice>,
): Promise<Setting> {
  const surface = on && surfaceFit(scene, on.surface);
  const fits = surface ? [surface.fit] : [];
  const unchecked = on ? [...(surface?.isSeen ? on.unknown : on.words)] : [];
  let isAnchored = relations.length > 0;
  let wholes: SceneObject[] | undefined;
  for (const { name, anchors, words } of relations) {
    const choices: Choice[] = [];
    for (const anchor of anchors) choices.push(await choose(anchor));
    const [first, second] = choices.map(({ likely }) => likely) as [SceneObject[], SceneObject[]?];
    const isSure = choices.every(({ verdict, doubt }) => verdict === "found" || doubt === "several");
    isAnchored &&= isSure;
    if (name === "part") {
      wholes = first.length ? first : undefined;
      if (!isSure) fits.push(() => SURE / 2);
      continue;
    }
    const groups =
      name === "between"
        ? first.flatMap((one) => (second ?? first).filter((other) => other !== one).map((other) => [one, other]))
        : first.map((one) => [one]);
    const fit: Fit = (thing) => Math.max(...groups.map((group) => relationFit(name, thing, group)));
    // A relation that cannot be checked might rule the thing out, so it allows a candidate but no success.
    fits.push(!groups.length ? () => SURE / 2 : isSure ? fit : (thing) => SURE / 2 + 0.6 * fit(thing));
    unchecked.push(...(groups.length && isSure ? choices.flatMap((choice) => choice.unchecked) : words));
  }
  return { fit: (thing) => fits.reduce((product, fit) => product * fit(thing), 1), wholes, isAnchored, unchecked };
}

/** A named surface narrows the choice by whatever is known of it. */
function surfaceFit({ things }: Scene, name: NonNullable<Description["on"]>["surface"]): { fit: Fit; isSeen: boolean } {
  const inPicture = things.filter(({ room, presence }) => room === name && presence > SURE);
  const inDepth = things.some(({ surface }) => surface === name);
  const hasFooting = things.some(({ standsOn }) => standsOn);
  const isOver = ({ box }: SceneObject): boolean => {
    const { x } = boxCentre(box);
    return inPicture.some(({ box: it }) => it.x1 < x && x < it.x2 && it.y1 < box.y2 && box.y2 < it.y2 + 5);
  };
  function fit(thing: SceneObject): number {
    const { standsOn, place } = thing;
    if (standsOn === name) return 1;
    // A robot that itself stands on the table sees it as its floor, so the floor counts against it only beside a table.
    if (standsOn && standsOn !== "level") return inDepth || name === "floor" ? 0.05 : 1;
    if (standsOn) return inDepth ? 0.3 : 1;
    if (isOver(thing) && !(place && inDepth)) return 1;
    return (place && hasFooting) || inPicture.length ? 0.3 : hasFooting ? 0.6 : 1;
  }
  return { fit, isSeen: inDepth || inPicture.length > 0 };
}
