import { bestFirst, iou, sum } from "@robot-control/geometry";
import type { Description } from "../language/description.ts";
import { canCheck, type Fit, fitOf } from "./fit.ts";
import { measureFor, relationFit } from "./spatial.ts";
import type { Scene, Thing } from "./thing.ts";

export interface Choice {
  verdict: "found" | "unsure" | "absent";
  /** With "found": the thing, and then the others that fit. */
  matches: Thing[];
  /** What stands out or may fit, the likeliest first. */
  ranked: Thing[];
  unchecked: string[];
  /** With "unsure": what stood in the way. */
  doubt?: "noun" | "wording" | "several" | "weak";
}

interface Scored extends Fit {
  /** Its relations, and the surface that it stands on. */
  setting: number;
  sure: number;
}

const SURE = 0.5;
/** A thing that scores this share of the best one's fits as well as it does, within the noise. */
const AS_GOOD = 0.8;
const PLAINLY = 0.92;
/** Under this, nothing in view is worth a second look. */
const WORTH_A_LOOK = 0.1;

/** Picks by the whole phrase. A wrong thing is worse than none, so every doubt ends in "unsure". */
export function choose(scene: Scene, description: Description): Choice {
  const { settingFit, unchecked: unplaced } = settingOf(scene, description);
  const scored = scene.things.map((thing): Scored => {
    const fit = fitOf(thing, description);
    const setting = settingFit(thing);
    return { ...fit, setting, sure: fit.kind * fit.colour * setting };
  });
  const ranked = worthShowing(scored);
  const unchecked = [...new Set([...description.unknown, ...unplaced])];
  const unsure = (doubt: Choice["doubt"]): Choice => ({ verdict: "unsure", matches: [], ranked, unchecked, doubt });

  if (!canCheck(scene, description.noun)) return { ...unsure("noun"), unchecked: [description.name, ...unchecked] };
  // In "something to drink", the words that nothing checks are all there is.
  if (description.tangled || (description.noun.anything && description.unknown.length)) return unsure("wording");
  const fitting = distinct(bestFirst(scored, ({ sure }) => sure)).filter(({ sure }) => sure >= SURE);
  if (fitting.length <= description.skip) {
    const possible = scored.some(
      (it) =>
        it.couldBe * it.colour * it.setting * it.thing.presence >= WORTH_A_LOOK ||
        it.sure >= WORTH_A_LOOK ||
        (it.kind >= SURE && it.colour * it.setting > 0.06),
    );
    return possible ? unsure("weak") : { verdict: "absent", matches: [], ranked, unchecked };
  }
  const all = fitting.map(({ thing }) => thing);
  if (description.orders.length) {
    const doubtful = scored.filter((it) => it.sure >= SURE / 2 && !all.some(({ box }) => iou(box, it.thing.box) > 0.3));
    const pick = (things: Thing[]): Thing => ordered(things, description)[description.skip]!;
    // "Small" picks among the things that fit well, and does not make up for a poor fit.
    const good = fitting.filter(({ sure }, rank) => sure >= 0.7 * fitting[0]!.sure || rank <= description.skip);
    const first = pick(description.extreme ? all : good.map(({ thing }) => thing));
    // "The leftmost bottle" must not be the leftmost but one, just because the leftmost is hard to make out.
    if (description.extreme && pick([...all, ...doubtful.map(({ thing }) => thing)]) !== first) return unsure("weak");
    return { verdict: "found", matches: [first, ...all.filter((thing) => thing !== first)], ranked, unchecked };
  }
  if (description.skip) return unsure("wording");
  // The words that nothing checked may be just those that tell the fitting things apart.
  const isTie = (fitting[1]?.sure ?? 0) >= AS_GOOD * fitting[0]!.sure;
  if (isTie && unchecked.length) return unsure("several");
  // A thing of many colours passes only for want of a better, so it must have no rival in colour.
  const { colour, thing: best } = fitting[0]!;
  const isRival = (it: Scored): boolean =>
    it.couldBe * it.setting >= 0.3 &&
    it.thing.presence >= 0.4 &&
    it.colour > colour + 0.25 &&
    iou(it.thing.box, best.box) < 0.3;
  if ((isTie && colour < PLAINLY) || scored.some(isRival)) return unsure("weak");
  return { verdict: "found", matches: all, ranked, unchecked };
}

/** Orders the candidates. No one misread word rules a thing out, as the caller may see better. */
const likelihood = ({ thing, couldBe, colour, setting, sure }: Scored): number =>
  sure + thing.presence * thing.salience * (0.2 + couldBe) * (0.15 + colour) * (0.3 + setting);

/** Each faint box that is left out makes the numbered picture easier to read. */
function worthShowing(scored: Scored[]): Thing[] {
  const ranked = distinct(
    bestFirst(
      scored.filter(({ thing }) => !thing.surface),
      likelihood,
    ),
  );
  const standsOut = ({ thing }: Scored): boolean => thing.presence * thing.salience >= 0.45;
  return ranked
    .filter((it) => standsOut(it) || likelihood(it) >= 0.3 * likelihood(ranked[0]!))
    .map(({ thing }) => thing);
}

/** Without the second box of a thing that both depth and the detector boxed. */
function distinct<Item extends { thing: Thing }>(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items) if (!kept.some(({ thing }) => iou(thing.box, item.thing.box) > 0.6)) kept.push(item);
  return kept;
}

/** With several words, as in "front left", each counts by how far along its own range a thing lies. */
function ordered(things: Thing[], { orders }: Description): Thing[] {
  const shares = orders.map((order) => {
    const measure = measureFor(order, things);
    const [low, high] = [Math.min(...things.map(measure)), Math.max(...things.map(measure))];
    return (thing: Thing): number => (measure(thing) - low) / (high - low || 1);
  });
  return bestFirst(things, (thing) => sum(shares.map((share) => share(thing))));
}

function settingOf(
  scene: Scene,
  { on, relations }: Description,
): { settingFit(thing: Thing): number; unchecked: string[] } {
  const fits: ((thing: Thing) => number)[] = [];
  const unchecked: string[] = [];
  if (on) {
    // A robot that itself stands on the table sees it as its floor, so this counts only where both are in view.
    const isInView = scene.things.some(({ surface }) => surface === on.surface);
    if (isInView) fits.push(({ standsOn }) => (standsOn === on.surface ? 1 : standsOn ? 0.05 : 0.85));
    else if (on.surface === "floor") fits.push(({ standsOn }) => (standsOn === "raised" ? 0.05 : 1));
    if (!isInView) unchecked.push(...on.words);
  }
  for (const { name, anchors, words } of relations) {
    const choices = anchors.map((anchor) => choose(scene, anchor));
    const [first, second] = choices.map(({ matches }) => matches) as [Thing[], Thing[]?];
    const groups =
      name === "between"
        ? first.flatMap((one) => (second ?? first).filter((other) => other !== one).map((other) => [one, other]))
        : (anchors[0]!.orders.length ? first.slice(0, 1) : first).map((one) => [one]);
    if (groups.length) {
      fits.push((thing) => Math.max(...groups.map((group) => relationFit(name, thing, group))));
      unchecked.push(...choices.flatMap((choice) => choice.unchecked));
    } else {
      if (choices.some(({ verdict }) => verdict === "absent")) fits.push(() => SURE / 2);
      unchecked.push(...words);
    }
  }
  return { settingFit: (thing) => fits.reduce((product, fit) => product * fit(thing), 1), unchecked };
}
