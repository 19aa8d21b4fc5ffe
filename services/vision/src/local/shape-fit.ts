import { bestFirst, iou, ramp } from "@robot-control/geometry";
import { type Colour, prominence } from "../colour/names.ts";
import type { Description } from "../language/description.ts";
import type { Noun } from "../language/nouns.ts";
import type { Fit, Scene, Setting } from "./scene.ts";
import { clearestShape, type SceneObject } from "./scene-object.ts";
import { AS_GOOD, PLAINLY, SURE, WORTH_A_LOOK } from "./thresholds.ts";

/** How one thing stands against a description's own words. Each runs from 0 to 1. */
interface OwnFit {
  thing: SceneObject;
  /** How surely it is that kind of thing. */
  kind: number;
  /** How far it could be that kind of thing, for all that is known. */
  couldBe: number;
  colour: number;
}

const NEUTRALS: string[] = ["white", "grey", "black"];

/** How all things in view stand against a description, by shape, colour and a detector's fixed classes. */
export function shapeFits({ things }: Scene, description: Description, setting: Setting): Fit[] {
  const all = things.map((thing) => ({ ...ownFit(thing, description), placed: setting.fit(thing) }));
  const best = bestFirst(all, ({ kind, colour, placed }) => kind * colour * placed)[0]!;
  // A thing of many colours passes only for want of a better, so it must have no rival in colour.
  const hasRival = all.some(
    ({ thing, couldBe, colour, placed }) =>
      couldBe * placed >= 0.3 &&
      thing.presence >= 0.4 &&
      colour > best.colour + 0.25 &&
      iou(thing.box, best.thing.box) < 0.3,
  );
  return all.map(({ thing, kind, couldBe, colour, placed }) => {
    const sure = kind * colour * placed * (hasRival && !description.orders.length ? 0.9 * SURE : 1);
    return {
      thing,
      sure,
      isAsGood: kind * colour * placed >= AS_GOOD * best.kind * best.colour * best.placed,
      isPlain: colour >= PLAINLY,
      isPossible:
        Math.max(couldBe * thing.presence, kind) * colour * placed >= WORTH_A_LOOK ||
        (kind >= SURE && colour * placed > 0.06),
      // No one misread word rules a thing out, as the caller may see better.
      likelihood: sure + thing.presence * thing.salience * (0.2 + couldBe) * (0.15 + colour) * (0.3 + placed),
    };
  });
}

function ownFit(thing: SceneObject, description: Description): OwnFit {
  const { noun, colours, partColours } = description;
  // "The biggest thing" means the biggest at hand, and not the furniture across the room.
  const isBeside =
    thing.isAside && noun.anything && !description.on && !colours.length && !description.orders.includes("far");
  const kind = kindFit(thing, noun) * postureFit(thing, description) * (isBeside ? 0.2 : 1);
  const parts = partColours.map((colour) => 0.6 + 0.4 * ramp(prominence(thing.tones, colour), 0.02, 0.1));
  const colour = parts.reduce((product, fit) => product * fit, colourFit(thing, colours, partColours));
  return { thing, kind, couldBe: Math.max(kind, couldBe(thing, noun, colours.length > 0)), colour };
}

/** Whether this frame lets anything check the noun at all. */
export const canCheck = ({ hasDepth, classes }: Scene, noun: Noun): boolean =>
  Boolean(
    noun.anything || (hasDepth && (noun.shape || noun.surface)) || noun.classes?.some((it) => classes.includes(it)),
  );

const scoreOf = ({ names }: SceneObject, noun: Noun): number =>
  Math.max(0, ...(noun.classes ?? []).map((name) => names.get(name) ?? 0));

const standsTall = ({ box, shape }: SceneObject): boolean =>
  box.y2 - box.y1 > 1.4 * (box.x2 - box.x1) && (!shape || shape.heightM > 0.7 * shape.sidesM[0]);

const sizeFit = ({ shape }: SceneObject, { longestM }: Noun): number =>
  shape && longestM ? ramp(shape.sidesM[0], 1.25 * longestM, longestM) : 1;

/** The most that its shape is one of those that the noun allows. */
const looksRight = ({ shape }: SceneObject, noun: Noun): number =>
  Math.max(0, ...[noun.shape ?? [], noun.looks ?? []].flat().map((name) => shape?.like[name] ?? 0));

/** How surely depth alone shows that it is that kind of thing. */
export const shapeFit = (thing: SceneObject, noun: Noun): number =>
  noun.shape ? (thing.shape?.like[noun.shape] ?? 0) * ramp(thing.presence, 0.2, 0.9) : 0;

/** Whether depth clearly shows that it is no such thing. */
export function looksWrong(thing: SceneObject, noun: Noun): boolean {
  const isShut = (noun.shape === "cup" || noun.shape === "bowl") && thing.shape?.lidded && !shapeFit(thing, noun);
  const isOther = (noun.shape || noun.looks) && clearestShape(thing) && looksRight(thing, noun) < 0.3;
  return Boolean(thing.shape?.clear && (isShut || isOther));
}

/** An upright thing is not the one that is "lying down". */
export const postureFit = (thing: SceneObject, { orders }: Description): number =>
  orders.includes("lying") && standsTall(thing) ? 0.3 : 1;

function kindFit(thing: SceneObject, noun: Noun): number {
  const score = scoreOf(thing, noun);
  if (thing.surface) return thing.surface === noun.surface ? 1 : 0;
  if (noun.anything) return thing.room ? 0 : thing.presence;
  const byShape = shapeFit(thing, noun);
  // A detector must call a thing by one of its classes, so a can is a "cup" to it. Where depth knows better, depth counts.
  // It often gives one vessel both names, and then only the likelier counts.
  const lookalike = noun.shape === "cup" ? "bowl" : noun.shape === "bowl" ? "cup" : "";
  const isOutvoted = (thing.names.get(lookalike) ?? 0) > score + 0.05;
  const contradicted = isOutvoted || looksWrong(thing, noun);
  const byName = ramp(score, 0.1, 0.9) * (contradicted ? 0.45 : 1);
  // Of two boxes, the one that the detector calls a book is the less likely to be meant by "box".
  const otherwise = Math.max(0, ...thing.names.values()) - score;
  return (1 - (1 - byShape) * (1 - byName)) * sizeFit(thing, noun) * (noun.shape ? 1 - 0.12 * otherwise : 1);
}

function couldBe(thing: SceneObject, noun: Noun, hasColour: boolean): number {
  if (thing.surface) return 0;
  if (!noun.shape && !noun.classes && !noun.surface) {
    return 0.5 * (noun.looks ? Math.max(0.4, looksRight(thing, noun)) : 1);
  }
  const hinted = 0.5 * ramp(scoreOf(thing, noun), 0.01, 0.15);
  // A thing of no clear shape may be a blurred box, or, if it has the very colour, something that the detector missed.
  const mayHide = noun.shape || noun.looks || hasColour;
  return Math.max(
    hinted,
    0.5 * looksRight(thing, noun),
    mayHide && !(thing.shape?.clear && clearestShape(thing)) ? 0.3 : 0.05,
  );
}

/** A printed box has many colours, and is called by one that is at or near the top of them. */
export function colourFit({ tones, colours: own }: SceneObject, wanted: Colour[], ofParts: Colour[]): number {
  if (!wanted.length) return 1;
  const shares = wanted.map((colour) => prominence(tones, colour));
  const together = shares.reduce((sum, share) => sum + share, 0);
  const top = own.find(({ name }) => !ofParts.some((colour) => colour.name === name)) ?? own[0]!;
  const leads = ramp(together / (top.prominence || 1), 0.25, 0.8);
  // Of two things that both pass, the one with more of the colour and less of any other comes first.
  const stray = own.find(({ name }) => !NEUTRALS.includes(name) && !wanted.some((colour) => colour.name === name));
  const purity = 0.8 + 0.2 * ramp(Math.min(...shares) * wanted.length - 0.5 * (stray?.prominence ?? 0), 0, 0.5);
  return leads * purity * ramp(Math.min(...shares), 0.02, wanted.length > 1 ? 0.1 : 0.16);
}
