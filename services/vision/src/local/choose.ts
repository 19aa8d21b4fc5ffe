import { type Box, bestFirst, iou, sum } from "@robot-control/geometry";
import { MOST_CANDIDATES } from "../answer.ts";
import type { Description } from "../language/description.ts";
import { areApart, isWithin } from "./evidence.ts";
import { isForeign } from "./reading.ts";
import { settingOf } from "./setting.ts";
import { canCheck, shapeFits } from "./shape-fit.ts";
import { measureFor } from "./spatial.ts";
import type { Fit, Scene, Thing } from "./thing.ts";
import { SAME_THING_IOU, SURE } from "./thresholds.ts";
import { wordFits } from "./word-fit.ts";

export interface Choice {
  verdict: "found" | "unsure" | "absent";
  /** With "found": the thing, and then the others that fit. */
  matches: Thing[];
  /** What the phrase most likely means, even if that is not sure. */
  likely: Thing[];
  /** What stands out or may fit, the likeliest first. */
  ranked: Thing[];
  unchecked: string[];
  /** With "unsure": what stood in the way. */
  doubt?: "noun" | "wording" | "several" | "weak";
}

/** Depth knows a floor or a table top best, and "the nearest thing" gives the models nothing to look for. */
function needsWords({ sight, things }: Scene, { noun, unknown, looks }: Description): boolean {
  if (!sight || (isForeign(looks) && !sight.reader.models.checker)) return false;
  const isTableOrFloor = noun.classes || noun.surface === "floor";
  if (noun.surface && isTableOrFloor && things.some(({ surface }) => surface === noun.surface))
    return unknown.length > 0;
  return !noun.anything || unknown.length > 0;
}

/** Picks by the whole phrase. A wrong thing is worse than none, so every doubt ends in "unsure". */
export async function choose(scene: Scene, description: Description, isAnchor = false): Promise<Choice> {
  const setting = await settingOf(scene, description, (anchor) => choose(scene, anchor, true));
  const byWords = needsWords(scene, description);
  const own = byWords ? await wordFits(scene.sight!, description, setting, isAnchor) : [];
  const byShape = shapeFits(scene, description, setting);
  const fits = byWords ? own : byShape;
  const ranked = byWords ? mingled(worthShowing(own), worthShowing(byShape)) : worthShowing(fits);
  const unknown = byWords ? [] : description.unknown;
  const unchecked = [...new Set([...unknown, ...setting.unchecked])];
  const nothing = { matches: [], likely: [], ranked, unchecked };
  const unsure = (doubt: Choice["doubt"], likely: Thing[] = []): Choice => ({
    ...nothing,
    verdict: "unsure",
    doubt,
    likely,
  });

  if (!byWords && !canCheck(scene, description.noun))
    return { ...unsure("noun"), unchecked: [description.name, ...unchecked] };
  if (description.tangled || (!byWords && description.relations.some(({ name }) => name === "part")))
    return unsure("wording");
  const best = distinct(bestFirst(fits, ({ sure }) => sure));
  const fitting = best.filter(({ sure }) => sure >= SURE);
  if (fitting.length <= description.skip) {
    const likely = best.slice(0, 1).flatMap(({ thing, sure }) => (sure > SURE / 3 ? [thing] : []));
    return setting.wholes || fits.some(({ isPossible }) => isPossible)
      ? unsure("weak", likely)
      : { ...nothing, verdict: "absent" };
  }
  // Of a thing and its part, or a thing and its group, the one that fits better stands for both.
  const apart = fitting.filter(
    (it, at) => !byWords || fitting.slice(0, at).every(({ thing }) => areApart(thing.box, it.thing.box)),
  );
  const all = apart.map(({ thing }) => thing);
  // "Ketchup bottle" is no success on any bottle that only looks like one.
  if (unknown.length) return unsure("noun", all);
  const found = (first: Thing, others: Thing[]): Choice => {
    const matches = [first, ...others.filter((thing) => thing !== first)];
    return {
      verdict: "found",
      matches,
      likely: description.orders.length ? [first] : fitting.map(({ thing }) => thing),
      ranked,
      unchecked,
    };
  };
  if (description.orders.length) {
    const first = byOrder(apart, best, description);
    if (first) return found(first, all);
    const inOrder = ordered(
      best.filter(({ sure }) => sure >= SURE / 2).map(({ thing }) => thing),
      description,
    );
    return { ...unsure("weak", all), ranked: mingled(inOrder, ranked) };
  }
  if (description.skip) return unsure("wording");
  if (byWords && description.plural && all.length > 1) {
    const group = groupOf(all);
    return { ...unsure("several", all), ranked: [group, ...ranked] };
  }
  // A part that fits as well is no rival. A box around it is: it may be the whole thing, or only its surroundings.
  const tied = best.filter(({ thing, isAsGood }) => isAsGood && !(byWords && isWithin(thing.box, all[0]!.box)));
  // The words that nothing checked may be just those that tell the fitting things apart.
  const isOpen = tied.length > 1 && (unchecked.length > 0 || tied.some((it) => !it.isPlain || !apart.includes(it)));
  return isOpen
    ? unsure(
        "several",
        fitting.map(({ thing }) => thing),
      )
    : found(all[0]!, all);
}

function byOrder(fitting: Fit[], all: Fit[], description: Description): Thing | undefined {
  const pick = (fits: Fit[]): Thing | undefined =>
    ordered(
      fits.map(({ thing }) => thing),
      description,
    )[description.skip];
  // "Small" picks among the things that fit well, and does not make up for a poor fit.
  const good = fitting.filter(
    ({ sure }, rank) => description.extreme || sure >= 0.7 * fitting[0]!.sure || rank <= description.skip,
  );
  // "The leftmost bottle" must not be the leftmost but one, just because the leftmost is hard to make out.
  const least = description.extreme || fitting.length === 1 ? SURE / 2 : Infinity;
  const doubtful = all.filter(
    (it) => it.sure >= least && fitting.every(({ thing }) => areApart(thing.box, it.thing.box)),
  );
  return pick([...good, ...doubtful]) === pick(good) ? pick(good) : undefined;
}

function groupOf(things: Thing[]): Thing {
  const edge = (side: keyof Box): number[] => things.map(({ box }) => box[side]);
  const box = {
    x1: Math.min(...edge("x1")),
    y1: Math.min(...edge("y1")),
    x2: Math.max(...edge("x2")),
    y2: Math.max(...edge("y2")),
  };
  return { ...things[0]!, box, mask: undefined, shape: undefined };
}

/** Each faint box that is left out makes the numbered picture easier to read. */
function worthShowing(fits: Fit[]): Thing[] {
  const ranked = distinct(
    bestFirst(
      fits.filter(({ thing }) => !thing.surface),
      ({ likelihood }) => likelihood,
    ),
  );
  const standsOut = ({ thing }: Fit): boolean => thing.presence * thing.salience >= 0.45;
  return ranked.filter((it) => standsOut(it) || it.likelihood >= 0.3 * ranked[0]!.likelihood).map(({ thing }) => thing);
}

/** The models may not know a word at all, so the last places go to other things that stand out. */
function mingled(likeliest: Thing[], others: Thing[]): Thing[] {
  return distinct(
    [...likeliest.slice(0, MOST_CANDIDATES - 2), ...others.filter(({ room }) => !room), ...likeliest].map((thing) => ({
      thing,
    })),
  ).map(({ thing }) => thing);
}

/** Without the second box of a thing that was boxed twice. */
function distinct<Item extends { thing: Thing }>(items: Item[]): Item[] {
  const kept: Item[] = [];
  for (const item of items)
    if (!kept.some(({ thing }) => iou(thing.box, item.thing.box) > SAME_THING_IOU)) kept.push(item);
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
