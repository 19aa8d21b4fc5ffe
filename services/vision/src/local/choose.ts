import { bestFirst } from "@robot-control/geometry";
import type { Description } from "../language/description.ts";
import { areApart, isWithin } from "./evidence.ts";
import { byOrder } from "./order.ts";
import { distinct, groupOf, mingled, thingsOf, worthShowing } from "./ranking.ts";
import { isForeign } from "./reading.ts";
import type { Choice, Fit, Scene } from "./scene.ts";
import type { SceneObject } from "./scene-object.ts";
import { settingOf } from "./setting.ts";
import { canCheck, shapeFits } from "./shape-fit.ts";
import { SURE } from "./thresholds.ts";
import { wordFits } from "./word-fit.ts";

/** Depth knows a floor or a table top best, and "the nearest thing" gives the models nothing to look for. */
function needsWords({ embeddings, things }: Scene, { noun, unknown, looks }: Description): boolean {
  if (!embeddings || (isForeign(looks) && !embeddings.reader.models.checker)) return false;
  const isTableOrFloor = noun.classes || noun.surface === "floor";
  if (noun.surface && isTableOrFloor && things.some(({ surface }) => surface === noun.surface))
    return unknown.length > 0;
  return !noun.anything || unknown.length > 0;
}

/** With `offered` where the verdict knows better what to show first. */
type Verdict = Pick<Choice, "verdict" | "matches" | "likely" | "doubt" | "weakFit"> & { offered?: SceneObject[] };

const unsure = (doubt: Choice["doubt"], likely: SceneObject[] = []): Verdict => ({
  verdict: "unsure",
  matches: [],
  likely,
  doubt,
});

/** Picks by the whole phrase. A wrong thing is worse than none, so every doubt ends in "unsure". */
export async function choose(scene: Scene, description: Description, isAnchor = false): Promise<Choice> {
  const setting = await settingOf(scene, description, (anchor) => choose(scene, anchor, true));
  const byShape = shapeFits(scene, description, setting);
  const byWords = needsWords(scene, description) && (await wordFits(scene.embeddings!, description, setting, isAnchor));
  const ranked = byWords ? mingled(worthShowing(byWords), worthShowing(byShape)) : worthShowing(byShape);
  const isNamed = byWords || canCheck(scene, description.noun);
  const unknown = byWords ? [] : [...(isNamed ? [] : [description.name]), ...description.unknown];
  const unchecked = [...new Set([...unknown, ...setting.unchecked])];
  const isPart = description.relations.some(({ name }) => name === "part");

  let outcome = decide(scene, byWords || byShape, description, Boolean(byWords), unchecked.length > 0);
  if (!isNamed) outcome = unsure("noun");
  else if (description.tangled || (isPart && !byWords)) outcome = unsure("wording");
  // "Ketchup bottle" is no success on a bottle that nothing checked for ketchup.
  else if (unknown.length && outcome.verdict === "found") outcome = unsure("noun", outcome.likely);
  // A part may be turned away.
  else if (setting.wholes && outcome.verdict === "absent") outcome = unsure("weak");
  return { ...outcome, unchecked, ranked: outcome.offered ? mingled(outcome.offered, ranked) : ranked };
}

function decide(scene: Scene, fits: Fit[], description: Description, byWords: boolean, hasUnchecked: boolean): Verdict {
  const best = distinct(bestFirst(fits, ({ sure }) => sure));
  const fitting = best.filter(({ sure }) => sure >= SURE);
  if (fitting.length <= description.skip) {
    const likely = thingsOf(best.slice(0, 1).filter(({ sure }) => sure > SURE / 3));
    return fits.some(({ isPossible }) => isPossible)
      ? { ...unsure("weak", likely), weakFit: best[0]!.sure }
      : { verdict: "absent", matches: [], likely: [] };
  }
  // Of a thing and its part, or a thing and its group, the one that fits better stands for both.
  const apart = fitting.filter(
    (it, at) => !byWords || fitting.slice(0, at).every(({ thing }) => areApart(thing.box, it.thing.box)),
  );
  const [all, likely] = [thingsOf(apart), thingsOf(fitting)];
  const firstOf = (first: SceneObject): SceneObject[] => [first, ...all.filter((thing) => thing !== first)];
  if (description.orders.length) {
    const { first, inOrder } = byOrder(apart, best, description, scene.width);
    return first
      ? { verdict: "found", matches: firstOf(first), likely: [first] }
      : { ...unsure("weak", all), offered: inOrder };
  }
  if (description.skip) return unsure("wording");
  if (byWords && description.plural) {
    // The table or the whole picture fits a plural by holding its things, and is not one of them.
    const held = thingsOf(best.filter(({ thing, sure }) => sure >= SURE / 2 && !thing.room));
    if (all[0]!.room && held.length > 1) return { ...unsure("several", held), offered: [groupOf(held)] };
    const others = best.filter(({ thing, sure }) => sure >= SURE / 2 && areApart(thing.box, all[0]!.box));
    const members = all.length > 1 ? all : [...all, ...thingsOf(others)];
    if (others.length) return { ...unsure("several", members), offered: [groupOf(members)] };
  }

  const [first, ...others] = best.filter(({ isAsGood }) => isAsGood);
  if (!first || first.sure < SURE) return unsure("weak", likely);
  // A part that fits as well is no rival. A box around it is: it may be the whole thing, or only its surroundings.
  const rivals = others.filter(({ thing }) => !(byWords && isWithin(thing.box, first.thing.box)));
  // The words that nothing checked may be just those that tell the fitting things apart.
  const isOpen = rivals.length && (hasUnchecked || [first, ...rivals].some((it) => !it.isPlain || !apart.includes(it)));
  return isOpen ? unsure("several", likely) : { verdict: "found", matches: firstOf(first.thing), likely };
}
